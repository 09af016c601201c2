// Package filehead reads the start of many files, so that only the few that a run needs are read whole.
package filehead

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// limit is the size of the longest head, with its end.
const limit = 2048

// File is a file of which the head has been read.
type File struct {
	Name, Head string
}

// Glob returns the files that match a pattern, in order. A head is the text before the first end.
func Glob(files fs.FS, pattern, end string) ([]File, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, err
	}
	found, buffer := make([]File, len(names)), make([]byte, limit)
	for i, name := range names {
		start, err := readStart(files, name, buffer)
		if err != nil {
			return nil, err
		}
		head, _, ended := bytes.Cut(start, []byte(end))
		if !ended && len(start) == limit {
			return nil, fmt.Errorf("%s has no %q in its first %d bytes", name, end, limit)
		}
		found[i] = File{name, string(head)}
	}
	return found, nil
}

func readStart(files fs.FS, name string, buffer []byte) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	n, err := io.ReadFull(file, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return buffer[:n], err
}
