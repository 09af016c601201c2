package manifest

import (
	"encoding/binary"
	"iter"
	"strconv"
	"strings"
	"unicode"
)

// Step leads from a map to one of its values, or from a list to an item.
type Step struct {
	Key   string
	Index int // -1 for a key
}

const noIndex = -1

func keyStep(key string) Step { return Step{key, noIndex} }

func appendKeys(steps []Step, keys []string) []Step {
	for _, key := range keys {
		steps = append(steps, keyStep(key))
	}
	return steps
}

// from returns the node that s leads to, with any alias followed, or nil.
func (s Step) from(n *node) *node {
	if s.Index == noIndex {
		return n.get(s.Key)
	}
	if n.is(listNode) && s.Index < len(n.kids()) {
		return n.kids()[s.Index].resolve()
	}
	return nil
}

// path holds steps packed into a string, which keeps a Value small and
// comparable. A step is a varint, whose low bit marks an index, and then the key.
type path string

func (p path) with(steps ...Step) path {
	var buffer [128]byte
	packed := append(buffer[:0], p...)
	for _, s := range steps {
		if s.Index == noIndex {
			packed = append(binary.AppendVarint(packed, int64(len(s.Key))<<1), s.Key...)
		} else {
			packed = binary.AppendVarint(packed, int64(s.Index)<<1|1)
		}
	}
	return path(packed)
}

// steps yields each step with the path that leads up to it.
func (p path) steps() iter.Seq2[path, Step] {
	return func(yield func(path, Step) bool) {
		for at := 0; at < len(p); {
			head, size := binary.Varint([]byte(p[at:min(len(p), at+binary.MaxVarintLen64)]))
			next, number := at+size, int(head>>1)
			s := Step{Index: number}
			if head&1 == 0 {
				s = keyStep(string(p[next : next+number]))
				next += number
			}
			if !yield(p[:at], s) {
				return
			}
			at = next
		}
	}
}

// split returns the path of the parent and the last step.
func (p path) split() (parent path, last Step) {
	for before, s := range p.steps() {
		parent, last = before, s
	}
	return parent, last
}

// String writes a key that could be misread in brackets and quotes.
func (p path) String() string {
	var b strings.Builder
	b.Grow(len(p) + len("[10][10]"))
	for before, s := range p.steps() {
		switch {
		case s.Index != noIndex:
			b.WriteString("[" + strconv.Itoa(s.Index) + "]")
		case s.Key == "" || strings.ContainsFunc(s.Key, breaksPath):
			b.WriteString("[" + strconv.Quote(s.Key) + "]")
		case before == "":
			b.WriteString(s.Key)
		default:
			b.WriteString("." + s.Key)
		}
	}
	return b.String()
}

func breaksPath(r rune) bool { return strings.ContainsRune(`.[]" `, r) || !unicode.IsPrint(r) }
