//go:build unix

package main

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

// overlays matches the folder that is built of each app.
const overlays = "apps/*/overlay"

// tree is a git repository with a base and an overlay for each app. The middle one has changed since the last commit.
type tree func(given string) (files, error)

// files holds texts by their path.
type files fstest.MapFS

func (f files) add(name, text string) { f[name] = &fstest.MapFile{Data: []byte(text)} }

func (f files) addApp(app instance, resources, overlay string) {
	dir := path.Join("apps", app.Name)
	f.add(dir+"/base/resources.yaml", resources)
	f.add(dir+"/base/kustomization.yaml", "resources:\n- resources.yaml\n")
	f.add(dir+"/overlay/kustomization.yaml", app.fill(overlay))
}

// patched is one app of so many workloads, each with a patch in the overlay and in need of a safe repair.
func patched(workloads int) tree {
	return func(string) (files, error) {
		all, app := files{}, newInstance(0, 1)
		app.Size = workloads
		var resources []string
		for i := range workloads {
			workload := newInstance(i, 1)
			workload.number %= 2 // kustomize cannot patch a workload with the third kind of fault.
			resources = append(resources, workload.fill("broken.yaml"))
			all.add(path.Join("apps", app.Name, "overlay", workload.Name+".yaml"), workload.fill("patch.yaml"))
		}
		all.addApp(app, strings.Join(resources, "---\n"), "patches.yaml")
		return all, nil
	}
}

// apps has an app for each file in the given folder "apps", or else healthy ones.
var apps tree = func(given string) (files, error) {
	paths, err := filepath.Glob(filepath.Join(given, "apps", "*.yaml"))
	if given == "" || len(paths) == 0 {
		return generated("app.yaml", appsPerCopy), err
	}
	all := files{}
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		all.addApp(newInstance(i, len(paths)), string(text), "overlay.yaml")
	}
	return all, nil
}

// smallApps are a workload and its Service each, so that what grows with their number stands out.
func smallApps(count int) tree {
	return func(string) (files, error) { return generated("crowded.yaml", count), nil }
}

func generated(template string, count int) files {
	all := files{}
	for i := range count {
		app := newInstance(i, count)
		all.addApp(app, app.fill(template), "overlay.yaml")
	}
	return all
}

func (t tree) create(dir, given string) (string, error) {
	all, err := t(given)
	if err != nil {
		return "", err
	}
	if err := os.CopyFS(dir, fstest.MapFS(all)); err != nil {
		return "", err
	}
	// git reads anew, at each comparison, the files that were written in the same second as its index. That would be a matter of luck.
	for name := range all {
		if err := os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Minute)); err != nil {
			return "", err
		}
	}
	for _, args := range [][]string{
		{"init"},
		{"add", "."},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false", "-c", "maintenance.auto=false", "commit", "-m", "Add the apps"},
	} {
		if err := runIn(dir, "git", args...); err != nil {
			return "", err
		}
	}
	dirs, _ := fstest.MapFS(all).Glob(overlays) // The pattern is valid.
	changed := path.Join(dirs[len(dirs)/2], "kustomization.yaml")
	return dir, os.WriteFile(filepath.Join(dir, changed), append(all[changed].Data, "commonAnnotations:\n  changed: \"yes\"\n"...), 0o600)
}
