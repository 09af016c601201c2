// Package deployed builds folders and charts as a deployment tool would, and keeps the way
// from each result back to the lines that people wrote. It knows no particular tool.
package deployed

import (
	"cmp"
	"context"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// App is what one object deploys, or what a folder holds by itself.
type App struct {
	*source.App
	// By is the object that deploys the app. It is zero for a folder by itself.
	By Object
	// Namespace is where the objects without one go.
	Namespace string
	// Gaps tell what of the app could not be rendered, which may be all of it.
	Gaps []*build.UnavailableError
	// Substituted is set when variables were filled into the text of the app's files.
	Substituted bool
	// After returns the app as it would be if files, by real path, had other texts.
	After func(ctx context.Context, overlay map[string][]byte) *App

	renderings map[*manifest.Resource]*rendering
	replaced   map[*manifest.Resource]bool // by the object of that name in a later part
}

// rendering is what is known of how some resources were made.
type rendering struct {
	locate locator
	// inSource moves an edit to the file that holds its place. It is nil if no file does.
	inSource func(manifest.Edit) (manifest.Edit, bool)
	// stands reports whether a value is beyond the reach of unknown values. It is nil if there are none.
	stands func(manifest.Span) bool
}

// locator returns the place in the files that a span comes from.
type locator func(manifest.Span) manifest.Position

func newApp(loaded *source.App, r rendering) *App {
	a := &App{App: loaded, renderings: map[*manifest.Resource]*rendering{}}
	for _, resource := range loaded.Resources() {
		a.renderings[resource] = &r
	}
	return a
}

// Alone returns an app that nothing deploys.
func Alone(loaded *source.App) *App {
	if loaded.Kind == build.KindPlain {
		return &App{App: loaded}
	}
	return newApp(loaded, rendering{locate: loaded.Map().Locate})
}

// Unavailable returns an app of which nothing could be rendered. cure is for an error that has none of its own.
func Unavailable(err error, cure string) *App {
	return &App{App: &source.App{}, Gaps: []*build.UnavailableError{build.Unavailable(err, cure)}}
}

// Join returns the app that an object deploys, from parts of which a later one's objects replace an earlier one's.
func Join(by Object, namespace string, parts ...*App) *App {
	a := &App{App: &source.App{Secrets: by.In.Secrets}, By: by, Namespace: namespace, renderings: map[*manifest.Resource]*rendering{}, replaced: map[*manifest.Resource]bool{}}
	earlier := map[Ref]*manifest.Resource{}
	for _, part := range parts {
		if a.Dir == "" {
			a.Dir = part.Dir
		}
		a.Kind = max(a.Kind, part.Kind)
		a.Files, a.Reads, a.Gaps = append(a.Files, part.Files...), append(a.Reads, part.Reads...), append(a.Gaps, part.Gaps...)
		a.Secrets, a.Substituted = a.Secrets.With(part.Secrets), a.Substituted || part.Substituted
		for _, r := range part.Resources() {
			a.renderings[r] = part.renderings[r]
			if old := earlier[Object{Resource: r, In: a}.Ref()]; old != nil && r.Name != "" {
				a.replaced[old] = true
			}
		}
		for _, r := range part.Resources() {
			earlier[Object{Resource: r, In: a}.Ref()] = r
		}
	}
	a.Dir = cmp.Or(a.Dir, by.In.Dir)
	return a
}

// Locate returns the place in the files that a span of the app comes from, or else that of the object which deploys it.
func (a *App) Locate(at manifest.Span) manifest.Position {
	r := a.renderings[at.Resource().Original()]
	if r == nil {
		return at.Position()
	}
	if position := r.locate(at); position.File != "" || a.By.Resource == nil {
		return position
	}
	return a.By.Position()
}

// Name returns the folder that was built or, for a remote chart, the one that names it.
func (a *App) Name() string { return a.Dir }

// InSource returns an edit of a rendered resource as an edit of a source file, if it can.
func (a *App) InSource(e manifest.Edit) (manifest.Edit, bool) {
	if r := a.renderings[e.At().Resource().Original()]; r != nil && r.inSource != nil {
		return r.inSource(e)
	}
	return e, false
}

// Objects returns the app's resources, less those that are replaced.
func (a *App) Objects() []Object {
	resources, locate := a.Resources(), a.Locate
	objects := make([]Object, 0, len(resources))
	for _, r := range resources {
		if !a.replaced[r] {
			objects = append(objects, Object{Resource: r, In: a, locate: locate})
		}
	}
	return objects
}

// Lineage returns the app and those that lead to it, the folder that nothing deploys first.
func (a *App) Lineage() []*App {
	var apps []*App
	for ; a != nil; a = a.By.In {
		apps = append(apps, a)
	}
	slices.Reverse(apps)
	return apps
}
