package manifest

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// FromNode reads a resource from a kyaml node, which only [Resource.Commit] changes.
// For nodes that were parsed together, use [FromNodes].
func FromNode(n *yaml.RNode) (*Resource, error) {
	resources, err := FromNodes([]*yaml.RNode{n})
	if err != nil {
		return nil, err
	}
	return resources[0], nil
}

// FromNodes is [FromNode] for nodes that may use each other's anchors.
func FromNodes(nodes []*yaml.RNode) ([]*Resource, error) {
	all := &yaml.Node{Kind: yaml.SequenceNode}
	for _, n := range nodes {
		all.Content = append(all.Content, n.YNode())
	}
	s := &source{}
	list, err := s.adopt(all)
	if err != nil {
		return nil, err
	}
	resources := make([]*Resource, len(nodes))
	for i, root := range list.kids() {
		resources[i] = newResource(root, &placement{source: s})
	}
	pinAnchors(list, resources)
	return resources, nil
}

// adopt makes a tree whose nodes remember the kyaml nodes that they came from.
func (s *source) adopt(root *yaml.Node) (*node, error) {
	c := converter{place: func(y *yaml.Node) int {
		s.nodes = append(s.nodes, y)
		return len(s.nodes) - 1
	}}
	if tree := c.convert(root); tree != nil {
		return tree, nil
	}
	return nil, &Error{Line: s.nodes[c.problemAt].Line, Message: c.problem}
}

// Commit writes the edits of a resource from [FromNode] into the caller's node,
// in place. Comments stay. Edited or not, it also turns into `|` blocks those
// `>` blocks whose value kyaml would change in writing them.
func (r *Resource) Commit() {
	if r.source.nodes == nil {
		return
	}
	original := r.Original().root
	original.walk(func(n *node) {
		if n.style == foldedStyle && !foldsSafely(n.text) {
			y := r.source.nodes[n.start]
			y.Style = y.Style&^yaml.FoldedStyle | yaml.LiteralStyle
		}
	})
	r.source.commit(original, r.root)
}

func foldsSafely(text string) bool {
	text = "\n" + text
	return !strings.Contains(text, "\n ") && !strings.Contains(text, "\n\t") && !strings.HasSuffix(text, "\n\n")
}

// commit makes the kyaml node of old hold edited, and returns it.
func (s *source) commit(old, edited *node) *yaml.Node {
	y := s.nodes[old.start]
	switch {
	case edited == old || edited.kind == aliasNode:
	case edited.isCollection() && edited.continues(old):
		if y.Content = s.commitEntries(old, edited); len(old.kids()) == 0 {
			y.Style &^= yaml.FlowStyle
		}
	default:
		fresh := toKYAML(edited)
		fresh.HeadComment, fresh.LineComment, fresh.FootComment = y.HeadComment, y.LineComment, y.FootComment
		fresh.Line, fresh.Column = y.Line, y.Column
		*y = *fresh
	}
	return y
}

func (s *source) commitEntries(old, edited *node) []*yaml.Node {
	var content []*yaml.Node
	for _, g := range diff(old, edited) {
		for _, kid := range slices.Concat(g.added...) {
			content = append(content, toKYAML(kid))
		}
		for i, kid := range g.kept {
			content = append(content, s.commit(old.kids()[g.to*old.stride()+i], kid))
		}
		if len(g.kept) > 0 {
			liftComment(content[len(content)-len(g.kept):])
		}
	}
	return content
}

// liftComment moves the line comment of a value that became a block to where kyaml writes it.
func liftComment(entry []*yaml.Node) {
	value := entry[len(entry)-1]
	if value.LineComment == "" || len(value.Content) == 0 || value.Style&yaml.FlowStyle != 0 {
		return
	}
	// kyaml would write an anchor on the line after its key's comment, where it is not valid.
	if first := entry[0]; len(entry) == 2 && value.Anchor == "" {
		first.LineComment = value.LineComment
	} else {
		first.HeadComment = strings.TrimPrefix(first.HeadComment+"\n"+value.LineComment, "\n")
	}
	value.LineComment = ""
}

// toKYAML converts a tree without aliases.
func toKYAML(n *node) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Tag: tags[n.typ], Value: n.text, Style: styles[n.style], Anchor: n.anchor()}
	switch {
	case n.kind == mapNode:
		y.Kind, y.Tag = yaml.MappingNode, yaml.NodeTagMap
	case n.kind == listNode:
		y.Kind, y.Tag = yaml.SequenceNode, yaml.NodeTagSeq
	case n.typ == boolType:
		y.Value = n.canonical()
	case n.style == foldedStyle:
		y.Style = yaml.LiteralStyle
	case n.typ == stringType && n.style == plainStyle && looksTyped(n.text):
		y.Style = yaml.DoubleQuotedStyle
	}
	for _, kid := range n.kids() {
		y.Content = append(y.Content, toKYAML(kid))
	}
	return y
}
