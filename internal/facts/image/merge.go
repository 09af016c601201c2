package image

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"unique"
)

// merge joins entries for one image, which two locks may have trimmed for
// different pods. It returns nil when they contradict each other.
func merge(entries []Entry) []*Facts {
	digest := ""
	var platforms []*Facts
	for _, e := range entries {
		if digest = cmp.Or(digest, e.Digest); e.Digest != "" && e.Digest != digest {
			return nil
		}
		for _, facts := range e.Platforms {
			if same := platform(platforms, facts.Arch); same == nil {
				platforms = append(platforms, new(*facts))
			} else if !same.absorb(facts) {
				return nil
			}
		}
	}
	if len(platforms) > 1 && platform(platforms, "") != nil {
		return nil // one speaks for all platforms, and another for some
	}
	slices.SortFunc(platforms, func(a, b *Facts) int { return cmp.Compare(a.Arch, b.Arch) })
	return platforms
}

// absorb adds what other knows to f, and reports whether they agree. It changes nothing that f points to.
func (f *Facts) absorb(other *Facts) bool {
	files := new(Tree)
	for _, t := range []*Tree{f.Files, other.Files} {
		if t != nil {
			files.markSearched(maps.Keys(t.searched))
			if !files.absorb(&files.root, &t.root) {
				return false
			}
		}
	}
	if cmp.Or(f.Files, other.Files) != nil {
		f.Files = files
	}
	f.Detailed = f.Detailed && other.Detailed
	return agreeConfigs(&f.Config, other.Config) && agree(&f.Tools, other.Tools) && agree(&f.Accounts, other.Accounts)
}

// agreeConfigs lets ports add to a config that was locked without them.
func agreeConfigs(config **Config, other *Config) bool {
	if *config == nil || other == nil {
		return agree(config, other)
	}
	a, b := **config, *other
	*config = &a
	return agree(&a.Ports, b.Ports) && agree(&b.Ports, a.Ports) && reflect.DeepEqual(a, b)
}

// agreeFiles lets capabilities add to a file that was locked without them.
func agreeFiles(a, b File) (File, bool) {
	ok := agree(&a.Program.Capabilities, b.Program.Capabilities)
	b.Program.Capabilities = a.Program.Capabilities
	return a, ok && a == b
}

// agree fills in a fact that is unknown, and reports whether other leaves it standing.
func agree[T any](fact *T, other T) bool {
	if unlessZero(*fact) == nil {
		*fact = other
	}
	return unlessZero(other) == nil || reflect.DeepEqual(*fact, other)
}

// absorb copies from into n, and reports whether they agree.
func (t *Tree) absorb(n, from *node) bool {
	if from.known() && n.known() && n.file != from.file {
		file, ok := agreeFiles(n.file.Value(), from.file.Value())
		if !ok {
			return false
		}
		n.file = unique.Make(file)
	}
	n.file = cmp.Or(n.file, from.file)
	if n.text() == "" {
		n.script = cmp.Or(from.script, n.script)
	}
	if !n.dropExcluded(from) {
		return false
	}
	for name, child := range from.children {
		if n.complete && n.children[name] == nil {
			if child.known() {
				return false
			}
		} else if !t.absorb(t.child(n, name), child) {
			return false
		}
	}
	n.complete = n.complete || from.complete
	return true
}

// dropExcluded removes the names that other's complete listing lacks. It reports false if one was known to be there.
func (n *node) dropExcluded(other *node) bool {
	for name, child := range n.children {
		if other.complete && other.children[name] == nil {
			if child.known() {
				return false
			}
			delete(n.children, name)
		}
	}
	return true
}
