package revision

import (
	"path/filepath"
	"slices"
	"strings"
)

// paths is a sorted set of real paths. A folder among them stands for all in it.
type paths []string

func newPaths(all []string) paths { return slices.Sorted(slices.Values(all)) }

// cover reports whether path, or a folder above it, is among them.
func (p paths) cover(path string) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], filepath.Separator) {
		if _, found := slices.BinarySearch(p, path[:end]); found {
			return true
		}
	}
	return false
}

// meet reports whether they cover path, or any of them lies below it.
func (p paths) meet(path string) bool {
	below := path + string(filepath.Separator)
	i, _ := slices.BinarySearch(p, below)
	return i < len(p) && strings.HasPrefix(p[i], below) || p.cover(path)
}
