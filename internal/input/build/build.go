// Package build turns a folder into manifests: a kustomization, a chart, plain files, or a command's output.
//
// A build reaches the network only for a remote base, or for a chart that its Options allow.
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
	// AnyFile lets a kustomization name files outside its folder, as Flux does.
	AnyFile bool
	// Charts, if set, has a kustomization's helmCharts rendered, and a chart's missing dependencies added in a copy of it.
	Charts Charts
	// ChartRoot confines what is read on account of Charts, where Root is zero.
	ChartRoot Root
	// OnRead, if set, is told of each chart and values file that is read on account of Charts.
	OnRead func(realPath string)

	// Release is a chart's release name. The default is Helm's, "release-name".
	Release string
	// Namespace, KubeVersion and APIVersions are what a chart's templates see.
	Namespace, KubeVersion string
	APIVersions            []string
	// Values are values files, the last of which wins. They are the caller's to confine.
	Values []string
	// WithoutDefaults leaves the chart's own values out.
	WithoutDefaults bool
	// Flags are further flags of `helm template`, each in one word.
	Flags []string
	// Dependencies fetches a chart's missing dependencies, which writes into its folder.
	Dependencies bool
}

func (o Options) noteRead(path string) {
	if resolved, err := realPath(path); err == nil && o.OnRead != nil {
		o.OnRead(resolved)
	}
}

// Kind tells how a folder is built.
type Kind int

// The kinds of folder.
const (
	KindPlain Kind = iota
	KindKustomization
	KindChart
)

const (
	// ChartFile is the file that makes a folder a chart.
	ChartFile = "Chart.yaml"
	// ValuesFile has a chart's default values.
	ValuesFile = "values.yaml"
)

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

// Entry returns what a build that includes dir has among its reads: the kustomization or, for a chart, the folder.
func Entry(dir string) string {
	if path, ok := KustomizationFile(dir); ok {
		return path
	}
	return dir
}

// Exists reports whether there is a file at path, be it a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
