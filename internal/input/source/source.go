// Package source finds the apps under the paths that a user names, loads them,
// and leads from what was built back to the files that people edit.
package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/manifest"
)

// Target is an app that was found and is not loaded yet.
type Target struct {
	Kind build.Kind
	Dir  string

	files []string // of a plain folder
	named bool
	disk  *Disk // on which it was discovered, or nil
}

func (t Target) onDisk() *Disk { return cmp.Or(t.disk, new(Disk)) }

// Plain returns the target that is made of files in dir.
func Plain(dir string, files []string) Target {
	return Target{Kind: build.KindPlain, Dir: dir, files: files}
}

// Named returns the target in dir as one that the user named: whatever keeps it from being built is an error.
func Named(kind build.Kind, dir string) Target {
	return Target{Kind: kind, Dir: dir, named: true}
}

// App is a set of resources that are judged together.
type App struct {
	Target
	// Files are those of a plain folder, or the one text that a build printed.
	Files   []File
	Skipped []Skipped
	// Secrets are the values that a build copied out of Secrets, which must not be shown.
	Secrets redact.Secrets
	// Reads has the real paths of the files that went into the app. A chart's folder stands for all in it.
	Reads []string
	// Options are those that it was built with.
	Options build.Options
}

// Skipped is a file or folder that is not judged.
type Skipped struct {
	Path, Reason string
	// Cure is set for one that holds manifests, and could not be opened. It is a whole sentence.
	Cure string
	// Err is set if that is the input's fault.
	Err error
}

// Explanation gives the reason, and the cure if there is one.
func (s Skipped) Explanation() string {
	if s.Cure == "" {
		return s.Reason
	}
	return s.Reason + ". " + strings.TrimSuffix(s.Cure, ".")
}

// Broken returns the Skipped for a file that does not parse, or a folder that does not build.
func Broken(path string, err error) Skipped {
	return Skipped{path, strings.Join(strings.Fields(err.Error()), " "), "Mend it, or leave it out with `exclude`.", err}
}

// RealDir returns the real path of the target's folder.
func (t Target) RealDir() string { return t.onDisk().RealPath(t.Dir) }

// IsNamed reports whether the user named the target or its files, rather than a tree that holds it.
func (t Target) IsNamed() bool { return t.named }

// Load reads or builds the app. A file of a plain folder that does not parse is among its Skipped.
func (t Target) Load(ctx context.Context, o build.Options) (*App, error) {
	var out build.Output
	var err error
	switch t.Kind {
	case build.KindKustomization:
		out, err = build.Kustomization(ctx, t.Dir, o)
	case build.KindChart:
		out.Reads = t.onDisk().realPaths(append([]string{t.Dir}, o.Values...))
		noting := o
		noting.OnRead = func(path string) { out.Reads = append(out.Reads, path) }
		out.Text, err = build.Chart(ctx, t.Dir, noting)
	default:
		return t.read(), nil
	}
	if reason, cure := needs(err); reason != "" && !t.named {
		return &App{Target: t, Skipped: []Skipped{{Path: t.Dir, Reason: reason, Cure: cure}}}, nil
	}
	if err != nil {
		return nil, err
	}
	file, err := Parse("the build of "+t.Dir, string(out.Text))
	return &App{Target: t, Files: []File{file}, Secrets: out.Secrets, Reads: out.Reads, Options: o}, err
}

// needs tells what a sound app lacks to be built here, or is "". Such an app must not keep a whole tree from being judged.
func needs(buildError error) (reason, cure string) {
	switch {
	case errors.Is(buildError, build.ErrNeedsPlugins):
		return "it needs kustomize plugins", "Pipe `kustomize build` into podmend."
	case errors.Is(buildError, build.ErrNeedsDependencies):
		return "it lacks its dependencies", "Run `helm dependency build` there."
	default:
		return "", ""
	}
}

func (t Target) read() *App {
	app := &App{Target: t, Reads: t.onDisk().realPaths(t.files)}
	for _, path := range t.files {
		file, err := ReadFile(path)
		switch {
		case err == nil && slices.ContainsFunc(file.Resources(), IsObject):
			app.Files = append(app.Files, file)
		case err == nil, !t.named && IsForeign(file):
			app.Skipped = append(app.Skipped, Skipped{Path: path, Reason: "it has no apiVersion"})
		default:
			app.Skipped = append(app.Skipped, Broken(path, err))
		}
	}
	return app
}

// Streams returns the parsed text of each file.
func (a *App) Streams() []*manifest.Stream {
	streams := make([]*manifest.Stream, len(a.Files))
	for i, file := range a.Files {
		streams[i] = file.Stream
	}
	return streams
}

// Resources returns the resources of all files, in order.
func (a *App) Resources() []*manifest.Resource {
	var resources []*manifest.Resource
	for _, file := range a.Files {
		resources = append(resources, file.Resources()...)
	}
	return resources
}
