package gitops

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/input/argocd"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/flux"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
)

// The bounds of a tree. Templates can make new objects without end.
const (
	maxDepth = 20
	maxApps  = 10_000
)

// tree is all that some objects of a folder deploy.
type tree struct {
	builder *deployed.Builder
	root    *deployed.App
	starts  []deployed.Object

	apps    []*deployed.App
	pending []deployed.Object
	seen    map[deployed.Ref][]deployed.Object
	objects *objects
	// readBy has, for each real path that an app read, the first of the starts that led to it.
	readBy map[string]*manifest.Resource
}

// grow follows all but the releases.
func grow(ctx context.Context, b *deployed.Builder, repository *files, root *deployed.App, starts []deployed.Object) *tree {
	t := &tree{
		builder: b, root: root, starts: starts, seen: map[deployed.Ref][]deployed.Object{},
		objects: newObjects(repository, root), readBy: map[string]*manifest.Resource{},
	}
	t.enqueue(starts)
	for t.step(ctx, func(o deployed.Object) bool { return o.Ref().Kind != flux.HelmRelease && !argocd.HasRemoteChart(o) }) {
		if rest := t.outermostStarts(); len(rest) < len(starts) {
			return grow(ctx, b, repository, root, rest)
		}
	}
	return t
}

// outermostStarts leaves out the starts that another one deploys, since that may change them. Of two that deploy each other, one stays.
func (t *tree) outermostStarts() []deployed.Object {
	var kept []deployed.Object
	dropped, stays := map[*manifest.Resource]bool{}, map[*manifest.Resource]bool{}
	for _, o := range t.starts {
		by := t.readBy[ownPath(t.builder, o)]
		if by == nil || by == o.Resource || dropped[by] || stays[o.Resource] {
			kept = append(kept, o)
		} else {
			dropped[o.Resource], stays[by] = true, true
		}
	}
	return kept
}

// enqueue passes over an object that deploys itself, as Flux's own does, and one that is deployed twice alike.
func (t *tree) enqueue(objects []deployed.Object) {
	for _, o := range objects {
		ref := o.Ref()
		isRepeat := func(earlier deployed.Object) bool {
			leadsHere := slices.ContainsFunc(o.In.Lineage(), func(a *deployed.App) bool { return a.By.Resource == earlier.Resource })
			// Two releases that read alike may still get their values from different apps.
			return leadsHere || ref.Kind != flux.HelmRelease && earlier.Get("spec").Equal(o.Get("spec").Value)
		}
		if !slices.ContainsFunc(t.seen[ref], isRepeat) {
			t.seen[ref], t.pending = append(t.seen[ref], o), append(t.pending, o)
		}
	}
}

// step renders those of the wanted objects that lack the fewest of their sources and values, since these
// may bring what the others lack. It reports whether there was any.
func (t *tree) step(ctx context.Context, wanted func(deployed.Object) bool) bool {
	var batch, rest []deployed.Object
	var fewest int
	for _, o := range t.pending {
		if !wanted(o) {
			rest = append(rest, o)
			continue
		}
		lacking := len(slices.DeleteFunc(flux.Needs(o), t.objects.has))
		if len(batch) == 0 || lacking < fewest {
			batch, rest, fewest = nil, append(rest, batch...), lacking
		}
		if lacking == fewest {
			batch = append(batch, o)
		} else {
			rest = append(rest, o)
		}
	}
	if t.pending = rest; len(batch) == 0 || ctx.Err() != nil {
		return false
	}
	for _, made := range parallel.Map(slices.DeleteFunc(batch, t.isSpared), func(o deployed.Object) outcome { return t.deploy(ctx, t.builder, o) }) {
		t.add(made.app)
		t.enqueue(append(made.generated, deployers(made.app)...))
	}
	return true
}

// isSpared reports whether an object has a remote chart that the caller can do without.
func (t *tree) isSpared(o deployed.Object) bool {
	// A generated Application is never spared: it may stem from a new folder, which is among no app's reads.
	if t.builder.Wanted == nil || o.Written() != o.Resource {
		return false
	}
	reads := t.readsBehind(o, map[*deployed.App]bool{})
	if argocd.HasRemoteChart(o) {
		names, all := argocd.LentFiles(o)
		for _, name := range names {
			reads = append(reads, source.RealPath(filepath.Join(t.builder.Dir, name)))
		}
		return all && !t.builder.Wanted(o, reads)
	}
	return flux.HasRemoteChart(o) && !t.builder.Wanted(o, reads)
}

// readsBehind returns the files that made an object and those that it needs, less the files of the apps seen before.
func (t *tree) readsBehind(o deployed.Object, seen map[*deployed.App]bool) (reads []string) {
	behind := []deployed.Object{o}
	for _, ref := range flux.Needs(o) {
		if found, ok := t.objects.seenFrom(o).Find(ref); ok {
			behind = append(behind, found)
		}
	}
	for _, object := range behind {
		if a := object.In; !seen[a] {
			seen[a], reads = true, append(reads, a.Reads...)
			if a.By.Resource != nil {
				reads = append(reads, t.readsBehind(a.By, seen)...)
			}
		}
	}
	return reads
}

type outcome struct {
	app       *deployed.App
	generated []deployed.Object
}

func (t *tree) deploy(ctx context.Context, b *deployed.Builder, o deployed.Object) outcome {
	if len(o.In.Lineage()) > maxDepth || len(t.apps) > maxApps {
		err := fmt.Errorf("podmend follows at most %d apps from one folder, and %d in a row", maxApps, maxDepth)
		return outcome{app: deployed.Join(o, "", deployed.Unavailable(err, "Check its folder by itself."))}
	}
	if meant := meantKind(o.Resource); meant != o.Kind {
		return outcome{app: deployed.Join(o, "", deployed.Unavailable(fmt.Errorf("%s has no kind %q", o.Group(), o.Kind), "Write "+meant+"."))}
	}
	switch o.Ref().Kind {
	case argocd.ApplicationSet:
		generated, app := argocd.Generate(b, o)
		return outcome{app, generated}
	case argocd.Application:
		return outcome{app: argocd.Deploy(ctx, b, o)}
	default:
		return outcome{app: flux.Deploy(ctx, b, t.objects.seenFrom(o), o)}
	}
}

func (t *tree) add(a *deployed.App) {
	a.After = func(ctx context.Context, overlay map[string][]byte) *deployed.App {
		after := t.deploy(ctx, &deployed.Builder{Repository: t.builder.Repository, Options: t.builder.Options, Overlay: overlay}, a.By).app
		after.Secrets = a.Secrets
		return after
	}
	t.apps = append(t.apps, a)
	t.objects.add(a)
	start := a.Lineage()[1].By.Written()
	for _, path := range a.Reads {
		if t.readBy[path] == nil {
			t.readBy[path] = start
		}
	}
}
