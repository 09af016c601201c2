package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/manifest"
)

// Output is what a build printed.
type Output struct {
	Text []byte
	// Secrets are the values that the build copied out of Secrets, into fields that would be shown.
	Secrets redact.Secrets
	// Reads has the real path of each file that was read.
	Reads []string
}

// Kustomization builds dir in process, as `kustomize build` would, and changes no file.
// Remote bases are cloned with the git on PATH.
//
// Where a kustomization runs podmend as a transformer, that step is left out. Its PodMend, the outermost
// if there are several, ends the output instead, after each ImageLock and ClusterSnapshot that the build read.
func Kustomization(ctx context.Context, dir string, o Options) (Output, error) {
	top, err := o.Root.Resolve(dir)
	if err != nil {
		return Output{}, err
	}
	if o.Overlay, err = byRealPath(o.Overlay); err != nil {
		return Output{}, err
	}
	var files *view
	text, err := kustomize(func() filesys.FileSystem { files = newView(ctx, o); return files }, top, o.AnyFile)
	out := Output{Reads: append(slices.Sorted(maps.Keys(files.filesRead)), files.charts.reads...)}
	if files.refused != nil {
		return out, fmt.Errorf("building %s: %w", dir, files.refused)
	}
	if err != nil {
		err = buildError(dir, files.filesRead.allSecrets().Hide(unknownAnchor().ReplaceAllString(err.Error(), "unknown anchor")))
		if files.charts.used && !errors.Is(err, ErrNeedsPlugins) {
			err = Unavailable(err, inflationCure)
		}
		return out, err
	}
	out.Secrets = files.filesRead.copiedSecrets()
	out.Text, err = files.own.appendTo(text)
	return out, err
}

// unknownAnchor matches the words with which the YAML library quotes a value that starts with an asterisk, as a password may.
var unknownAnchor = memo.Regexp(`unknown anchor '.*?'`)

// PostRender applies a kustomization's patches and images to what Helm printed. It sees no file.
func PostRender(text []byte, k types.Kustomization) ([]byte, error) {
	const name = "/rendered.yaml"
	k.Resources = []string{name[1:]}
	kustomization, err := yaml.Marshal(k)
	for _, inline := range inlineYAML(&k) {
		err = cmp.Or(err, manifest.CheckAliases("a patch", inline))
	}
	files := filesys.MakeFsInMemory()
	err = cmp.Or(err, manifest.CheckAliases("Helm's output", string(text)), files.WriteFile(name, text), files.WriteFile("/kustomization.yaml", kustomization))
	if err != nil {
		return nil, err
	}
	out, err := kustomize(func() filesys.FileSystem { return files }, "/", false)
	if err != nil {
		return nil, errors.New(filesRead{name: string(text)}.allSecrets().Hide(err.Error()))
	}
	return out, nil
}

// outerBases matches what kustomize says of each kustomization on the way to the one that fails, and names that one.
var outerBases = memo.Regexp(`(?s)^.*(?:recursed accumulation of|couldn't make target for) path '(.*?)': `)

// ErrNeedsPlugins marks a kustomization that only the kustomize command can build.
var ErrNeedsPlugins = errors.New("podmend runs no plugins by itself")

// buildError gives the cause of a failed build. kustomize flattens its errors to text, which is all there is to go by.
func buildError(dir, cause string) error {
	var flags string
	switch {
	case strings.Contains(cause, "external plugins disabled"):
		flags = "--enable-alpha-plugins --enable-exec"
	case strings.Contains(cause, "must specify --enable-helm"):
		flags = "--enable-helm"
	default:
		return fmt.Errorf("building %s: %s", dir, outerBases().ReplaceAllString(cause, "in $1: "))
	}
	command := "podmend render " + dir + " -- kustomize build " + flags + " ."
	return fmt.Errorf("building %s: %s\n%w; let kustomize build it:\n  %s", dir, cause, ErrNeedsPlugins, command)
}
