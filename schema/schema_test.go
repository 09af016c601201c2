// Package schema_test keeps the JSON Schemas in step with podmend's own readers.
package schema_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
)

// schema is the part of JSON Schema that the files use.
type schema struct {
	Ref        string             `json:"$ref"`
	Defs       map[string]*schema `json:"$defs"`
	Type       string             `json:"type"`
	Enum       []string           `json:"enum"`
	Required   []string           `json:"required"`
	Properties map[string]*schema `json:"properties"`
	Items      *schema            `json:"items"`
	Additional json.RawMessage    `json:"additionalProperties"`
}

// probe walks a document along its schema. It spoils one place at a time, and
// compares what the reader then says it accepts with what the schema does.
type probe struct {
	*testing.T
	files    map[string]*schema
	document map[string]any
	// used tells, for each property that the walk passed, whether a document has it.
	used map[*schema]bool
	name map[*schema]string
}

func TestSchemasAgreeWithTheReaders(t *testing.T) {
	p := probe{T: t, files: map[string]*schema{}, used: map[*schema]bool{}, name: map[*schema]string{}}
	files := []string{"podmend.schema.json", "imagelock.schema.json", "clustersnapshot.schema.json"}
	for _, file := range files {
		p.files[file] = p.parse(p.read(file))
	}
	documents, err := kio.FromBytes(p.read("testdata/every-key.yaml"))
	p.must(err)
	for i, file := range files {
		p.document, err = documents[i].Map()
		p.must(err)
		p.must(p.verdict())
		p.walk(file, p.files[file], "", p.document, nil)
	}
	for property, used := range p.used {
		if !used {
			t.Errorf("testdata/every-key.yaml lacks %s", p.name[property])
		}
	}
}

func (p *probe) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *probe) read(file string) []byte {
	data, err := os.ReadFile(file)
	p.must(err)
	return data
}

func (p *probe) parse(data []byte) *schema {
	var s schema
	p.must(json.Unmarshal(data, &s))
	return &s
}

// verdict is what podmend makes of the document as it is now.
func (p *probe) verdict() error {
	data, err := json.Marshal(p.document)
	p.must(err)
	stream, err := manifest.Parse("document.json", string(data))
	p.must(err)
	if r := stream.Resources()[0]; image.IsLock(r) {
		_, err = image.ReadLock(r)
	} else if cluster.IsSnapshot(r) {
		_, err = cluster.SnapshotAmong(stream.Resources())
	} else {
		_, err = config.FromResource(r)
	}
	return err
}

const nonsense = "zzzzzzzzzzzzzzzzzzzz"

var choices = regexp.MustCompile(`(?:one of|keys are|expected) ([^\s,]+(?:, [^\s,]+)*)`)

// offers checks that the reader refuses the document, and names these choices.
func (p *probe) offers(path string, want []string) {
	err := p.verdict()
	if err == nil {
		p.Errorf("%s accepts nonsense", path)
		return
	}
	var got []string
	if match := choices.FindStringSubmatch(strings.Split(err.Error(), ", not ")[0]); match != nil {
		got = strings.Split(match[1], ", ")
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.Errorf("%s: the schema has %q, but the reader says: %v", path, want, err)
	}
}

func (p *probe) walk(file string, s *schema, path string, value any, set func(any)) {
	if other, name, ok := strings.Cut(s.Ref, "#/$defs/"); ok {
		file = cmp.Or(other, file)
		s = p.files[file].Defs[name]
	}
	if len(s.Enum) > 0 {
		set(nonsense)
		p.offers(path, s.Enum)
		set(value)
		return
	}
	var actual string
	switch value := value.(type) {
	case map[string]any:
		actual = "object"
		p.object(file, s, path, value)
	case []any:
		actual = "array"
		for i, item := range value {
			p.walk(file, s.Items, path+"[]", item, func(v any) { value[i] = v })
		}
	case string:
		actual = "string"
	case bool:
		actual = "boolean"
	default:
		actual = "integer"
	}
	if s.Type != "" && s.Type != actual {
		p.Errorf("%s: the schema says %s, but the reader takes %s", path, s.Type, actual)
	}
}

func (p *probe) object(file string, s *schema, path string, object map[string]any) {
	if string(s.Additional) == "false" {
		object[nonsense] = "value"
		p.offers(path, slices.Collect(maps.Keys(s.Properties)))
		delete(object, nonsense)
	}
	for key, property := range s.Properties {
		p.used[property], p.name[property] = p.used[property] || object[key] != nil, path+"."+key
	}
	for key, value := range maps.Clone(object) {
		if slices.Contains(s.Required, key) {
			delete(object, key)
			if p.verdict() == nil {
				p.Errorf("%s.%s: only the schema requires it", path, key)
			}
			object[key] = value
		}
		property := s.Properties[key]
		if property == nil && strings.HasPrefix(string(s.Additional), "{") {
			property = p.parse(s.Additional)
		}
		if property != nil {
			p.walk(file, property, path+"."+key, value, func(v any) { object[key] = v })
		}
	}
}
