package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestResources(t *testing.T) {
	for _, tc := range []struct {
		name, text     string
		want           []string
		isResourceList bool
	}{
		{"nothing", "", nil, false},
		{"only comments", "# a\n---\n---\n~\n", nil, false},
		{"no resource", "a\n---\n- b\n", []string{"/", "/"}, false},
		{"an empty List", "kind: List\nitems: []\n---\nkind: List\n", nil, false},
		{"a kind that only ends in List", "kind: AllowList\nmetadata: {name: a}\n", []string{"AllowList/a"}, false},
		{"items of another kind", "kind: Menu\nitems:\n- kind: Pod\n", []string{"Menu/"}, false},
		{"items inside a string", "kind: List\na: \"\nitems:\n- kind: Pod\nb: c\"\n", nil, false},
		{"a dash inside a string", "kind: List\nitems:\n- kind: \"A\n- kind: B\"\n", []string{"A - kind: B/"}, false},
		{"a ResourceList", "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n- kind: Pod\n-\n", []string{"Pod/"}, true},
		{"between markers", "# a\n---\nkind: ResourceList\nitems: [{kind: Pod}]\n---\n", []string{"Pod/"}, true},
		{"without items", "kind: ResourceList\n", nil, true},
		{"with null items", "kind: ResourceList\nitems:\n", nil, true},
		{"of another group", "apiVersion: a.b/v1\nkind: ResourceList\nitems: []\n", nil, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := mustParse(t, tc.text)
			var got []string
			for _, r := range s.Resources() {
				got = append(got, r.Root().Get("kind").Text()+"/"+r.Name)
			}
			if !slices.Equal(got, tc.want) || s.IsResourceList() != tc.isResourceList {
				t.Errorf("got %q and %v", got, s.IsResourceList())
			}
		})
	}
}

func TestBadInputNamesItsCauseAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n---\nb:\n  c: 1\n d: 2\n":                                 "in.yaml:5: not valid YAML: the line is wrongly indented",
		"a:\r\n\tb: 1\r\n":                                               "in.yaml:2: not valid YAML: a tab indents",
		"a: |\n  b\n<<<<<<< HEAD\n  c\n=======\n":                        "in.yaml:3: the file has the markers of a merge conflict",
		"a: 1\nb: c: d\n":                                                `in.yaml:2: not valid YAML: the line is wrongly indented, or a value with ": "`,
		"a: 1\nb: 'c\nd: 2\n":                                            "in.yaml:2: not valid YAML: a quote is not closed",
		"a: 1\nb: *hunter2\n":                                            "in.yaml:2: not valid YAML: an alias names no anchor",
		"a:\u00a01\nb: 2\n":                                              "in.yaml:1: not valid YAML: the line has a no-break space",
		"a: 1\nb:\u00a02\nc: 3\n":                                        "in.yaml:2: not valid YAML: the line has a no-break space",
		"a:\n- b\n-\u00a0c\nd: 1\n":                                      "in.yaml:3: not valid YAML: the line has a no-break space",
		"a:\n  b: 1\n \u00a0c: 2\n":                                      "in.yaml:3: not valid YAML: the line has a no-break space",
		"a: |\n  b:\u00a0c\nd:\u00a0e\nf: 1\n":                           "in.yaml:3: not valid YAML: the line has a no-break space",
		"a: |\n  b:\u00a0c\nd: 'e\n":                                     "in.yaml:3: not valid YAML: a quote is not closed",
		"a: 1\nb: \xe9\n":                                                "in.yaml:2: the text is not valid UTF-8",
		"a: 1\nb: \x1b\n":                                                "in.yaml:2: not valid YAML: the line holds a control character",
		"kind: List\nitems:\n- kind: Role\n  rules: [a\n":                "in.yaml:4: not valid YAML: a [ is not closed",
		"kind: Role\nrules: [a\n":                                        "in.yaml:2: not valid YAML: a [ is not closed",
		"kind: List\nitems:\n- a: 1\n- b: 1\n   c: 2\n":                  "in.yaml:5: not valid YAML",
		"{\"a\": 1,\n \"b\": \"hunter2\" \"c\": 3}":                      "in.yaml:2: not valid JSON: a comma",
		"{\"a\": 1}\n{\"b\": [\n":                                        "in.yaml:2: not valid JSON: the object that starts here is never closed",
		"\xff\xfea\x00:\x00":                                             "in.yaml:1: the text is UTF-16; save it as UTF-8",
		"\xfe\xff\x00a\x00:":                                             "in.yaml:1: the text is UTF-16",
		"a\x00:\x00":                                                     "in.yaml:1: the text is UTF-16",
		"kind: ResourceList\nitems: {a: b}\n":                            "in.yaml:2:1: the items of a ResourceList must be written out as a list",
		"kind: ResourceList\nitems: []\nitems: []\n":                     "in.yaml:3:1: items is given twice",
		"kind: ResourceList\napiVersion: " + resourceListGroup + "/v9\n": "in.yaml:2:13: this version of ResourceList is not known",
	} {
		_, err := Parse("in.yaml", text)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestWriteResults(t *testing.T) {
	results := List(Map(Pair{"message", String("no\nway")}))
	const written = "results:\n- message: \"no\\nway\"\n"
	for name, marked := range map[string]string{
		"last":              "kind: ResourceList\nitems:\n- a: |+\n    b\n\n# end\n«¦" + written + "»...\n",
		"no last newline":   "«¦" + written + "»kind: ResourceList\nitems:\n- a: |\n    b",
		"in place of old":   "kind: ResourceList\n«results:\n- message: old\n- message: older\n¦" + written + "»items: []\n",
		"after a lost line": "kind: ResourceList\nitems:\n- a: b\n«  gone: c\n¦" + written + "»",
		"JSON":              `{"kind":"ResourceList","items":[]«¦,"results":[{"message":"no\nway"}]»}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := mustParse(t, changeMark.ReplaceAllString(marked, "$1"))
			resources := s.Resources()
			for i, r := range resources {
				resources[i], _ = r.Apply(remove("gone")(r))
			}
			if got, want := mustWrite(t, s, resources, results), changeMark.ReplaceAllString(marked, "$2"); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestWriteDrops(t *testing.T) {
	for _, marked := range []string{
		"«kind: Gone\n¦»---\na: b\n«--- # why\nkind: Gone\n¦»",
		"a: b\n---\n«kind: Gone\n...\n¦»c: d\n",
		`{"a":1}«{"kind":"Gone"} ¦»{"b":2}`,
		"kind: List\nitems:\n- a: |\n    b\n«- kind: Gone\n    # c\n¦»- d: e\n",
		"kind: List\nitems:«\n- kind: Gone¦ []»\n",
		`{"kind":"List","items":[«{"kind":"Gone"},¦»{"a":1}]}`,
	} {
		s := mustParse(t, changeMark.ReplaceAllString(marked, "$1"))
		resources := s.Resources()
		for i, r := range resources {
			if r.Kind == "Gone" {
				resources[i] = nil
			}
		}
		if got, want := mustWrite(t, s, resources, Literal{}), changeMark.ReplaceAllString(marked, "$2"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWriteRefusesOtherResources(t *testing.T) {
	var out strings.Builder
	if err := mustParse(t, "a: b\n").Write(&out, mustParse(t, "a: b\n").Resources(), Literal{}); err == nil || out.Len() > 0 {
		t.Errorf("got %v and %q", err, out.String())
	}
}

func TestFile(t *testing.T) {
	s := mustParse(t, `a: b
---
# Source: chart/templates/a.yaml
a: b
---
kind: Role
metadata: {annotations: {internal.config.kubernetes.io/path: b.yaml, internal.config.kubernetes.io/index: "3"}}
---
metadata: {annotations: {config.kubernetes.io/path: made-up.yaml, config.kubernetes.io/origin: "path: base/c.yaml\n"}}
`)
	var got []string
	for _, r := range s.Resources() {
		path, index := r.File()
		got = append(got, fmt.Sprint(path, "#", index))
	}
	if want := []string{"in.yaml#0", "chart/templates/a.yaml#0", "b.yaml#3", "base/c.yaml#0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
