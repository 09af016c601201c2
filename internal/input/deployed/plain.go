package deployed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/podmend/podmend/internal/manifest"
)

// Plain returns a value as maps, lists and scalars, typed as Kubernetes reads them.
func Plain(v manifest.Value) any {
	return plainWith(v, func(_ string, scalar manifest.Value) any { return plainScalar(scalar) })
}

// plainWith is Plain with scalars of the caller's choice. key is the nearest key above each.
func plainWith(v manifest.Value, scalar func(key string, v manifest.Value) any) any {
	var convert func(key string, v manifest.Value) any
	convert = func(key string, v manifest.Value) any {
		switch {
		case v.IsMap():
			entries := map[string]any{}
			for key, entry := range v.Entries() {
				entries[key] = convert(key, entry)
			}
			return entries
		case v.IsList():
			items := make([]any, v.Len())
			for i, item := range v.Items() {
				items[i] = convert(key, item)
			}
			return items
		case v.IsScalar():
			return scalar(key, v)
		}
		return nil
	}
	return convert("", v)
}

func plainScalar(v manifest.Value) any {
	if b, ok := v.Bool(); ok {
		return b
	}
	if n, ok := v.Int(); ok {
		return n
	}
	if n, err := strconv.ParseFloat(v.Text(), 64); err == nil && v.IsNumber() {
		return n
	}
	return v.Text()
}

// DecodePlain stores what Plain returned in what into points to, by its JSON tags. It passes over unknown keys, as a newer tool may have more.
func DecodePlain(plain, into any) error {
	text, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	err = json.Unmarshal(text, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The library's own words are about Go's types.
		shape := map[string]string{"array": "list", "object": "map", "bool": "boolean"}[wrong.Value]
		return fmt.Errorf("%s cannot be a %s", cmp.Or(wrong.Field, "it"), cmp.Or(shape, wrong.Value))
	}
	return err
}
