package build

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
)

// krustyMu serialises builds, since kustomize keeps its OpenAPI schema in a global.
var krustyMu sync.Mutex

// Kustomization builds dir in process, as `kustomize build` would, and changes no file.
// Remote bases are cloned with the git on PATH.
//
// Where a kustomization runs podmend as a transformer, that step is left out. Its PodMend, the outermost
// if there are several, ends the output instead, after each ImageLock and ClusterSnapshot that the build read.
func Kustomization(dir string, o Options) (out []byte, err error) {
	top, err := o.Root.Resolve(dir)
	if err != nil {
		return nil, err
	}
	krustyMu.Lock()
	defer krustyMu.Unlock()
	defer func() {
		// kustomize panics on some malformed patches.
		if cause := recover(); cause != nil {
			out, err = nil, fmt.Errorf("kustomize failed on %s: %v", dir, cause)
		}
	}()

	files, err := newView(o)
	if err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // the command's default
	resources, err := krusty.MakeKustomizer(options).Run(files, top)
	if err != nil || files.refused != nil {
		return nil, buildError(dir, err, files.refused)
	}
	if out, err = resources.AsYaml(); err != nil {
		return nil, buildError(dir, err, nil)
	}
	return files.own.appendTo(out)
}

// ErrNeedsPlugins marks a kustomization that only the kustomize command can build.
var ErrNeedsPlugins = errors.New("podmend runs no plugins by itself")

// buildError gives the cause of a failed build. kustomize flattens its errors to text, which is all there is to go by.
func buildError(dir string, err, refused error) error {
	var flags string
	switch {
	case refused != nil:
		return fmt.Errorf("building %s: %w", dir, refused)
	case strings.Contains(err.Error(), "external plugins disabled"):
		flags = "--enable-alpha-plugins --enable-exec"
	case strings.Contains(err.Error(), "must specify --enable-helm"):
		flags = "--enable-helm"
	default:
		return fmt.Errorf("building %s: %w", dir, err)
	}
	command := "podmend render " + dir + " -- kustomize build " + flags + " ."
	return fmt.Errorf("building %s: %w\n%w; let kustomize build it:\n  %s", dir, err, ErrNeedsPlugins, command)
}
