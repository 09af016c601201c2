package deployed

import (
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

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

// Decode is DecodePlain, with the value's place in an error.
func (p Place) Decode(into any) error {
	if err := DecodePlain(Plain(p.Value), into); err != nil {
		return p.wrap(err)
	}
	return nil
}

// wrap returns an error as one about the value.
func (p Place) wrap(err error) error {
	position := p.Position()
	return &manifest.Error{File: position.File, Line: position.Line, Message: p.Path() + ": " + err.Error()}
}
