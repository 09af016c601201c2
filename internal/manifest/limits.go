package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxInput is the size in bytes of the largest input that is read.
const MaxInput = 256 << 20

const (
	// maxDepth bounds the nesting of maps and lists, with aliases expanded.
	maxDepth = 500

	// Aliases may add this much to an input, and expansionFactor times its own size.
	freeExpansion   = 4 << 20
	expansionFactor = 10
	// nodeSize is what a value counts for, on top of its text.
	nodeSize = 16
)

var (
	tooLarge     = fmt.Sprintf("the input is larger than %d MiB", MaxInput>>20)
	tooDeep      = fmt.Sprintf("maps and lists are nested more than %d deep", maxDepth)
	tooExpansive = fmt.Sprintf("YAML aliases expand to more than %d MiB plus %d times the input", freeExpansion>>20, expansionFactor)
)

const circular = "a YAML alias refers to a value that contains it"

// treeSize is the size of a tree as it is written, and what expanding its aliases would add.
type treeSize struct{ own, added int64 }

func (s treeSize) plus(other treeSize) treeSize {
	return treeSize{s.own + other.own, s.added + other.added}
}

func (s treeSize) isExcessive() bool { return s.added > freeExpansion+expansionFactor*s.own }

// CheckAliases refuses text whose aliases or brackets pass a limit, on behalf of a program that would expand them.
// Any other fault is left for that program to find.
func CheckAliases(name, text string) error {
	// The && of a script is no anchor.
	mayHaveAliases := strings.Count(text, "&") > 2*strings.Count(text, "&&") && strings.Contains(text, "*")
	if !mayHaveAliases && deepBracket(text) < 0 {
		return nil
	}
	_, err := Parse(name, text)
	if isLimit(err) {
		return err
	}
	return nil
}

func isLimit(err error) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && slices.Contains([]string{tooExpansive, tooDeep, circular}, fault.Message)
}

// deepBracket returns the offset of the first bracket outside double quotes that is nested too deep, or -1.
// That settles it for JSON. In YAML the brackets may be text.
func deepBracket(text string) int {
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = quotedEnd(text, at) - 1
		case ']', '}':
			depth = max(depth-1, 0)
		case '[', '{':
			if depth > maxDepth {
				return at
			}
			depth++
		}
	}
	return -1
}

// checkDepth refuses a large document that is nested too deep, before the tree of all that comes first has filled the memory.
func (s *source) checkDepth(e extent) error {
	const large = 1 << 20
	if e.end-e.start < large || deepBracket(s.text[e.start:e.end]) < 0 {
		return nil
	}
	text := strings.ReplaceAll(strings.TrimPrefix(s.text[e.start:e.end], bom), "\r\n", "\n")
	r := &quickReader{text: text, keepsNothing: true}
	if r.skipToContent(); r.peek(0) == '[' || r.peek(0) == '{' {
		r.inline(-1, false) // The root has depth 0.
	} else {
		r.collection(0)
	}
	if r.tooDeepAt == 0 {
		return nil
	}
	fault := s.errorAt(e.start, tooDeep)
	fault.Line += strings.Count(text[:r.tooDeepAt], "\n")
	return fault
}
