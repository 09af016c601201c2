package apiserver

import (
	"encoding/base64"
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// Form is the way in which a type is written.
type Form uint8

// The forms.
const (
	Anything Form = iota
	Object        // a map with fixed keys
	Map           // a map with keys of the user's choice
	List
	String
	Bool
	Integer
	IntOrString
	Quantity
	Bytes // in base64
	Time
)

// Shape is a type of the API.
type Shape struct {
	Form Form
	// Elem is the shape of a list's items, or of a map's values.
	Elem *Shape

	goType reflect.Type
	// name is that of goType.
	name string
	// layout is made on first use, since an input needs few of the API's types.
	layout func() *layout
}

// Field is a key of an object.
type Field struct {
	Name  string
	Shape *Shape

	constraint
	index []int
	// pointer is set where the server tells an empty value from none.
	pointer bool
}

// layout holds the fields of an object.
type layout struct {
	fields []*Field
	byName map[string]*Field
	// needed are the fields that are required, always or at times.
	needed []*Field
	choice choice
}

var shapes memo.Map[reflect.Type, *Shape]

func shapeOf(t reflect.Type) *Shape {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return shapes.Get(t, func() *Shape {
		s := &Shape{Form: formOf(t), goType: t, name: t.Name()}
		if s.Form == List || s.Form == Map {
			s.Elem = shapeOf(t.Elem())
		}
		s.layout = sync.OnceValue(s.readLayout)
		return s
	})
}

func formOf(t reflect.Type) Form {
	switch t {
	case reflect.TypeFor[intstr.IntOrString]():
		return IntOrString
	case reflect.TypeFor[resource.Quantity]():
		return Quantity
	case reflect.TypeFor[[]byte]():
		return Bytes
	case reflect.TypeFor[metav1.Time]():
		return Time
	case reflect.TypeFor[metav1.FieldsV1]():
		return Anything
	}
	switch t.Kind() {
	case reflect.Struct:
		return Object
	case reflect.Map:
		return Map
	case reflect.Slice:
		return List
	case reflect.String:
		return String
	case reflect.Bool:
		return Bool
	case reflect.Int32, reflect.Int64:
		return Integer
	default:
		return Anything
	}
}

func (s *Shape) readLayout() *layout {
	if s.Form != Object {
		return &layout{}
	}
	own, choice := constraints().about(s.name)
	l := &layout{fields: fieldsOf(s.goType, nil), choice: choice}
	l.byName = make(map[string]*Field, len(l.fields))
	for _, f := range l.fields {
		l.byName[f.Name], f.constraint = f, own[f.Name]
		if f.Required || f.RequiredIf != nil {
			l.needed = append(l.needed, f)
		}
	}
	return l
}

func fieldsOf(t reflect.Type, outer []int) []*Field {
	var fields []*Field
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if index := slices.Concat(outer, f.Index); name == "" {
			fields = append(fields, fieldsOf(f.Type, index)...)
		} else {
			fields = append(fields, &Field{Name: name, Shape: shapeOf(f.Type), index: index, pointer: f.Type.Kind() == reflect.Pointer})
		}
	}
	return fields
}

// Fields yields an object's fields, in the order of the API's reference.
func (s *Shape) Fields() iter.Seq[*Field] { return slices.Values(s.layout().fields) }

// Field returns an object's field, or nil.
func (s *Shape) Field(name string) *Field { return s.layout().byName[name] }

// IsCollection reports whether the type is written as a map or a list.
func (s *Shape) IsCollection() bool { return s.Form == Object || s.Form == Map || s.Form == List }

// String describes what the server expects, as in "a whole number".
func (s *Shape) String() string {
	switch s.Form {
	case Object, Map:
		return "a map"
	case List:
		return "a list"
	case Bool:
		return "true or false"
	case Integer:
		return "a whole number"
	case IntOrString:
		return "a whole number or a string"
	case Quantity:
		return "a quantity, such as 500m, 2 or 128Mi"
	case Bytes:
		return "a string in base64"
	case Time:
		return "a time, such as 2025-01-31T12:00:00Z"
	default:
		return "a string"
	}
}

// takes reports whether the server can decode v, leaving aside what lies below it. It takes null for anything.
func (s *Shape) takes(v manifest.Value) bool {
	if !v.Exists() {
		return true
	}
	switch s.Form {
	case Object, Map:
		return v.IsMap()
	case List:
		return v.IsList()
	case String:
		return v.IsString()
	case Bool:
		_, ok := v.Bool()
		return ok
	case Integer:
		n, ok := integer(v)
		return ok && !s.goType.OverflowInt(n)
	case IntOrString:
		n, ok := integer(v)
		return v.IsString() || ok && n == int64(int32(n))
	case Quantity:
		_, ok := quantity(v)
		return ok
	case Bytes:
		_, ok := bytesOf(v)
		// Go also decodes a list of numbers into bytes.
		return ok || v.IsList() && !slices.ContainsFunc(v.Items(), func(item manifest.Value) bool { return !item.IsNumber() })
	case Time:
		_, err := time.Parse(time.RFC3339, v.Text())
		return err == nil
	default:
		return true
	}
}

// Fits reports whether the server can decode v, and all below it.
func (s *Shape) Fits(v manifest.Value) bool {
	r := review{typesOnly: true}
	r.value(v, s, &constraint{})
	return len(r.refusals) == 0
}

// isSet reports whether the server sees a value in the field. It tells an empty one from none only behind a pointer.
func (f *Field) isSet(v manifest.Value) bool {
	return v.Exists() && (f.pointer || f.Shape.Form == Object || !f.Shape.takes(v) || !isEmpty(v))
}

// isEmpty reports whether v decodes to Go's zero value.
func isEmpty(v manifest.Value) bool {
	if v.IsString() {
		return v.Text() == ""
	}
	if n, ok := integer(v); ok {
		return n == 0
	}
	if set, ok := v.Bool(); ok {
		return !set
	}
	for range v.Texts() {
		return false
	}
	return v.Len() == 0 && !v.IsNumber()
}

func isFalse(v manifest.Value) bool {
	set, ok := v.Bool()
	return ok && !set
}

// integer reads a number as it reaches the server: kubectl sends 1.0 as 1.
func integer(v manifest.Value) (int64, bool) {
	if n, ok := v.Int(); ok || !v.IsNumber() {
		return n, ok
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(v.Text(), "_", ""), 64)
	return int64(f), err == nil && f == math.Trunc(f) && math.Abs(f) < math.MaxInt64
}

// hugeExponent finds quantities with which any arithmetic would take minutes.
var hugeExponent = memo.Regexp(`[eE][-+]?0*[1-9]\d{3}`)

func quantity(v manifest.Value) (resource.Quantity, bool) {
	if n, ok := v.Int(); ok {
		return *resource.NewQuantity(n, resource.DecimalSI), true
	}
	return parseQuantity(strings.TrimSpace(v.Text()))
}

func parseQuantity(text string) (resource.Quantity, bool) {
	if strings.ContainsAny(text, "eE") && hugeExponent().MatchString(text) {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}

func bytesOf(v manifest.Value) ([]byte, bool) {
	decoded, err := base64.StdEncoding.DecodeString(v.Text())
	return decoded, err == nil && v.IsString()
}
