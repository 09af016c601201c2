package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
)

var errNotLinux = errors.New("its content is unknown: it is not an image for Linux")

// read returns all that is known of a found image. omitted says why that is less than it could be.
func (s *Source) read(ctx context.Context, want Want, f found) (entry image.Entry, omitted, err error) {
	defer s.reads.take()()
	builds, err := s.builds(ctx, f.at, f.Manifest)
	if err != nil {
		return entry, nil, explain(err)
	}
	entry = f.entry(want)
	entry.Builds, entry.Index = platforms(builds), f.Manifest.MediaType.IsIndex()
	for _, b := range usable(builds, want.Arch) {
		facts, err := s.readBuild(ctx, f.at, b)
		if errors.Is(err, errTooLarge) {
			omitted = fmt.Errorf("its files are unknown: %w", err)
		} else if err != nil {
			return image.Entry{}, nil, explain(err)
		}
		entry.Platforms = append(entry.Platforms, facts)
	}
	// An image without an index is pulled to any node, and a cross-build often bears its builder's architecture.
	if !entry.Index && len(entry.Platforms) == 1 {
		if arch := foreignArch(entry.Platforms[0]); arch != "" {
			entry.Builds = append(entry.Builds, "linux/"+arch)
		}
	}
	if len(entry.Platforms) == 0 {
		omitted = errNotLinux
	}
	return entry, omitted, nil
}

// foreignArch returns the architecture of the image's command, or else of its shell, if that is not the image's own.
func foreignArch(facts *image.Facts) string {
	if facts.Files == nil {
		return ""
	}
	for _, candidate := range append(facts.Config.CommandPaths(), "/bin/sh") {
		end, _ := facts.Files.Resolve(candidate)
		if file, _ := facts.Stat(end); file.Program.ELF {
			return file.Program.Arch
		}
	}
	return ""
}

// readBuild returns all facts of a build. With errTooLarge they are valid, but for the files.
func (s *Source) readBuild(ctx context.Context, at image.Ref, b build) (*image.Facts, error) {
	if err := s.open(ctx, at, &b); err != nil {
		return nil, err
	}
	facts := &image.Facts{Arch: b.arch, Config: newConfig(b.content.config.Config), Detailed: true}
	fs := newRootFS(b.arch)
	key := stackKey{arch: b.arch}
	for i, layer := range b.content.layers {
		key.layer = layer.Digest
		key.below = s.stacks.Get(key, func() *stack { return new(stack) })
		var err error
		switch fs, err = key.below.unpack(fs, func() (*listing, error) { return s.listing(ctx, at, layer.Digest) }); {
		case errors.Is(err, errTooLarge):
			return facts, err
		case err != nil:
			return nil, fmt.Errorf("layer %d for %s: %w", i+1, b.arch, err)
		}
	}
	// The fork is this image's alone, so that a lock can watch what is asked of it.
	facts.Files, facts.Tools = fs.tree.Fork(), fs.tools(facts.Config.SearchPath())
	files := fs.accountFiles()
	facts.Accounts = s.accounts.Get(files, files.parse)
	return facts, nil
}

func newConfig(c v1.Config) *image.Config {
	// An empty list and none must be alike, as they are once they were written.
	orNil := func(list []string) []string { return append([]string(nil), list...) }
	env := slices.DeleteFunc(slices.Clone(c.Env), func(variable string) bool { return !strings.Contains(variable, "=") })
	return &image.Config{
		Entrypoint: orNil(c.Entrypoint), Cmd: orNil(c.Cmd), Env: orNil(env), User: c.User, WorkingDir: c.WorkingDir,
		Volumes: slices.Sorted(maps.Keys(c.Volumes)), Ports: exposedPorts(c),
	}
}

func exposedPorts(c v1.Config) []image.Port {
	var ports []image.Port
	for text := range c.ExposedPorts {
		if port := new(image.Port); port.UnmarshalText([]byte(text)) == nil {
			ports = append(ports, *port)
		}
	}
	slices.SortFunc(ports, func(a, b image.Port) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Protocol, b.Protocol))
	})
	return slices.Compact(ports)
}
