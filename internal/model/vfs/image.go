package vfs

import (
	"path"
	"sync"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/memo"
)

// FromImage returns the root directory of an image. facts may be nil.
// It remembers what was looked up below it, so containers do well to share one.
func FromImage(facts *image.Facts) *Node {
	if facts != nil {
		if root := imageNode(facts, "/"); root != nil && root.Kind == Dir {
			return root
		}
	}
	return UnseenDir()
}

func imageNode(facts *image.Facts, name string) *Node {
	file, presence := facts.Stat(name)
	if presence == image.Absent {
		return nil
	}
	if presence == image.Unknown {
		return unseen
	}
	n := &Node{Mode: int64(file.Mode), UID: file.UID, GID: file.GID, Target: file.Target}
	n.SetProgram(file.Program)
	switch file.Type {
	case image.Regular:
		n.Kind = File
	case image.Directory:
		list := sync.OnceValues(func() ([]string, bool) { return facts.List(name) })
		n.Kind, n.rest.image = Dir, &imageDir{facts: facts, path: name, list: list}
	case image.Symlink:
		n.Kind = Link
	default:
		n.Kind = Special
	}
	return n
}

// imageDir is a directory of an image, whose entries become nodes on demand.
type imageDir struct {
	facts    *image.Facts
	path     string
	list     func() (names []string, complete bool)
	children memo.Map[string, *Node]
}

func (d *imageDir) child(name string) *Node {
	return d.children.Get(name, func() *Node { return imageNode(d.facts, path.Join(d.path, name)) })
}
