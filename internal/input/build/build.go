// Package build turns a folder into manifests: a kustomization, a chart, plain files, or a command's output.
//
// It is the only package that runs other programs, and with registry the only one that may reach the network.
package build

import (
	"io"
	"os"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
)

// Options adjust a build. The zero value builds as kustomize and Helm do by default.
type Options struct {
	// Root confines the build: a base or symbolic link that leads out of it is an error.
	Root Root
	// BasesAbove lets a kustomization name a base outside Root. A link that leads out is still an error.
	BasesAbove bool
	// Stderr receives what a program prints there when it succeeds. A failure's text is in the error.
	Stderr io.Writer

	// Overlay holds files, by absolute path, that a kustomization sees instead of or beside those on disk.
	Overlay map[string][]byte

	// Release is a chart's release name. The default is Helm's, "release-name".
	Release string
	// Namespace, KubeVersion and APIVersions are what a chart's templates see.
	Namespace, KubeVersion string
	APIVersions            []string
	// Values are values files, the last of which wins. They are the caller's to confine.
	Values []string
	// Dependencies fetches a chart's missing dependencies, which writes into its folder.
	Dependencies bool
}

// Kind tells how a folder is built.
type Kind int

// The kinds of folder.
const (
	KindPlain Kind = iota
	KindKustomization
	KindChart
)

// ChartFile is the file that makes a folder a chart.
const ChartFile = "Chart.yaml"

// Detect tells the kind of dir. A kustomization beats a chart, as it does in Argo CD.
func Detect(dir string) Kind {
	if _, ok := KustomizationFile(dir); ok {
		return KindKustomization
	}
	if Exists(filepath.Join(dir, ChartFile)) {
		return KindChart
	}
	return KindPlain
}

// KustomizationFile returns the path of dir's kustomization, under any of the names that kustomize accepts.
func KustomizationFile(dir string) (string, bool) {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(dir, name); Exists(path) {
			return path, true
		}
	}
	return "", false
}

// Exists reports whether there is a file at path, be it a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
