package deployed

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Values is one layer of a release's values. Each beats those before it.
type Values struct {
	// At is where the values are written.
	At Place
	// Unknown names a source that cannot be read, which may set any value.
	Unknown string

	// One of these is what Helm gets.
	document []byte
	flag     string
	key      string // that the flag sets
}

// UnknownValues returns a layer of which nothing is known but the name of its source.
func UnknownValues(name string) Values { return Values{Unknown: name} }

// ValuesAt returns the layer of a map of values. What SOPS has encrypted in it is unknown. fill, if not nil, changes each other text.
func ValuesAt(at Place, fill func(string) string) (Values, error) {
	if at.Exists() && !at.IsMap() {
		return Values{}, at.wrap(errors.New("values must be a map"))
	}
	values, _ := plainWith(at.Value, func(key string, scalar manifest.Value) any {
		switch {
		case workload.IsCiphertext(scalar.Text()):
			return workload.UnknownValue(key)
		case fill != nil && scalar.IsString():
			return fill(scalar.Text())
		}
		return plainScalar(scalar)
	}).(map[string]any)
	if at.Has("sops", "mac") {
		delete(values, "sops")
	}
	document, err := json.Marshal(values)
	return Values{At: at, document: document}, err
}

// SetValue returns the layer of Helm's --set, or of --set-string. value is in that flag's syntax.
func SetValue(at Place, key, value string, asString bool) Values {
	flag := "--set="
	if asString {
		flag = "--set-string="
	}
	return Values{At: at, flag: flag + key + "=" + value, key: key}
}

// SetFile returns the layer of Helm's --set-file, for a file that a Path has returned.
func (c *Chart) SetFile(at Place, key, path string) (Values, error) {
	c.read(path)
	path, err := filepath.Abs(path)
	return Values{At: at, flag: "--set-file=" + key + "=" + EscapeValue(path), key: key}, err
}

// EscapeValue spells a text so that Helm's --set takes it as it is.
func EscapeValue(text string) string {
	return strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`).Replace(text)
}

// ValuesFile returns the layer of a file of the repository or of a chart.
func (b *Builder) ValuesFile(path string) (Values, error) {
	file, err := b.ReadFile(path)
	if err != nil {
		return Values{}, err
	}
	if len(file.Resources()) == 0 {
		return Values{}, nil
	}
	return ValuesAt(InFile(file.Resources()[0].Root()), nil)
}

// addValues gives the layers to Helm, which applies the flags after all documents.
func addValues(o *build.Options, layers []Values, scratch build.Scratch) error {
	for _, layer := range layers {
		if layer.flag != "" {
			o.Flags = append(o.Flags, layer.flag)
		} else if layer.document != nil {
			path, err := scratch.File(layer.document)
			if err != nil {
				return err
			}
			o.Values = append(o.Values, path)
		}
	}
	return nil
}

func (v Values) holdsUnknown() bool {
	return workload.HoldsUnknown(string(v.document)) || workload.HoldsUnknown(v.flag)
}

// steers returns the name of an unknown value that takes the place of a switch, a list or a map among a
// chart's defaults. The templates take its stand-in for true, or for text, so nothing that they print is sure.
func (v Values) steers(defaults manifest.Value) string {
	switch {
	case !v.holdsUnknown():
		return ""
	case v.flag == "":
		values, _ := v.At.Document(string(v.document)) // It is JSON that was made here.
		return steeringKey(values.Value, defaults)
	case isStructure(defaults.Get(strings.Split(v.key, ".")...)):
		return v.key
	}
	return ""
}

func steeringKey(values, defaults manifest.Value) string {
	if workload.HoldsUnknown(values.Text()) && isStructure(defaults) {
		return values.Path()
	}
	for key, value := range values.Entries() {
		if found := steeringKey(value, defaults.Get(key)); found != "" {
			return found
		}
	}
	return ""
}

func isStructure(v manifest.Value) bool {
	_, isSwitch := v.Bool()
	return isSwitch || v.IsMap() || v.IsList()
}

// findInValues returns the layer and the span in it that a rendered span comes from.
func findInValues(layers []Values, at manifest.Span) (int, manifest.Span, bool) {
	searched := make([]source.Values, len(layers))
	for i, layer := range layers {
		searched[i] = source.Values{Value: layer.At.Value, Key: layer.key}
	}
	return source.InValues(searched, at)
}
