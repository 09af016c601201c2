package source

import (
	"io"
	"os"
	"strings"

	"github.com/podmend/podmend/internal/lib/garbage"
	"github.com/podmend/podmend/internal/manifest"
)

// File is parsed text.
type File struct {
	Path, Text string
	*manifest.Stream
}

// ReadFile reads and parses a file.
func ReadFile(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	return Read(path, file)
}

// Read parses what r gives under a name. It stops reading once the input is known to be too large.
func Read(name string, r io.Reader) (File, error) {
	text, err := manifest.ReadAll(name, r)
	if err != nil {
		return File{}, err
	}
	garbage.NoteInput(len(text))
	return Parse(name, text)
}

// Parse parses text under a name.
func Parse(name, text string) (File, error) {
	stream, err := manifest.Parse(name, text)
	return File{name, text, stream}, err
}

// IsForeign reports whether a file that does not parse was never a manifest, like another tool's template.
func IsForeign(file File) bool {
	return file.Text != "" && !strings.Contains(file.Text, "apiVersion") && !strings.Contains(file.Text, "\x00")
}

// IsObject tells a Kubernetes object from any other document.
func IsObject(r *manifest.Resource) bool {
	return r.APIVersion != ""
}

// readDocuments returns what can be read of a path that may be anything, a folder or a URL included.
func readDocuments(path string) []*manifest.Resource {
	// The endless files of /proc claim to be empty.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > manifest.MaxInput {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	file, err := Parse(path, string(text))
	if err != nil {
		return nil
	}
	return file.Resources()
}
