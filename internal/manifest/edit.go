package manifest

import (
	"strings"

	"github.com/podmend/podmend/internal/lib/redact"
)

type operation uint8

const (
	setOp operation = iota
	deleteOp
	replaceOp
	unfoldOp
	insertOp
	renameOp
	enlistOp
)

// Edit describes one change to a resource. Only [Resource.Apply] carries it out.
type Edit struct {
	op    operation
	at    Span
	index int
	// value is what is set, the text that replaces, the new key, or the list of what is inserted.
	value *node
}

// Set writes a value, and creates missing or null parents. A new key goes last.
func Set(at Value, to Literal) Edit {
	return Edit{op: setOp, at: Span{Value: at}, value: to.tree()}
}

// Replace changes some bytes of a scalar. Here Start == End inserts, also at 0.
func Replace(at Span, text string) Edit {
	return Edit{op: replaceOp, at: at, value: String(text).node}
}

// Insert puts items before the one at index, or last when index is the list's length.
func Insert(list Value, index int, items ...Literal) Edit {
	return Edit{op: insertOp, at: Span{Value: list}, index: index, value: List(items...).node}
}

// Append puts items last, and creates the list if need be.
func Append(list Value, items ...Literal) Edit {
	return Insert(list, list.Len(), items...)
}

// Delete removes a key or a list item.
func Delete(at Value) Edit { return Edit{op: deleteOp, at: Span{Value: at}} }

// Unfold turns what has [Value.Folds] into a `|` block: the source's line breaks become the value's.
func Unfold(at Value) Edit { return Edit{op: unfoldOp, at: Span{Value: at}} }

// At returns the place that the edit changes.
func (e Edit) At() Span { return e.at }

// MovedTo returns the same change for a counterpart of its place in another resource.
// It reports false for an insertion inside a list whose counterpart has another length.
func (e Edit) MovedTo(counterpart Value) (Edit, bool) {
	appends, sameLength := e.index == e.at.Len(), e.at.Len() == counterpart.Len()
	if e.at.Value = counterpart; e.op == insertOp && appends {
		e.index = counterpart.Len()
	}
	return e, e.op != insertOp || appends || sameLength
}

// IsDelete reports whether the edit removes its place.
func (e Edit) IsDelete() bool { return e.op == deleteOp }

// Equal reports whether two edits make the same change at the same place.
func (e Edit) Equal(other Edit) bool {
	return e.op == other.op && e.at == other.at && e.index == other.index && equal(e.value, other.value)
}

// Before returns the words that the edit takes away; a structure as flow YAML.
func (e Edit) Before() string {
	switch {
	case e.op == unfoldOp && e.at.IsScalar() && e.at.node.style == foldedStyle:
		return ">"
	case e.op == renameOp:
		return e.at.Key()
	case e.op == unfoldOp || e.op == insertOp || !e.at.Exists():
		return ""
	case e.op != replaceOp:
		return e.show(e.at.node)
	case e.spanFits():
		return e.show(newScalar(stringType, e.at.Text()[e.at.Start:e.at.End]))
	}
	return ""
}

// After returns the words that the edit brings; a structure as flow YAML.
func (e Edit) After() string {
	switch {
	case e.op == unfoldOp:
		return "|"
	case e.value == nil:
		return ""
	case e.op == insertOp && len(e.value.kids()) == 1:
		return e.show(e.value.kids()[0])
	}
	return e.show(e.value)
}

func (e Edit) show(n *node) string {
	if e.at.Valid() && e.at.resource.IsSecret() {
		for _, field := range []string{"data", "stringData"} {
			if strings.HasPrefix(string(e.at.path), string(path("").with(keyStep(field)))) {
				return redact.Mark
			}
		}
	}
	if n.kind == scalarNode {
		return n.text
	}
	return defaultLayout.flow(n.detach())
}

// spanFits reports whether the span covers whole characters of a scalar.
func (e Edit) spanFits() bool {
	text := e.at.Text()
	return e.at.IsScalar() && e.at.Start <= e.at.End && startsRune(text, e.at.Start) && startsRune(text, e.at.End)
}
