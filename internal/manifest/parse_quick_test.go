package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// everyday is YAML which the quick reader must not decline.
var everyday = []string{
	"a: b\n",
	"a: b",
	"# top\n\na:   b  # why\n\n  # indented\nc:\nd: # nothing\ne: ~\n",
	"a:\n- b\n-   c: d\n    e: f\n- - g\n  - h\ni:\n    - j\n",
	"- a\n- {}\n- []\n",
	"  a: 1\n  b: -1.5\n  c: 0400\n  d: yes\n  e: 2001-02-03\n  f: 1_000\n  g: .inf\n  h: 1.2.3\n  <<: {}\n",
	"url: http://a:80/b#c\nflag: --x=y\na:b: c\n",
	"é: ü ✓ 🙂\n",
	"'a b': 'it''s'\n\"c\": \"\\\"\\n\\t\\\\ \\xe9\\u2713\\U0001F642\"\nd: ''\n",
	"a: |\n  one\n\n   two\n \n  # three\n  \tfour\n\n\nb: |-\n    five\n  # comment\nc:\n- |\n  six",
	"a: |\n  # only\n",
	"a: [b, -c, 'd', \"e\" , 1,]\nf: {g: h i, 'j': [k:l, {}], m: ~} # why\n",
	"a: [b, # why\n  c,\n\n  d\n  ]\n",
	"a: &x b\nc: *x\nd: &y\n- &z [*x, &w {e: *x}]\n- &v\n  f: *w\ng: &u |\n  h\ni:\n  <<: *v\n",
}

// unusual is YAML, and text that is none, for which the quick reader has to get out of the way.
var unusual = []string{
	"", "a", "a: b\n  c\n", "a: 'b\n  c'\n", "a: b: c\n", "a: - b\n", "a:\n\t- b\n", "a: b\r\n", "a: !!str 1\n",
	"a: [b\n  c]\n", "a: [b: c]\n", "a: {b}\n", "a: {b:}\n", "a: [,]\n", "a: [b?]\n", "a: [b,\nc]\n", "a: [b]c\n", "a: [#b\n ]\n", "- [a]: b\n", "a: [",
	"a: *x\n", "a: &x [*x]\n", "a: &x\nb: *x\n", "a: &x b\nc: &x [*x]\n", "- &x a: b\n", "a: &x b\n*x : c\n", "a: &x &y b\n", "a: &x b\nc: &y *x\n",
	"a: >\n  b\n", "a: |+\n  b\n\n", "a: |\n\n  b\n", "a: |\nb: c\n", "? a\n: b\n", "-\n- a\n", "a: b\n c: d\n", "a:\n  b: c\n d: e\n",
	"a: \"\\0\"\n", "a: \"\\101\"\n", "a: \"\\ud83d\"\n", "a: \"b\"c\n", "a: \"b\"#c\n", "a: 'b\n", "--- a: b\n", "... : b\n", "a: \x01\n", "a: \xff\n",
	"a: b\u2028c: d\n", "- a\nb: c\n", "a: b\n- c\n", "a: b\t# c\n", strings.Repeat("k", 1100) + ": v\n", strings.Repeat("- ", maxDepth+1) + "a\n",
}

func TestQuickReaderTakesEverydayYAML(t *testing.T) {
	for _, text := range everyday {
		if _, ok := (&source{text: text}).parseQuickly(extent{0, len(text)}); !ok {
			t.Errorf("declined %q", text)
		}
	}
}

// Most runs are short, and kyaml would spend a third of one on these files.
func TestQuickReaderTakesTheBuiltInData(t *testing.T) {
	upper, _ := filepath.Glob("../*/*/*.yaml")
	lower, _ := filepath.Glob("../*/*/*/*.yaml")
	names := slices.DeleteFunc(slices.Concat(upper, lower), func(name string) bool { return strings.Contains(name, "testdata") })
	if len(names) == 0 {
		t.Fatal("the data files have moved")
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, ok := (&source{text: string(text)}).parseQuickly(extent{0, len(text)}); !ok {
			t.Errorf("%s is slow to read: write each scalar on one line or as a | block, and put no anchor on a key", name)
		}
		checkQuickReader(t, string(text))
	}
}

func FuzzQuickReader(f *testing.F) {
	for _, text := range slices.Concat(everyday, unusual) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkQuickReader(t, text) })
}

func checkQuickReader(t failer, text string) {
	s, all := &source{text: text}, extent{0, len(text)}
	got, ok := s.parseQuickly(all)
	if !ok {
		return
	}
	want, err := s.parseWithKYAML(all)
	if err != nil || want.node == nil {
		t.Fatalf("took %q, of which kyaml says: %v", text, err)
	}
	if !sameNodes(got.node, want.node) || got.size != want.size {
		t.Fatalf("read %q as %s, and kyaml as %s", text, defaultLayout.flow(got.node), defaultLayout.flow(want.node))
	}
}

func sameNodes(a, b *node) bool {
	return a.kind == b.kind && a.style == b.style && a.typ == b.typ && a.start == b.start && a.text == b.text &&
		a.hasAnchors == b.hasAnchors && a.details().anchor == b.details().anchor && a.details().tag == b.details().tag &&
		a.resolve().start == b.resolve().start && slices.EqualFunc(a.kids(), b.kids(), sameNodes)
}

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}
