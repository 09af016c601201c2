package manifest

import (
	"cmp"
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/suggest"
)

// Unmarshaler is a type that reads itself from a value, which is never null.
type Unmarshaler interface {
	UnmarshalManifest(v Value) error
}

// Decode stores the value in what into points to. It is strict: an unknown or
// repeated key, or a wrong type, is an [*Error] at its line.
//
// A struct field goes by its yaml tag, or else by its name with a small first
// letter; embedded structs are inlined. A field of type Value gets
// the place itself. An [Unmarshaler] reads itself, as does an
// [encoding.TextUnmarshaler] from any scalar. Null leaves its target as it is.
func (v Value) Decode(into any) error { return v.decode(reflect.ValueOf(into).Elem()) }

func (v Value) decode(target reflect.Value) error {
	if place, ok := target.Addr().Interface().(*Value); ok {
		*place = v
		return nil
	}
	if !v.Exists() {
		return nil
	}
	switch into := target.Addr().Interface().(type) {
	case Unmarshaler:
		return into.UnmarshalManifest(v)
	case encoding.TextUnmarshaler:
		return v.decodeText(into)
	}
	switch target.Kind() {
	case reflect.Pointer:
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		return v.decode(target.Elem())
	case reflect.Struct:
		return v.decodeStruct(target)
	case reflect.Map:
		return v.decodeMap(target)
	case reflect.Slice:
		return v.decodeSlice(target)
	case reflect.String:
		return v.decodeString(target)
	case reflect.Bool:
		value, ok := v.Bool()
		if !ok {
			return v.mustBe("true or false")
		}
		target.SetBool(value)
		return nil
	default:
		return v.decodeInt(target)
	}
}

func (v Value) decodeText(into encoding.TextUnmarshaler) error {
	if !v.IsScalar() {
		return v.mustBe("a string")
	}
	if err := into.UnmarshalText([]byte(v.Text())); err != nil {
		return v.Errorf("%s: %v", v.subject(), err)
	}
	return nil
}

func (v Value) decodeString(target reflect.Value) error {
	// Only YAML 1.1 takes words such as off for booleans, and hosts pass them on as strings.
	isWord := v.IsScalar() && v.node.typ == boolType && !strings.EqualFold(v.Text(), v.node.canonical())
	switch {
	case v.IsString() || isWord:
		target.SetString(v.Text())
		return nil
	case v.IsScalar():
		return v.Errorf("%s must be a string, not %s; put it in quotes", v.subject(), v.shape())
	}
	return v.mustBe("a string")
}

func (v Value) decodeInt(target reflect.Value) error {
	n, ok := v.Int()
	switch {
	case !target.CanInt() && !target.CanUint():
		panic("manifest: cannot decode into " + target.Type().String())
	case !ok:
		return v.mustBe("a whole number")
	case target.CanInt() && !target.OverflowInt(n):
		target.SetInt(n)
	case target.CanUint() && n >= 0 && !target.OverflowUint(uint64(n)):
		target.SetUint(uint64(n))
	default:
		return v.Errorf("%s is out of range", v.subject())
	}
	return nil
}

func (v Value) decodeSlice(target reflect.Value) error {
	if !v.IsList() {
		return v.mustBe("a list")
	}
	items := v.Items()
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := item.decode(target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (v Value) decodeMap(target reflect.Value) error {
	if err := v.checkMap(); err != nil {
		return err
	}
	if target.IsNil() {
		target.Set(reflect.MakeMapWithSize(target.Type(), len(v.node.kids())/2))
	}
	for key, value := range v.Entries() {
		element := reflect.New(target.Type().Elem()).Elem()
		if err := value.decode(element); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(key).Convert(target.Type().Key()), element)
	}
	return nil
}

func (v Value) decodeStruct(target reflect.Value) error {
	if err := v.checkMap(); err != nil {
		return err
	}
	fields := fieldsOf(target.Type())
	for key, value := range v.Entries() {
		index, known := fields[key]
		if !known {
			return v.unknownKey(key, slices.Sorted(maps.Keys(fields)))
		}
		if err := value.decode(target.FieldByIndex(index)); err != nil {
			return err
		}
	}
	return nil
}

// structFields gives, by key, the index of a struct's field.
type structFields map[string][]int

var knownFields memo.Map[reflect.Type, structFields]

func fieldsOf(t reflect.Type) structFields {
	return knownFields.Get(t, func() structFields {
		fields := make(structFields, t.NumField())
		fields.collect(t, nil)
		return fields
	})
}

func (fields structFields) collect(t reflect.Type, outer []int) {
	for field := range t.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch index := slices.Concat(outer, field.Index); {
		case name == "" && (field.Anonymous || option == "inline") && field.Type.Kind() == reflect.Struct:
			fields.collect(field.Type, index)
		case name != "":
			fields[name] = index
		case field.IsExported():
			fields[strings.ToLower(field.Name[:1])+field.Name[1:]] = index
		}
	}
}

func (v Value) checkMap() error {
	if !v.IsMap() {
		return v.mustBe("a map")
	}
	if v.node.isSimpleMap() {
		return nil
	}
	seen := map[string]bool{}
	for entry := range slices.Chunk(v.node.kids(), 2) {
		key := entry[0]
		if seen[key.text] && key.typ != mergeType {
			return v.Get(key.text).Errorf("%s is given twice", v.Get(key.text).Path())
		}
		seen[key.text] = true
	}
	return nil
}

func (v Value) unknownKey(key string, known []string) error {
	message := "unknown key " + strconv.Quote(key)
	if v.path != "" {
		message += " in " + v.Path()
	}
	if nearest, ok := suggest.Nearest(key, known); ok {
		message += "; did you mean " + strconv.Quote(nearest) + "?"
	} else {
		message += "; the keys are " + strings.Join(known, ", ")
	}
	if !v.Valid() {
		return &Error{Message: message}
	}
	keyNode, _ := v.node.lookup(key)
	at := v.resource.position(keyNode, extent{})
	return &Error{File: at.File, Line: at.Line, Column: at.Column, Message: message}
}

func (v Value) mustBe(what string) error {
	return v.Errorf("%s must be %s, not %s", v.subject(), what, v.shape())
}

func (v Value) subject() string { return cmp.Or(v.Path(), "the document") }

// shape names the type of a value that exists, and never its content.
func (v Value) shape() string {
	switch {
	case v.IsMap():
		return "a map"
	case v.IsList():
		return "a list"
	case v.node.typ == boolType:
		return "a boolean"
	case v.IsNumber():
		return "a number"
	}
	return "a string"
}
