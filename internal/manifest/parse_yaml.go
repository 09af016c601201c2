package manifest

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// parsed is a tree with its size. The root is nil when the text holds nothing.
type parsed struct {
	*node
	size treeSize
}

// errSecondDocument arises only where lines end in a way that the splitter does not know.
var errSecondDocument = errors.New("a second document starts without a line feed before its ---")

// parseYAML reads the one document in a range of the text. A passed limit is an
// [*Error]. Any other error is the parser's own; see [source.explain].
func (s *source) parseYAML(e extent) (parsed, error) {
	if e.start == e.end {
		return parsed{}, nil
	}
	if err := s.checkDepth(e); err != nil {
		return parsed{}, err
	}
	if tree, ok := s.parseQuickly(e); ok {
		return tree, nil
	}
	return s.parseWithKYAML(e)
}

func (s *source) parseWithKYAML(e extent) (parsed, error) {
	root, err := decodeYAML(strings.NewReader(s.text[e.start:e.end]))
	if err != nil || root == nil {
		return parsed{}, err
	}
	places := cursor{text: s.text[:e.end], origin: e.start}
	c := converter{place: places.seek, text: s.text}
	if tree := c.convert(root); tree != nil {
		return parsed{tree, c.size}, nil
	}
	return parsed{}, s.errorAt(c.problemAt, c.problem)
}

func decodeYAML(r io.Reader) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(r)
	var document, next yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&next); err == nil {
		return nil, errSecondDocument
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document.Content[0], nil
}

// cursor turns the parser's lines and columns, which mostly come in order, into offsets.
type cursor struct {
	text         string
	origin       int
	line, column int
	lineStart    int
	at           int
}

func (c *cursor) seek(y *yaml.Node) int {
	if c.line == 0 || y.Line < c.line {
		c.line, c.column, c.lineStart, c.at = 1, 1, c.origin, c.origin
		if strings.HasPrefix(c.text[c.at:], bom) {
			c.lineStart, c.at = c.at+len(bom), c.at+len(bom)
		}
	}
	for c.line < y.Line && c.at < len(c.text) {
		if b := c.text[c.at]; '\r' < b && b < utf8.RuneSelf {
			c.at++
		} else if size := breakSize(c.text[c.at:]); size > 0 {
			c.line, c.column, c.lineStart, c.at = c.line+1, 1, c.at+size, c.at+size
		} else {
			c.at++
		}
	}
	if y.Column < c.column {
		c.column, c.at = 1, c.lineStart
	}
	for ; c.column < y.Column && c.at < len(c.text); c.column++ {
		_, size := utf8.DecodeRuneInString(c.text[c.at:])
		c.at += size
	}
	return c.at
}
