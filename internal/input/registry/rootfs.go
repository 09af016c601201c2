package registry

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

const (
	whiteoutPrefix = ".wh."
	opaqueMarker   = ".wh..wh..opq"
)

// rootFS is the file system that an image's layers add up to. It does not change once it is made.
type rootFS struct {
	arch    string
	tree    *image.Tree
	clues   map[string]*clues // by the real path of a regular file
	size    size
	scripts int // the size of their texts
}

func newRootFS(arch string) *rootFS {
	return &rootFS{arch: arch, tree: image.NewWholeTree(), clues: map[string]*clues{}}
}

// with returns fs with a layer on top. Its whiteouts go first, as they only hide what lies below it.
func (fs *rootFS) with(l *listing) (*rootFS, error) {
	top := *fs
	if top.size = fs.size.plus(l.Size); l.TooLarge || top.size.tooLarge() {
		return nil, errTooLarge
	}
	top.tree, top.clues = fs.tree.Fork(), maps.Clone(fs.clues)
	for _, c := range l.Changes {
		top.whiteOut(c.Path)
	}
	for _, c := range l.Changes {
		if !strings.Contains(c.Path, "/"+whiteoutPrefix) {
			if err := top.put(c, l.Files[c.File]); err != nil {
				return nil, err
			}
		}
	}
	return &top, nil
}

// whiteOut follows no link: a layer that hides something in a directory replaces a link of that name.
func (fs *rootFS) whiteOut(marker string) {
	dir, name := path.Split(marker)
	if name == opaqueMarker {
		names, _ := fs.tree.List(dir)
		for _, name := range names {
			fs.tree.Remove(dir + name)
		}
	} else if hidden, ok := strings.CutPrefix(name, whiteoutPrefix); ok && hidden != "" {
		fs.tree.Remove(dir + hidden)
	}
}

func (fs *rootFS) put(c change, file image.File) error {
	at, err := fs.place(c.Path)
	if err != nil {
		return err
	}
	learnt, script := c.Clues, c.Script
	if c.HardLink != "" {
		original, err := fs.place(c.HardLink)
		if err != nil {
			return err
		}
		var presence image.Presence
		if file, presence = fs.tree.Stat(original); presence != image.Present || file.Type == image.Directory {
			return fmt.Errorf("the hard link %q leads to %q, which is not a file of the image", c.Path, c.HardLink)
		}
		learnt = fs.clues[original]
		script, _ = fs.tree.Script(original)
	}
	if file.Program.Arch == fs.arch {
		file.Program.Arch = ""
	}
	fs.tree.Put(at, file)
	if fs.scripts += len(c.Script); script != "" && at != "/" && fs.scripts <= maxImageScripts {
		fs.tree.PutScript(at, script)
	}
	if delete(fs.clues, at); learnt != nil {
		fs.clues[strings.Clone(at)] = learnt // The clone lets go of the listing.
	}
	if fs.tree.Size() > maxEntries { // a short list of deep paths implies many directories
		return errTooLarge
	}
	return nil
}

// place follows the links among the parents of p, as unpacking does.
func (fs *rootFS) place(p string) (string, error) {
	// Most entries lie in a directory that no link leads to, which is much cheaper to see.
	if parent, _ := fs.tree.Stat(path.Dir(p)); parent.Type == image.Directory {
		return p, nil
	}
	dir, ok := fs.tree.Resolve(path.Dir(p))
	if !ok {
		return "", fmt.Errorf("the entry %q lies behind a loop of symlinks", p)
	}
	if p = path.Join(dir, path.Base(p)); len(p) > linux.PathMax {
		return "", errTooLarge
	}
	return p, nil
}

// open finds the regular file that p leads to.
func (fs *rootFS) open(p string) (opened, bool) {
	end, _ := fs.tree.Resolve(p)
	file, presence := fs.tree.Stat(end)
	if presence != image.Present || file.Type != image.Regular {
		return opened{}, false
	}
	return opened{end, file.Program, *cmp.Or(fs.clues[end], new(clues))}, true
}

// opened is a regular file of a rootFS.
type opened struct {
	path    string
	program image.Program
	clues
}
