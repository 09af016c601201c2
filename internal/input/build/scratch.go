package build

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// maxUnpacked is Helm's own bound on a chart.
const maxUnpacked = 100 << 20

// Scratch is a temporary folder for what Helm needs as files, so that nothing is written into the user's tree.
type Scratch struct{ dir string }

// NewScratch returns a folder that only the user can read. The caller must Close it.
func NewScratch() (Scratch, error) {
	dir, err := os.MkdirTemp("", "podmend-")
	if err != nil {
		return Scratch{}, err
	}
	dir, err = realPath(dir)
	return Scratch{dir}, err
}

// Close removes the folder.
func (s Scratch) Close() { _ = os.RemoveAll(s.dir) }

// File returns the path of a new file that holds data.
func (s Scratch) File(data []byte) (string, error) {
	file, err := os.CreateTemp(s.dir, "*.yaml")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), cmp.Or(err, file.Close())
}

// Chart fetches and unpacks a remote chart. It returns the chart's folder, as a Root for all that the chart names.
func (s Scratch) Chart(ctx context.Context, from Charts, ref ChartRef) (Root, error) {
	archive, err := from.Fetch(ctx, ref)
	if err != nil {
		return Root{}, err
	}
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return Root{}, err
	}
	if err := unpack(archive, dir); err != nil {
		return Root{}, fmt.Errorf("the archive of %s: %w", ref, err)
	}
	// Helm packs a chart into a folder of its name, and `flux push artifact` does not.
	if entries, _ := os.ReadDir(dir); len(entries) == 1 && entries[0].IsDir() {
		dir = filepath.Join(dir, entries[0].Name())
	}
	if !Exists(filepath.Join(dir, ChartFile)) {
		return Root{}, fmt.Errorf("the archive of %s has no %s", ref, ChartFile)
	}
	return Root{dir}, nil
}

// unpack writes the regular files of an archive, and none outside dir.
func unpack(archive []byte, dir string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	rest := &io.LimitedReader{R: unzipped, N: maxUnpacked}
	for files := tar.NewReader(rest); ; {
		header, err := files.Next()
		if err == nil && header.Typeflag == tar.TypeReg {
			err = unpackFile(files, dir, header)
		}
		switch {
		case rest.N <= 0 || errors.Is(err, errTooLarge):
			return errTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

var errTooLarge = fmt.Errorf("it unpacks to more than %d MiB", maxUnpacked>>20)

func unpackFile(content io.Reader, dir string, header *tar.Header) error {
	if !filepath.IsLocal(header.Name) {
		return fmt.Errorf("%q leads out of the chart", header.Name)
	}
	// The holes of a sparse file take no room in the archive.
	if header.Size > maxUnpacked || header.PAXRecords["GNU.sparse.name"]+header.PAXRecords["GNU.sparse.size"] != "" {
		return errTooLarge
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(dir, header.Name), data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
