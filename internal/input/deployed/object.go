package deployed

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// Object is a resource, and the app that holds it.
type Object struct {
	*manifest.Resource
	In     *App
	locate locator
	maker  *manifest.Resource // of a generated object
}

// Ref names an object. Kind is spelt with its group, as in "HelmRelease.helm.toolkit.fluxcd.io", unless that is the core one.
type Ref struct{ Kind, Namespace, Name string }

func (r Ref) String() string {
	kind, _, _ := strings.Cut(r.Kind, ".")
	return kind + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

// Ref returns the object's name, in the namespace that it is deployed to.
func (o Object) Ref() Ref {
	return Ref{KindOf(o.Resource), cmp.Or(o.Namespace, o.In.Namespace), o.Name}
}

// KindOf spells a resource's kind as a Ref does.
func KindOf(r *manifest.Resource) string {
	return strings.TrimSuffix(r.Kind+"."+r.Group(), ".")
}

// Get returns the place that the keys lead to.
func (o Object) Get(keys ...string) Place { return Place{o.Root().Get(keys...), o.locate} }

// Locate returns the place in the files that a span of the object comes from.
func (o Object) Locate(at manifest.Span) manifest.Position { return o.locate(at) }

// Position returns where the object is named.
func (o Object) Position() manifest.Position { return o.Get("metadata", "name").Position() }

// Generate returns an object that a controller makes from this one, such as from a template in it.
func (o Object) Generate(made *manifest.Resource, locate func(manifest.Span) manifest.Position) Object {
	return Object{made, o.In, locate, o.Resource}
}

// Written returns the resource of the app that is the object, or that generates it.
func (o Object) Written() *manifest.Resource { return cmp.Or(o.maker, o.Resource) }

// Place is a value that knows the way to its line.
type Place struct {
	manifest.Value
	locate locator
}

// InFile returns the place of a value that was read from a file as it is.
func InFile(v manifest.Value) Place { return Place{v, manifest.Span.Position} }

// Get returns the place that the keys lead to.
func (p Place) Get(keys ...string) Place { return Place{p.Value.Get(keys...), p.locate} }

// Items returns a list's items.
func (p Place) Items() []Place {
	var items []Place
	for _, item := range p.Value.Items() {
		items = append(items, Place{item, p.locate})
	}
	return items
}

// Is reports whether the value under the keys is true.
func (p Place) Is(keys ...string) bool {
	value, _ := p.Value.Get(keys...).Bool()
	return value
}

// Strings returns the text of each item of a list.
func (p Place) Strings() []string {
	var texts []string
	for _, item := range p.Value.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Position returns where the value is written.
func (p Place) Position() manifest.Position { return p.locate(manifest.Span{Value: p.Value}) }

// Locate returns where a span in or below the value is written.
func (p Place) Locate(at manifest.Span) manifest.Position { return p.locate(at) }

// Document parses the YAML that the value holds, which is text: its own, or else what it decodes to.
func (p Place) Document(text string) (Place, error) {
	stream, err := manifest.Parse(p.Path(), text)
	if err != nil || len(stream.Resources()) == 0 {
		return Place{}, err
	}
	return Place{stream.Resources()[0].Root(), func(at manifest.Span) manifest.Position {
		if text != p.Text() {
			return p.Position()
		}
		return p.locate(source.Inside(p.Value, at))
	}}, nil
}

// Decode stores the value in what into points to, by its JSON tags. It passes over unknown keys, as a newer tool may have more.
func (p Place) Decode(into any) error {
	text, err := json.Marshal(Plain(p.Value))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return p.errorf(err)
	}
	return nil
}

func (p Place) errorf(err error) error {
	position := p.Position()
	return &manifest.Error{File: position.File, Line: position.Line, Message: p.Path() + ": " + err.Error()}
}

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
