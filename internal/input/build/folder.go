package build

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Folder lists the YAML and JSON files directly in dir, sorted by name.
// Subfolders are left out, as Argo CD leaves them out by default.
func Folder(dir string, o Options) ([]string, error) {
	if _, err := o.Root.Resolve(dir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	return Manifests(dir, entries, o.Root)
}

// Manifests is Folder for a folder within the root that has been listed.
func Manifests(dir string, entries []fs.DirEntry, root Root) ([]string, error) {
	var paths []string
	for _, entry := range entries {
		if !IsManifestName(entry.Name()) {
			continue
		}
		path, mode := filepath.Join(dir, entry.Name()), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			resolved, err := root.Resolve(path)
			if err != nil {
				return nil, err
			}
			info, err := os.Stat(resolved)
			if err != nil {
				return nil, err
			}
			mode = info.Mode()
		}
		if mode.IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// IsManifestName reports whether a file of this name may hold manifests.
func IsManifestName(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return false
}

// ArgoCDSkips reports whether a file has the mark with which Argo CD leaves it out of a plain folder.
// The mark counts anywhere in the text: see getPotentiallyValidManifestFile in Argo CD's reposerver/repository/repository.go.
func ArgoCDSkips(path string) bool {
	text, err := os.ReadFile(path)
	return err == nil && bytes.Contains(text, []byte("+argocd:skip-file-rendering"))
}
