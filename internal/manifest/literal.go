package manifest

import "strconv"

// Literal is a value to be written. The zero Literal is null.
type Literal struct{ node *node }

// Pair is one entry of a [Map].
type Pair struct {
	Key   string
	Value Literal
}

// String returns a string, which is quoted wherever it could be read as something else.
func String(s string) Literal { return Literal{newScalar(stringType, validText(s))} }

// Int returns an integer.
func Int(n int64) Literal { return Literal{newScalar(intType, strconv.FormatInt(n, 10))} }

// Octal returns a file mode: an integer that YAML spells as 0755, and JSON in decimal.
func Octal(n int64) Literal { return Literal{newScalar(intType, "0"+strconv.FormatInt(n, 8))} }

// Bool returns a boolean.
func Bool(b bool) Literal { return Literal{newScalar(boolType, strconv.FormatBool(b))} }

// List returns a list.
func List(items ...Literal) Literal {
	kids := make([]*node, 0, len(items))
	for _, item := range items {
		kids = append(kids, item.tree())
	}
	return Literal{&node{kind: listNode, start: nowhere, links: &links{kids: kids}}}
}

// Map returns a map with its keys in the order given.
func Map(pairs ...Pair) Literal {
	kids := make([]*node, 0, 2*len(pairs))
	for _, pair := range pairs {
		kids = append(kids, String(pair.Key).node, pair.Value.tree())
	}
	return Literal{&node{kind: mapNode, start: nowhere, links: &links{kids: kids}}}
}

// Copy returns what v holds, with aliases expanded and without comments.
func Copy(v Value) Literal {
	if v.node == nil {
		return Literal{}
	}
	c := v.node.detach()
	c.walk(func(n *node) {
		n.start = nowhere
		if v.Valid() && v.resource.document.isJSON() {
			n.style = plainStyle
		}
		if n.extra() != nil {
			n.setExtra(&details{tag: n.extra().tag})
		}
	})
	return Literal{c}
}

func (l Literal) tree() *node {
	if l.node == nil {
		return newScalar(nullType, "null")
	}
	return l.node
}
