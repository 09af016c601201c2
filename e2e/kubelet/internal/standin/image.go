// Package standin builds container images out of this machine's programs, and
// plays the registries and download sites that pods reach for.
package standin

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"path"
	"runtime"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Image describes a stand-in image.
type Image struct {
	Name       string
	Base       Base
	User       string
	WorkingDir string
	Entrypoint []string
	Cmd        []string
	Env        []string // added to the usual PATH
	Volumes    []string
	Files      []File // parents are made as needed, and belong to root
	Builds     Builds
}

// Builds tells for which architectures an [Image] exists.
type Builds int

// An index lets the runtime choose a build. Without one it takes what it gets.
const (
	NativeBuild Builds = iota
	ForeignBuild
	IndexOfBoth
	IndexOfForeign
)

// ForeignArch is the architecture of a [Foreign] program.
func ForeignArch() string {
	if runtime.GOARCH == "arm64" {
		return "amd64"
	}
	return "arm64"
}

// File is an entry of an image or an archive.
type File struct {
	Path  string
	Kind  Kind
	Mode  int64
	Owner int    // both user and group
	Text  string // the content, or a link's target
}

// Kind tells what a [File] is.
type Kind int

// The kinds of [File].
const (
	Regular Kind = iota
	Directory
	Symlink
	HardLink
	// Static is the stand-in program of the folder beside this package.
	Static
	// Dynamic is this machine's basename: it needs glibc, and an argument.
	Dynamic
	// Foreign is [Static], marked as built for another architecture.
	Foreign
)

// Text returns a file that everyone can read.
func Text(name, text string) File { return File{Path: name, Mode: 0o644, Text: text} }

// Script returns a text file that everyone can run.
func Script(name, text string) File { return File{Path: name, Mode: 0o755, Text: text} }

// Program returns a [Static], [Dynamic] or [Foreign] executable.
func Program(name string, kind Kind) File { return File{Path: name, Kind: kind, Mode: 0o755} }

// Dir returns a folder that only its owner can write.
func Dir(name string, owner int) File {
	return File{Path: name, Kind: Directory, Mode: 0o755, Owner: owner}
}

// Link returns a symbolic link.
func Link(name, target string) File {
	return File{Path: name, Kind: Symlink, Mode: 0o777, Text: target}
}

// DefaultPath is the PATH of an image that sets none of its own.
const DefaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// index returns the image's builds for the architectures.
func (p *parts) index(spec Image, architectures ...string) (v1.ImageIndex, error) {
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, arch := range architectures {
		image, err := p.image(spec, arch)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
	}
	return index, nil
}

// image returns one build. Its base is this machine's whatever the architecture.
func (p *parts) image(spec Image, arch string) (v1.Image, error) {
	files := slices.Clone(spec.Files)
	for i := range files {
		if files[i].Kind == Static && arch != runtime.GOARCH {
			files[i].Kind = Foreign
		}
	}
	top, err := p.layer(files)
	if err != nil {
		return nil, err
	}
	volumes := map[string]struct{}{}
	for _, dir := range spec.Volumes {
		volumes[dir] = struct{}{}
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       spec.User,
			WorkingDir: spec.WorkingDir,
			Entrypoint: spec.Entrypoint,
			Cmd:        spec.Cmd,
			Volumes:    volumes,
			Env:        append([]string{"PATH=" + DefaultPath}, spec.Env...),
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, p.bases[spec.Base], top)
}

func (p *parts) layer(files []File) (v1.Layer, error) {
	archive, err := p.tar(files)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil }
	// Every pod's lock reads the layers again, and inflating would be most of that.
	return tarball.LayerFromOpener(open, tarball.WithCompressionLevel(gzip.NoCompression), tarball.WithCompressedCaching)
}

func (p *parts) tar(files []File) ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, file := range withParents(files) {
		header := tar.Header{Name: path.Clean("/" + file.Path)[1:], Mode: file.Mode, Uid: file.Owner, Gid: file.Owner}
		var content string
		switch file.Kind {
		case Directory:
			header.Typeflag, header.Name = tar.TypeDir, header.Name+"/"
		case Symlink:
			header.Typeflag, header.Linkname = tar.TypeSymlink, file.Text
		case HardLink:
			header.Typeflag, header.Linkname = tar.TypeLink, file.Text
		case Regular:
			content = file.Text
		case Static, Dynamic, Foreign:
			content = p.programs[file.Kind]
		}
		header.Size = int64(len(content))
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := io.WriteString(w, content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}

// withParents puts each file's folders before it, and keeps the first entry of a path.
func withParents(files []File) []File {
	var all []File
	seen := map[string]bool{"/": true, ".": true}
	var add func(File)
	add = func(file File) {
		if !seen[file.Path] {
			seen[file.Path] = true
			add(Dir(path.Dir(file.Path), 0))
			all = append(all, file)
		}
	}
	for _, file := range files {
		add(file)
	}
	return all
}
