// Package atomicfile replaces files so that a full disk or a kill leaves each
// of them either as it was or complete.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Change takes a file from one content to another. Nil content stands for no file.
type Change struct {
	Path          string
	Before, After []byte
}

// Write replaces or creates a file, whatever it holds. The file keeps its mode and, where the
// user may set it, its owner; a symlink stays, and the file that it names is replaced.
func Write(path string, data []byte) error {
	d, err := stage(path, data)
	if err == nil {
		defer d.discard()
		err = d.commit()
	}
	return failure(path, err)
}

// Apply makes changes in order, each as Write does. No file changes until the new
// content of all is on disk, and none at all if one no longer holds what it held before.
func Apply(changes []Change) error {
	drafts := make([]draft, len(changes))
	for i, c := range changes {
		drafts[i].target = c.Path
		if c.After != nil {
			var err error
			if drafts[i], err = stage(c.Path, c.After); err != nil {
				return failure(c.Path, err)
			}
			defer drafts[i].discard()
		}
	}
	for _, c := range changes {
		if err := c.checkBefore(); err != nil {
			return failure(c.Path, err)
		}
	}
	for i, d := range drafts {
		if err := d.commit(); err != nil {
			return failure(changes[i].Path, err)
		}
	}
	return nil
}

// Undo takes back changes that were applied.
func Undo(changes []Change) error {
	var reversed []Change
	for _, c := range slices.Backward(changes) {
		reversed = append(reversed, Change{c.Path, c.After, c.Before})
	}
	return Apply(reversed)
}

func (c Change) checkBefore() error {
	now, err := os.ReadFile(c.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if exists := err == nil; exists != (c.Before != nil) || !bytes.Equal(now, c.Before) {
		return errors.New("it has changed since it was read, so nothing was written; run the command again")
	}
	return nil
}

// draft is complete content that waits beside its target. With no temporary file, the target is to be removed.
type draft struct{ temporary, target string }

func (d draft) commit() error {
	if d.temporary == "" {
		return os.Remove(d.target)
	}
	return os.Rename(d.temporary, d.target)
}

func (d draft) discard() {
	_ = os.Remove(d.temporary) // It is gone already if it was committed.
}

func stage(path string, data []byte) (draft, error) {
	target, old, err := resolve(path)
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
	if err := errors.Join(fill(out, data, old), out.Close()); err != nil {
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

// failure names the user's path, not the temporary one. It passes on nil.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
