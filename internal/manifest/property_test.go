package manifest

import (
	"errors"
	"flag"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// forAll tries the same cases on every run, unless -rapid.seed asks for others.
func forAll(t *testing.T, property func(*rapid.T, chooser)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	rapid.Check(t, func(t *rapid.T) {
		// rapid favours small numbers, which would leave the rare styles rarer still.
		property(t, seeded(rapid.Uint64().Draw(t, "seed")))
	})
}

func seeded(seed uint64) chooser { return rand.New(rand.NewPCG(seed, 0)).IntN }

func mustParse(t failer, text string) *Stream {
	t.Helper()
	s, err := Parse("in.yaml", text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return s
}

func mustWrite(t failer, s *Stream, resources []*Resource, results Literal) string {
	t.Helper()
	var out strings.Builder
	if err := s.Write(&out, resources, results); err != nil {
		t.Fatalf("%v in:\n%s", err, s.source.text)
	}
	return out.String()
}

func TestUneditedFileLeavesAsItCame(t *testing.T) {
	forAll(t, func(t *rapid.T, choose chooser) {
		text := generateFile(choose)
		if s := mustParse(t, text); mustWrite(t, s, s.Resources(), Literal{}) != text {
			t.Fatalf("changed:\n%s", text)
		}
	})
}

func TestQuickReaderAgreesWithKYAML(t *testing.T) {
	forAll(t, func(t *rapid.T, choose chooser) {
		text := (&author{choose: choose, tidy: true}).document("", "List") + "\n"
		if _, ok := (&source{text: text}).parseQuickly(extent{0, len(text)}); !ok {
			t.Fatalf("declined:\n%s", text)
		}
		for range 20 {
			checkQuickReader(t, text)
			at := choose(len(text))
			text = text[:at] + pick(choose, "", " ", "\n", "\t", "#", ":", "-", "'", `"`, `\`, "|", "[", "]", "{", ",", "&a ", "*a") + text[min(len(text), at+choose(3)):]
		}
	})
}

func TestKubernetesReadsWhatWasMeant(t *testing.T) {
	forAll(t, func(t *rapid.T, choose chooser) {
		text := generateFile(choose)
		s, want := mustParse(t, text), modelOf(t, text)
		resources := s.Resources()
		for range 1 + choose(4) {
			i := choose(len(resources))
			c := generateChange(choose, resources[i])
			edited, err := resources[i].Apply(c.Edit)
			if errors.Is(err, ErrShared) {
				continue
			} else if err != nil {
				t.Fatalf("%v in:\n%s", err, text)
			}
			resources[i], want[i] = edited, updateModel(want[i], c.At().Steps(), c.update)[0]
		}
		if out := mustWrite(t, s, resources, Literal{}); !reflect.DeepEqual(modelOf(t, out), want) {
			t.Fatalf("from:\n%s\nwrote:\n%s\nwant %#v", text, out, want)
		}
	})
}

var numberedComment = regexp.MustCompile(`# note\d+\.`)

func TestOnlyTheEditedLinesChange(t *testing.T) {
	forAll(t, func(t *rapid.T, choose chooser) {
		text := generateFile(choose)
		s := mustParse(t, text)
		resources := s.Resources()
		i := choose(len(resources))
		e := generateChange(choose, resources[i]).Edit
		edited, err := resources[i].Apply(e)
		if at := e.At(); err != nil || e.op == deleteOp || e.op == setOp && at.node.isCollection() {
			return
		}
		resources[i] = edited
		out := mustWrite(t, s, resources, Literal{})
		for _, comment := range numberedComment.FindAllString(text, -1) {
			if !strings.Contains(out, comment) {
				t.Fatalf("editing %s lost %s from:\n%s\nwrote:\n%s", e.At().Path(), comment, text, out)
			}
		}
		const longestLeaf = 5 // lines
		if changes := edited.Changes(); len(changes) > 2 || len(changes) > 0 && strings.Count(strings.ReplaceAll(changes[0].OldLines, "\r\n\r\n", "\n"), "\n") > longestLeaf {
			t.Fatalf("editing %s changed too much of:\n%s\nwrote:\n%s", e.At().Path(), text, out)
		}
	})
}

func TestSpliceEqualsTheEditedTree(t *testing.T) {
	forAll(t, func(t *rapid.T, choose chooser) { checkSplice(t, mustParse(t, generateFile(choose)), choose) })
}

// checkSplice edits some resources, drops others, adds results, and reads the output again.
func checkSplice(t failer, s *Stream, choose chooser) {
	resources := s.Resources()
	for i, r := range resources {
		if choose.oneIn(6) && (r.list == nil || !r.document.hasAnchors) {
			resources[i] = nil
			continue
		}
		if hasListKind(r.root.resolve()) {
			continue // An edit could make it a List that is opened.
		}
		for range choose(3) {
			edits := []Edit{generateChange(choose, r).Edit, generateChange(choose, r).Edit, generateChange(choose, r).Edit}
			if at := edits[2].At().Value; len(at.Folds()) > 0 {
				edits[1] = Unfold(at)
			}
			if edited, err := r.Apply(edits[choose(len(edits)):]...); err == nil {
				r = edited
			}
		}
		resources[i] = r
	}
	var results Literal
	message := pick(choose, awkward...)
	if choose.oneIn(2) {
		results = List(Map(Pair{"message", String(message)}))
	}
	out := mustWrite(t, s, resources, results)
	again := mustParse(t, out)
	resources = slices.DeleteFunc(resources, func(r *Resource) bool { return r == nil })
	if !slices.EqualFunc(resources, again.resources, func(want, got *Resource) bool {
		return identical(want.root, got.root) && (want.original != nil || textOf(want) == textOf(got))
	}) {
		t.Fatalf("from:\n%s\nwrote:\n%s", s.source.text, out)
	}
	if s.IsResourceList() && results != (Literal{}) && again.resourceList.Root().Get("results").Items()[0].Get("message").Text() != message {
		t.Fatalf("the result is not %q in:\n%s", message, out)
	}
}

func textOf(r *Resource) string { return r.source.text[r.root.start:r.source.end(r.root)] }
