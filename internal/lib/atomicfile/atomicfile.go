// Package atomicfile replaces files so that a full disk or a kill leaves each
// of them either as it was or complete.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is the new content of a path.
type File struct {
	Path string
	Data []byte
}

// Write replaces or creates one file, as WriteAll does.
func Write(path string, data []byte) error {
	return WriteAll(File{path, data})
}

// WriteAll replaces or creates files, in order. None changes until the content
// of all is on disk. A file keeps its mode and, where the user may set it, its
// owner; a symlink stays, and the file that it names is replaced.
func WriteAll(files ...File) error {
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			_ = os.Remove(d.temporary) // gone already if it was renamed
		}
	}()
	for _, file := range files {
		d, err := stage(file)
		if err != nil {
			return failure(file.Path, err)
		}
		drafts = append(drafts, d)
	}
	for i, d := range drafts {
		if err := os.Rename(d.temporary, d.target); err != nil {
			return failure(files[i].Path, err)
		}
	}
	return nil
}

// draft is complete content that waits beside its target.
type draft struct{ temporary, target string }

func stage(file File) (draft, error) {
	target, old, err := resolve(file.Path)
	if err != nil {
		return draft{}, err
	}
	mode := fs.FileMode(0o666) // less the umask
	if old != nil {
		mode = old.Mode().Perm()
	}
	// The name is hidden and no manifest's, so that no tool reads what a kill leaves.
	temporary := filepath.Join(filepath.Dir(target), ".podmend-"+rand.Text()+".tmp")
	out, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return draft{}, err
	}
	if err := errors.Join(fill(out, file.Data, old), out.Close()); err != nil {
		_ = os.Remove(temporary)
		return draft{}, err
	}
	return draft{temporary, target}, nil
}

func fill(out *os.File, data []byte, old fs.FileInfo) error {
	if _, err := out.Write(data); err != nil {
		return err
	}
	if old != nil {
		keepOwner(out, old)
		if err := out.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	return out.Sync()
}

// resolve follows symlinks to the file that holds path's content. The
// information is nil when that file does not exist yet.
func resolve(path string) (string, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return resolveAbsent(path)
	case err != nil:
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, errors.New("not a regular file")
	}
	target, err := filepath.EvalSymlinks(path)
	return target, info, err
}

// resolveAbsent handles a path that is not there, or is a dangling symlink.
func resolveAbsent(path string) (string, fs.FileInfo, error) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", nil, err
	}
	switch link, _ := os.Readlink(path); {
	case link == "":
		return filepath.Join(dir, filepath.Base(path)), nil, nil
	case filepath.IsAbs(link):
		return resolve(link)
	default:
		return resolve(filepath.Join(dir, link))
	}
}

// failure names the user's path, not the temporary one.
func failure(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
