package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/gitops"
	"github.com/podmend/podmend/internal/input/source"
)

// follow fills the input with what was loaded and with what that deploys. What is deployed is not judged again alone.
func (l *loader) follow(ctx context.Context, in *Input, loads []load) error {
	followed, err := l.deployedBy(ctx, loads)
	if err != nil {
		return err
	}
	read := readsOf(followed, loads)
	for _, one := range loads {
		a := one.app
		switch {
		case isNamedChart(one.target) && l.hasChartOptions():
			in.add(a, one.err)
		case one.target.Kind != build.KindPlain && read.has(build.Entry(one.target.Dir), one.target.Kind):
			if one.err == nil && a.Kind == build.KindKustomization && len(a.Files) > 0 {
				in.deployedFiles = append(in.deployedFiles, a)
			}
		case one.target.Kind == build.KindPlain && one.err == nil && slices.ContainsFunc(a.Files, read.hasFile):
			in.deployedFiles = append(in.deployedFiles, a.only(read.hasFile))
			in.add(a.only(func(file source.File) bool { return !read.hasFile(file) }), nil)
		default:
			in.add(a, one.err)
		}
	}
	settingsOf := map[*deployed.App]settings{}
	for _, d := range followed {
		if a, err := l.asDeployed(d, settingsOf); !l.isLeftOut(d.Dir) {
			in.add(a, err)
		}
	}
	in.skipped = slices.DeleteFunc(in.skipped, func(s source.Skipped) bool { return read.has(build.Entry(s.Path), build.KindPlain) })
	return nil
}

// deployedBy follows the objects of each repository.
func (l *loader) deployedBy(ctx context.Context, loads []load) ([]*deployed.App, error) {
	var repositories []string
	apps := map[string][]*source.App{}
	for _, one := range loads {
		if one.err != nil || !slices.ContainsFunc(one.app.Resources(), gitops.Deploys) {
			continue
		}
		dir := l.repositoryOf(one.target.Dir)
		if apps[dir] == nil {
			repositories = append(repositories, dir)
		}
		apps[dir] = append(apps[dir], one.app.App)
	}
	l.hasFollowed = len(repositories) > 0
	var followed []*deployed.App
	for _, dir := range repositories {
		repository, err := deployed.OpenRepository(ctx, dir)
		if err != nil {
			return nil, err
		}
		followed = append(followed, gitops.Follow(ctx, &deployed.Builder{Repository: repository, Options: l.buildOptions, Wanted: l.wantsRelease}, apps[dir])...)
	}
	return followed, ctx.Err()
}

// reads tells, by real path, who has read a file or a chart.
type reads struct{ deployments, kustomizations map[string]bool }

func readsOf(followed []*deployed.App, loads []load) reads {
	r := reads{map[string]bool{}, map[string]bool{}}
	for _, a := range followed {
		for _, path := range a.Reads {
			r.deployments[path] = true
		}
	}
	for _, one := range loads {
		if one.err == nil && one.target.Kind == build.KindKustomization {
			for _, path := range one.app.Reads {
				r.kustomizations[path] = true
			}
		}
	}
	return r
}

// has reports whether a path is judged as a part of something else: of a deployment or, for a chart, also of a kustomization's helmCharts.
func (r reads) has(path string, kind build.Kind) bool {
	if kind == build.KindChart {
		path = source.RealPath(path)
		return r.deployments[path] || r.kustomizations[path]
	}
	return len(r.deployments) > 0 && r.deployments[source.RealPath(path)]
}

func (r reads) hasFile(file source.File) bool { return r.has(file.Path, build.KindPlain) }

// only returns a plain folder's app with some of its files.
func (a App) only(keep func(source.File) bool) App {
	a.App = new(*a.App)
	a.Files = slices.DeleteFunc(slices.Clone(a.Files), func(file source.File) bool { return !keep(file) })
	return a
}

// asDeployed gives an app the settings in and above its folder. What it finds none of there, it takes from what deploys it.
func (l *loader) asDeployed(d *deployed.App, settingsOf map[*deployed.App]settings) (App, error) {
	dir := d.Dir
	for _, outer := range slices.Backward(d.Lineage()) {
		if len(l.findAll(source.ConfigFile, outer.Dir)) > 0 {
			dir = outer.Dir
			break
		}
	}
	outer, isKnown := settingsOf[d.By.In]
	var outerErr error
	if !isKnown {
		outer, outerErr = l.settings(d.By.In.Dir, nil)
	}
	a, err := l.withSettings(dir, d.App)
	if dir != d.Dir {
		own, ownErr := l.settings(d.Dir, d.Streams())
		a.locks, a.outside, err = own.locks, own.outside, cmp.Or(err, ownErr)
	}
	if len(a.locks) == 0 {
		a.locks = outer.locks
	}
	a.outside.Snapshot = cmp.Or(a.outside.Snapshot, outer.outside.Snapshot)
	a.deployed, a.loose, a.config.Namespace = d, false, cmp.Or(d.Namespace, a.config.Namespace)
	settingsOf[d] = a.settings
	return a, cmp.Or(err, outerErr)
}
