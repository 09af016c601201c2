package manifest

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// bomb returns anchors that each use the one before ten times, in the way that format says.
func bomb(levels int, format string) string {
	text := []byte("a0: &a0 {k: v}\n")
	for i := 1; i <= levels; i++ {
		text = fmt.Appendf(text, "a%d: &a%[1]d "+format+"\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return string(text)
}

func nest(open, middle, end string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

func TestLimits(t *testing.T) {
	const many = 200_000
	for name, tc := range map[string]struct{ text, want string }{
		"open brackets":         {"a: " + strings.Repeat("[", many), tooDeep},
		"open braces":           {strings.Repeat("{", many), tooDeep},
		"open JSON":             {strings.Repeat(`{"a":`, many), tooDeep},
		"dashes":                {strings.Repeat("- ", many), tooDeep},
		"YAML past the limit":   {nest("[", "a", "]", maxDepth+1), tooDeep},
		"JSON past the limit":   {nest(`{"a":`, "1", "}", maxDepth+1), tooDeep},
		"depth through aliases": {"a: &a " + nest("[", "a", "]", 300) + "\nb: " + nest("[", "*a", "]", 300), tooDeep},
		"an alias bomb":         {bomb(30, "[%s]"), tooExpansive},
		"a merge bomb":          {bomb(30, "{<<: [%s]}"), tooExpansive},
		"a bomb of long text":   {"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 1000) + "]", tooExpansive},
		"many small bombs":      {strings.Repeat("---\n"+bomb(4, "[%s]"), 100), tooExpansive},
		"bombs as items":        {"kind: List\nitems:\n" + strings.Repeat(asItem(bomb(4, "[%s]"), "", "- "), 100), tooExpansive},
		"a cycle":               {"a: &a [*a]\n", circular},
		"a merge cycle":         {"a: &a {b: {<<: *a}}\n", circular},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Parse("in.yaml", tc.text); !strings.HasSuffix(fmt.Sprint(err), tc.want) {
				t.Errorf("got %v, want %s", err, tc.want)
			}
		})
	}
}

func TestWithinLimits(t *testing.T) {
	for _, text := range []string{nest("[", "a", "]", maxDepth), nest("- ", "a", "", maxDepth), nest(`{"a":`, "1", "}", maxDepth), bomb(4, "[%s]")} {
		mustParse(t, text)
	}
}

func TestLimitsHoldForNodes(t *testing.T) {
	for text, want := range map[string]string{bomb(30, "[%s]"): tooExpansive, "a: &a [*a]\n": circular} {
		if _, err := FromNode(yaml.MustParse(text)); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// endless never runs out, and leaves the bytes as they are.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadAll(t *testing.T) {
	text := strings.Repeat("0123456", 100_000)
	file, err := fstest.MapFS{"in.yaml": {Data: []byte(text)}}.Open("in.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []io.Reader{strings.NewReader(text), file} {
		if got, err := ReadAll("in.yaml", r); err != nil || got != text {
			t.Errorf("got %d bytes and %v from a %T", len(got), err, r)
		}
	}
	if _, err := ReadAll("in.yaml", endless{}); fmt.Sprint(err) != "in.yaml: the input is larger than 256 MiB" {
		t.Errorf("got %v", err)
	}
	if _, err := ReadAll("in.yaml", iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestDeepNestingIsRefusedBeforeALargeTreeIsBuilt(t *testing.T) {
	list, deep := "["+strings.Repeat("1,", 1<<20)+"1]", strings.Repeat("[", 600)+strings.Repeat("]", 600)
	for name, text := range map[string]string{
		"YAML": "a: " + list + "\nb: " + deep + "\n",
		"flow": "--- \n{a: " + list + ", b: " + deep + "}\n",
		"CRLF": "a: " + list + "\r\nb: " + deep + "\r\n",
		"JSON": `{"a": ` + list + ",\n" + `"b": ` + deep + "}",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse("big", text)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; fmt.Sprint(err) != "big:2: "+tooDeep || used > 10*uint64(len(text)) {
			t.Errorf("%s: got %v, with %d bytes allocated", name, err, used)
		}
	}
	if _, err := Parse("", "a: "+strings.Repeat("x", 1<<20)+"\nb: |\n  "+deep+"\n"); err != nil {
		t.Errorf("brackets in a text: %v", err)
	}
}

func TestNoMergeKeyIsFollowedInAStreamThatIsRefused(t *testing.T) {
	// Each document is within the limit by itself. A lookup in one would allocate for each of thousands of merged maps.
	document := []byte("x0: &a0 {}\n")
	for level := 1; level <= 4; level++ {
		document = fmt.Appendf(document, "x%d: &a%[1]d {<<: [%s]}\n", level, strings.Repeat(fmt.Sprintf("*a%d, ", level-1), 9))
	}
	const documents = 20
	text := strings.Repeat("---\n"+string(document)+"<<: ["+strings.Repeat("*a4, ", 12)+"]\n", documents)
	var err error
	allocations := testing.AllocsPerRun(1, func() { _, err = Parse("many.yaml", text) })
	if !isLimit(err) || allocations > 2000*documents {
		t.Errorf("got %v after %.0f allocations", err, allocations)
	}
}

func TestCheckAliases(t *testing.T) {
	for text, isRefused := range map[string]bool{
		"run: a && ls *\n":          false,
		"a: &a [x]\nb: *a\n":        false,
		"a: [\n":                    false,
		"run: a && b\na: &a [*a]\n": true,
		"a: " + nest("[", "", "]", maxDepth+2) + "\n": true,
	} {
		if err := CheckAliases("a.yaml", text); (err != nil) != isRefused {
			t.Errorf("%.40q gives %v", text, err)
		}
	}
}
