package registry

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"unique"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

// The limits on one image. Past any of them its files are unknown.
const (
	maxEntries = 400_000
	maxText    = 48 << 20 // of names, link targets and account files
)

var errTooLarge = fmt.Errorf("it has more than %d entries, %d MiB of names, or a path of over %d bytes", maxEntries, maxText>>20, linux.PathMax)

// budget is what is left of an image's limits.
type budget struct{ entries, text int }

func (b *budget) spend(c change) error {
	file := c.file.Value()
	b.entries--
	b.text -= len(c.path) + len(c.hardLink) + len(file.Target) + len(file.Program.Loader) + len(file.Program.Interpreter)
	if c.clues != nil {
		b.text -= len(c.clues.text)
	}
	if b.entries < 0 || b.text < 0 || max(len(c.path), len(c.hardLink), len(file.Target)) > linux.PathMax {
		return errTooLarge
	}
	return nil
}

// change is one entry of a layer, without its content.
type change struct {
	path     string
	hardLink string // the path that a hard link shares its file with
	file     unique.Handle[image.File]
	clues    *clues
}

// scanLayer streams a tar archive. No file is held whole.
func scanLayer(r io.Reader, left *budget) ([]change, error) {
	var changes []change
	var sniffer sniffer
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		// Nothing is extracted, and rooted keeps every name inside the image.
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, err
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		c, err := newChange(header, archive, &sniffer)
		if err != nil {
			return nil, err
		}
		if err := left.spend(c); err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	markBusyBox(changes)
	// A blob's digest is verified at its end.
	_, err := io.Copy(io.Discard, r)
	return changes, err
}

// rooted reads a name as runtimes do: .. stops at the root.
func rooted(name string) string { return path.Clean("/" + name) }

func newChange(header *tar.Header, content io.Reader, s *sniffer) (c change, err error) {
	c.path = rooted(header.Name)
	file := image.File{Mode: uint32(header.Mode & 0o7777), UID: int64(header.Uid), GID: int64(header.Gid)}
	switch header.Typeflag {
	case tar.TypeDir:
		file.Type = image.Directory
	case tar.TypeSymlink:
		if header.Linkname == "" {
			return c, fmt.Errorf("the symlink %q has no target", header.Name)
		}
		// Linux ignores the mode of a link.
		file.Type, file.Mode, file.Target = image.Symlink, 0o777, header.Linkname
	case tar.TypeLink:
		c.hardLink = rooted(header.Linkname)
	case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		file.Type = image.Special
	default:
		file.Program, c.clues, err = s.sniff(c.path, header.Size, content)
	}
	c.file = unique.Make(file)
	return c, err
}

// markBusyBox knows BusyBox by its name, which may be that of any hard link to it.
func markBusyBox(changes []change) {
	originals := map[string]bool{}
	for _, c := range changes {
		if path.Base(c.path) == "busybox" {
			originals[cmp.Or(c.hardLink, c.path)] = true
		}
	}
	for i, c := range changes {
		if file := c.file.Value(); originals[c.path] && file.Program.ELF {
			file.Program.BusyBox = true
			changes[i].file = unique.Make(file)
		}
	}
}
