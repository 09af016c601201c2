// Package registrytest builds small container images for tests.
package registrytest

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// Entry is a member of a layer.
type Entry struct {
	tar.Header
	Data string
}

// Dir is a directory.
func Dir(path string, mode int64) Entry {
	return Entry{Header: tar.Header{Typeflag: tar.TypeDir, Name: path, Mode: mode}}
}

// File is a regular file.
func File(path string, mode int64, data string) Entry {
	return Entry{tar.Header{Typeflag: tar.TypeReg, Name: path, Mode: mode, Size: int64(len(data))}, data}
}

// Symlink is a symbolic link.
func Symlink(path, target string) Entry {
	return Entry{Header: tar.Header{Typeflag: tar.TypeSymlink, Name: path, Linkname: target}}
}

// HardLink is a second name for an earlier entry.
func HardLink(path, original string) Entry {
	return Entry{Header: tar.Header{Typeflag: tar.TypeLink, Name: path, Linkname: original}}
}

// ELF returns the headers of a 64-bit program, which is static when loader is "". It cannot run.
func ELF(machine elf.Machine, loader string) string {
	var file struct {
		Header  elf.Header64
		Segment elf.Prog64
	}
	file.Header = elf.Header64{Machine: uint16(machine), Phoff: uint64(binary.Size(file.Header)), Phentsize: uint16(binary.Size(file.Segment)), Phnum: 1}
	copy(file.Header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	if loader != "" {
		file.Segment = elf.Prog64{Type: uint32(elf.PT_INTERP), Off: uint64(binary.Size(file)), Filesz: uint64(len(loader) + 1)}
	}
	headers, _ := binary.Append(nil, binary.LittleEndian, file) // fails only for types without a fixed size
	return string(headers) + loader + "\x00"
}

// Tar returns an archive of the entries.
func Tar(tb testing.TB, entries ...Entry) []byte {
	tb.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, e := range entries {
		must(tb, w.WriteHeader(&e.Header))
		_, err := io.WriteString(w, e.Data)
		must(tb, err)
	}
	must(tb, w.Close())
	return archive.Bytes()
}

// Layer compresses an archive, with gzip unless an option says otherwise.
func Layer(tb testing.TB, archive []byte, options ...tarball.LayerOption) v1.Layer {
	tb.Helper()
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil }, options...)
	must(tb, err)
	return layer
}

// Image returns an image for a platform, such as linux/amd64.
func Image(tb testing.TB, platform string, config v1.Config, layers ...v1.Layer) v1.Image {
	tb.Helper()
	p, err := v1.ParsePlatform(platform)
	must(tb, err)
	img, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: p.OS, Architecture: p.Architecture, Variant: p.Variant, Config: config, RootFS: v1.RootFS{Type: "layers"}})
	must(tb, err)
	img, err = mutate.AppendLayers(img, layers...)
	must(tb, err)
	return img
}

// Simple returns an amd64 image of one layer, with an empty configuration.
func Simple(tb testing.TB, entries ...Entry) v1.Image {
	tb.Helper()
	return Image(tb, "linux/amd64", v1.Config{}, Layer(tb, Tar(tb, entries...)))
}

// Index returns an index that lists each image under its platform.
func Index(tb testing.TB, images ...v1.Image) v1.ImageIndex {
	tb.Helper()
	var index v1.ImageIndex = empty.Index
	for _, img := range images {
		config, err := img.ConfigFile()
		must(tb, err)
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: img, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return index
}

// Push uploads an image or an index to a registry that the test runs.
func Push(tb testing.TB, target string, content remote.Taggable, options ...remote.Option) {
	tb.Helper()
	ref, err := name.ParseReference(target)
	must(tb, err)
	must(tb, remote.Push(ref, content, options...))
}

// Layout writes images, by their names, into a new OCI layout, and returns its folder.
func Layout(tb testing.TB, images map[string]v1.Image) string {
	tb.Helper()
	dir, err := layout.Write(tb.TempDir(), empty.Index)
	must(tb, err)
	for ref, img := range images {
		must(tb, dir.AppendImage(img, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": ref})))
	}
	return string(dir)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
