package manifest

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"
)

// ReadAll reads an input, and refuses one past [MaxInput] before it has cost
// more memory than that. [io.ReadAll] would take twice as much.
func ReadAll(name string, r io.Reader) (string, error) {
	const smallest, largest = 16 << 10, 4 << 20
	var chunks []string
	for total, size := 0, cmp.Or(sizeOf(r), smallest)+1; total <= MaxInput; size = min(smallest+total/2, largest) {
		var chunk strings.Builder
		chunk.Grow(size)
		_, err := io.CopyN(&chunk, r, int64(size))
		chunks, total = append(chunks, chunk.String()), total+chunk.Len()
		if errors.Is(err, io.EOF) && total <= MaxInput {
			return strings.Join(chunks, ""), nil
		} else if err != nil && total <= MaxInput {
			return "", err
		}
	}
	return "", &Error{File: name, Message: tooLarge}
}

// sizeOf lets a file be read as one chunk, which needs no joining. It is 0 for a pipe.
func sizeOf(r io.Reader) int {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return int(min(info.Size(), MaxInput))
		}
	}
	return 0
}
