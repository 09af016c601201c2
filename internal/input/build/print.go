package build

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/lib/parallel"
)

// kustomize prints a resource by way of YAML, a map, JSON and a map again, which takes as long as the build itself.
// Everyday values come through that unchanged, so for them this file takes the last step alone.

// printAll returns what `kustomize build` prints of resources.
func printAll(resources resmap.ResMap) ([]byte, error) {
	documents := parallel.Map(resources.Resources(), printOrNil)
	if slices.ContainsFunc(documents, func(text []byte) bool { return text == nil }) {
		return resources.AsYaml() // for its words on the fault
	}
	return bytes.Join(documents, []byte("---\n")), nil
}

// printOrNil returns nil for a resource that cannot be printed. No caller could recover from a panic on another goroutine.
func printOrNil(r *resource.Resource) []byte {
	defer func() { _ = recover() }()
	text, err := printOne(r)
	if err != nil {
		return nil
	}
	return text
}

func printOne(r *resource.Resource) ([]byte, error) {
	if value, ok := everyday(r.YNode(), false); ok {
		return yamlv2.Marshal(value)
	}
	return r.AsYAML()
}

// everyday returns the value of a node, unless kustomize might change or refuse some of it.
func everyday(n *yaml.Node, inFlow bool) (value any, ok bool) {
	inFlow = inFlow || n.Style&yaml.FlowStyle != 0
	switch tag := n.ShortTag(); {
	case n.Style&yaml.TaggedStyle != 0, hasOddComment(n, inFlow):
		return nil, false
	case n.Kind == yaml.MappingNode && tag == yaml.NodeTagMap:
		return everydayMap(n, inFlow)
	case n.Kind == yaml.SequenceNode && tag == yaml.NodeTagSeq:
		return everydayList(n, inFlow)
	case n.Kind == yaml.ScalarNode && tag == yaml.NodeTagString:
		return n.Value, isEverydayText(n)
	case n.Kind == yaml.ScalarNode && n.Style == 0:
		return everydayWord(tag, n.Value, inFlow)
	}
	return nil, false
}

// hasOddComment finds those after which the YAML writer may lose its indentation, so that kustomize fails.
func hasOddComment(n *yaml.Node, inFlow bool) bool {
	return n.FootComment != "" || n.LineComment != "" && (inFlow || n.Kind != yaml.ScalarNode) || n.HeadComment != "" && inFlow
}

func everydayMap(n *yaml.Node, inFlow bool) (map[string]any, bool) {
	const longestKey = 128 // Longer ones are written in another form.
	entries := make(map[string]any, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, keyOK := everyday(n.Content[i], inFlow)
		value, valueOK := everyday(n.Content[i+1], inFlow)
		name, isText := key.(string)
		if !keyOK || !valueOK || !isText || len(name) > longestKey || n.Content[i].LineComment != "" {
			return nil, false
		}
		entries[name] = value
	}
	repeatsKey := 2*len(entries) != len(n.Content)
	return entries, !repeatsKey
}

func everydayList(n *yaml.Node, inFlow bool) (items []any, ok bool) {
	items = make([]any, len(n.Content))
	for i, item := range n.Content {
		if items[i], ok = everyday(item, inFlow); !ok {
			return nil, false
		}
	}
	return items, true
}

// isEverydayText leaves out the merge key, unprintable characters, and the blocks of text whose blank space the YAML writer may alter.
func isEverydayText(n *yaml.Node) bool {
	text := n.Value
	isOdd := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	isBlock := n.Style&yaml.LiteralStyle != 0 || strings.Contains(text, "\n")
	hasBlankEnd := strings.TrimLeft(text, " \t\n") != text || strings.HasSuffix(text, "\n\n")
	mayBeAltered := n.Style&yaml.FoldedStyle != 0 || isBlock && hasBlankEnd
	return text != "<<" && !mayBeAltered && !strings.ContainsFunc(text, isOdd)
}

// everydayWord reads a number, a boolean or null in its usual spelling.
func everydayWord(tag, word string, inFlow bool) (value any, ok bool) {
	switch tag {
	case yaml.NodeTagInt:
		number, err := strconv.Atoi(word)
		return number, err == nil && strconv.Itoa(number) == word
	case yaml.NodeTagBool:
		return word == "true", word == "true" || word == "false"
	case yaml.NodeTagNull:
		return nil, word == "null" || word == "" && !inFlow // Between brackets, nothing is written as ''.
	}
	return nil, false
}
