package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
)

// layerTries is how often a download that breaks off is begun.
const layerTries = 3

// read returns all facts of a variant. With errTooLarge they are valid, but for the files.
func (v variant) read(ctx context.Context, progress io.Writer) (*image.Facts, error) {
	img, err := v.open()
	if err != nil {
		return nil, err
	}
	file, err := img.ConfigFile()
	if err != nil {
		return nil, err
	}
	facts := &image.Facts{Arch: v.arch, Config: newConfig(file.Config)}
	fs, err := unpack(ctx, img, v.arch, progress)
	if err != nil {
		return facts, err
	}
	facts.Files, facts.Accounts, facts.Tools = fs.tree, fs.accounts(), fs.tools(facts.Config.SearchPath())
	return facts, nil
}

func newConfig(c v1.Config) *image.Config {
	// An empty list and none must be alike, as they are once they were written.
	orNil := func(list []string) []string { return append([]string(nil), list...) }
	env := slices.DeleteFunc(slices.Clone(c.Env), func(variable string) bool { return !strings.Contains(variable, "=") })
	return &image.Config{
		Entrypoint: orNil(c.Entrypoint), Cmd: orNil(c.Cmd), Env: orNil(env), User: c.User, WorkingDir: c.WorkingDir,
		Volumes: slices.Sorted(maps.Keys(c.Volumes)),
	}
}

func unpack(ctx context.Context, img v1.Image, arch string, progress io.Writer) (*rootFS, error) {
	layers, err := img.Layers()
	if err != nil {
		return nil, err
	}
	fs, left := newRootFS(arch), budget{maxEntries, maxText}
	for i, layer := range layers {
		changes, err := scanWithRetries(ctx, layer, &left, progress)
		if err == nil {
			err = fs.apply(changes)
		}
		if errors.Is(err, errTooLarge) {
			return nil, err
		}
		if err != nil {
			return nil, fmt.Errorf("layer %d for %s: %w", i+1, arch, err)
		}
	}
	return fs, nil
}

// scanWithRetries starts a broken download again. Failed requests are retried by the transport.
func scanWithRetries(ctx context.Context, layer v1.Layer, left *budget, progress io.Writer) ([]change, error) {
	for try, before := 1, *left; ; try, *left = try+1, before {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		stream, err := layer.Uncompressed()
		if err != nil {
			return nil, err
		}
		changes, err := scanLayer(io.TeeReader(stream, progress), left)
		_ = stream.Close() // it was only read
		if err == nil || try == layerTries || !brokeOff(err) {
			return changes, err
		}
	}
}
