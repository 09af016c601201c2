package registry

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

// The limits on one image. Past any of them its files are unknown.
const (
	maxEntries = 400_000
	maxText    = 48 << 20 // of names, link targets and account files
)

var errTooLarge = fmt.Errorf("it has more than %d entries, %d MiB of names, or a path of over %d bytes", maxEntries, maxText>>20, linux.PathMax)

// size is what counts against the limits.
type size struct{ Entries, Text int }

func (s size) plus(more size) size { return size{s.Entries + more.Entries, s.Text + more.Text} }

func (s size) tooLarge() bool { return s.Entries > maxEntries || s.Text > maxText }

// listing is all that is kept of a layer. The cache holds it, so see listingFormat before a change.
type listing struct {
	Changes []change
	Files   []image.File // each description once
	Size    size
	// TooLarge says that the layer is past a limit. It then has nothing else.
	TooLarge bool
}

// change is one entry of a layer.
type change struct {
	Path     string
	HardLink string // the path that a hard link shares its file with
	File     int    // in the listing's Files
	Clues    *clues
	Script   string
}

// scanner makes the listing of a layer.
type scanner struct {
	listing
	sniffer
	files map[image.File]int
}

// scanLayer streams a tar archive. No large file is held whole.
func scanLayer(r io.Reader) (*listing, error) {
	s := scanner{files: map[image.File]int{}}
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
		if err := s.add(header, archive); errors.Is(err, errTooLarge) {
			return &listing{TooLarge: true}, nil
		} else if err != nil {
			return nil, err
		}
	}
	s.markBusyBox()
	// A blob's digest is verified at its end.
	_, err := io.Copy(io.Discard, r)
	return new(s.listing), err
}

// rooted reads a name as runtimes do: .. stops at the root.
func rooted(name string) string { return path.Clean("/" + name) }

func (s *scanner) add(header *tar.Header, content io.Reader) error {
	c := change{Path: rooted(header.Name)}
	file := image.File{Mode: uint32(header.Mode & 0o7777), UID: int64(header.Uid), GID: int64(header.Gid)}
	switch header.Typeflag {
	case tar.TypeDir:
		file.Type = image.Directory
	case tar.TypeSymlink:
		if header.Linkname == "" {
			return fmt.Errorf("the symlink %q has no target", header.Name)
		}
		// Linux ignores the mode of a link.
		file.Type, file.Mode, file.Target = image.Symlink, 0o777, header.Linkname
	case tar.TypeLink:
		c.HardLink = rooted(header.Linkname)
	case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		file.Type = image.Special
	default:
		var err error
		if file.Program, c.Clues, err = s.sniff(c.Path, header.Size, content); err != nil {
			return err
		}
		if c.Script, err = s.script(c.Path, file, header.Size, content); err != nil {
			return err
		}
		file.Program.Capabilities = fileCapabilities(header)
	}
	c.File = s.intern(file)
	s.Changes = append(s.Changes, c)

	text := len(c.Path) + len(c.HardLink) + len(file.Target) + len(file.Program.Loader) + len(file.Program.Interpreter)
	if c.Clues != nil {
		text += len(c.Clues.Text)
	}
	if s.Size = s.Size.plus(size{1, text}); s.Size.tooLarge() || max(len(c.Path), len(c.HardLink), len(file.Target)) > linux.PathMax {
		return errTooLarge
	}
	return nil
}

func (s *scanner) intern(file image.File) int {
	i, ok := s.files[file]
	if !ok {
		i = len(s.Files)
		s.Files, s.files[file] = append(s.Files, file), i
	}
	return i
}

// markBusyBox knows BusyBox by its name, which may be that of any hard link to it.
func (s *scanner) markBusyBox() {
	originals := map[string]bool{}
	for _, c := range s.Changes {
		if path.Base(c.Path) == "busybox" {
			originals[cmp.Or(c.HardLink, c.Path)] = true
		}
	}
	for i, c := range s.Changes {
		if file := s.Files[c.File]; originals[c.Path] && file.Program.ELF {
			file.Program.BusyBox = true
			s.Changes[i].File = s.intern(file)
		}
	}
}
