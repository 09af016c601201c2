package manifest

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func fuzzSeeds() []string {
	seeds := slices.Concat(everyday, unusual, []string{
		`{"kind":"List","items":[{"a":"\/"},{"b":[1]}]} {"c":null}`,
		"kind: ResourceList\nitems: []\nresults:\n- a: b\n",
		"a: !", "a: &b !\n",
		"%YAML 1.1\n---\n? a\n: [b: c, {d}]\n...\n--- !!map\ne: ! f\n",
	})
	for seed := range uint64(200) {
		if text := generateFile(seeded(seed)); len(text) < 200 {
			seeds = append(seeds, text)
		}
	}
	return seeds
}

// FuzzSplit holds that cutting a text into documents and items changes nothing of what it means.
func FuzzSplit(f *testing.F) {
	for _, text := range fuzzSeeds() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse("in.yaml", text)
		want, uncut := parseUncut(text)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 || fault.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%q has no line of %q", err, text)
			}
			return
		}
		for _, r := range s.resources {
			for _, v := range places(r.Root()) {
				if at := (Span{v, 0, len(v.Text())}).Position(); at.Line < 1 {
					t.Fatalf("%s has no position in %q", v.Path(), text)
				}
			}
		}
		if uncut && !slices.EqualFunc(s.resources, want, func(got, want *Resource) bool { return equal(got.root, want.root) }) {
			t.Fatalf("the parts of %q differ from the whole", text)
		}
	})
}

// parseUncut has kyaml read a text in one go.
func parseUncut(text string) (resources []*Resource, ok bool) {
	// kyaml takes a byte order mark after the first for text, where files were joined.
	if strings.Contains(strings.TrimPrefix(text, bom), bom) {
		return nil, false
	}
	s := &Stream{source: &source{}}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var y yaml.Node
		if err := decoder.Decode(&y); err != nil {
			return s.resources, errors.Is(err, io.EOF)
		}
		root, err := s.source.adopt(y.Content[0])
		if err != nil || strings.Contains(text, "Secret") || strings.Contains(text, resourceListKind) && root.get("items") == nil {
			return nil, false
		}
		if !root.isNull() {
			s.collect(newResource(root, &placement{source: s.source, document: &document{}}))
		}
	}
}

// FuzzSplice holds that whatever can be read can be edited, and then reads back as its tree.
func FuzzSplice(f *testing.F) {
	for i, text := range fuzzSeeds() {
		f.Add(text, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if s, err := Parse("in.yaml", text); err == nil {
			checkSplice(t, s, seeded(seed))
		}
	})
}
