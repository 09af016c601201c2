package manifest

import "sync"

// DecodeText reads a text of one YAML document as [Value.Decode] does, but a [Value] in the result is unplaced. Errors call the text name.
func DecodeText[T any](name, text string) (T, error) {
	var decoded T
	s, all := &source{name: name, text: text}, extent{0, len(text)}
	tree, err := s.parseYAML(all)
	if err != nil {
		return decoded, s.explain(err, all)
	}
	// Only an error needs the paths, which take a third of the time.
	root := newResource(tree.node, &placement{source: s}).Root()
	if root.Unplaced().Decode(&decoded) != nil {
		err = root.Decode(new(T))
	}
	return decoded, err
}

// Table returns a function that decodes built-in data when it is first called.
// It panics on a fault, which no input can cause and any test of the data shows.
func Table[T any](text string) func() T {
	return sync.OnceValue(func() T {
		table, err := DecodeText[T]("built-in data", text)
		if err != nil {
			panic(err)
		}
		return table
	})
}
