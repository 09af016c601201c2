package apiserver

import (
	"reflect"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podmend/podmend/internal/manifest"
)

// Decode reads v as a type of k8s.io/api, such as corev1.PodSpec. It sets no
// defaults, and leaves out times, unknown keys and values of the wrong type.
// exact is false if there was such a value, which may be a placeholder.
func Decode[T any](v manifest.Value) (decoded T, exact bool) {
	exact = shapeOf(reflect.TypeFor[T]()).decode(v, reflect.ValueOf(&decoded).Elem())
	return decoded, exact
}

func (s *Shape) decode(v manifest.Value, target reflect.Value) (exact bool) {
	if !v.Exists() || !s.takes(v) {
		return !v.Exists()
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(s.goType))
		target = target.Elem()
	}
	exact = true
	switch s.Form {
	case Object:
		for key, value := range v.Entries() {
			if f := s.Field(key); f != nil {
				exact = f.Shape.decode(value, target.FieldByIndex(f.index)) && exact
			}
		}
	case Map:
		target.Set(reflect.MakeMap(s.goType))
		for key, value := range v.Entries() {
			if element := reflect.New(s.goType.Elem()).Elem(); s.Elem.decode(value, element) {
				target.SetMapIndex(reflect.ValueOf(key).Convert(s.goType.Key()), element)
			} else {
				exact = false
			}
		}
	case List:
		target.Set(reflect.MakeSlice(s.goType, v.Len(), v.Len()))
		for i, item := range v.Items() {
			exact = s.Elem.decode(item, target.Index(i)) && exact
		}
	default:
		s.decodeScalar(v, target)
	}
	return exact
}

func (s *Shape) decodeScalar(v manifest.Value, target reflect.Value) {
	switch n, isInteger := integer(v); s.Form {
	case String:
		target.SetString(v.Text())
	case Bool:
		target.SetBool(v.IsTrue())
	case Integer:
		target.SetInt(n)
	case IntOrString:
		value := intstr.FromString(v.Text())
		if isInteger {
			value = intstr.FromInt32(int32(n))
		}
		target.Set(reflect.ValueOf(value))
	case Quantity:
		q, _ := quantity(v)
		target.Set(reflect.ValueOf(q))
	case Bytes:
		decoded, _ := bytesOf(v)
		target.SetBytes(decoded)
	default:
	}
}
