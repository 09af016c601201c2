package flux

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
)

const (
	sourceGroup       = ".source.toolkit.fluxcd.io"
	gitRepository     = "GitRepository" + sourceGroup
	ociRepository     = "OCIRepository" + sourceGroup
	helmRepository    = "HelmRepository" + sourceGroup
	helmChart         = "HelmChart" + sourceGroup
	externalArtifact  = "ExternalArtifact" + sourceGroup
	artifactGenerator = "ArtifactGenerator.source.extensions.fluxcd.io"
	fluxInstance      = "FluxInstance.fluxcd.controlplane.io"

	// bootstrapName is the name and the namespace that `flux bootstrap` and the Flux Operator give their source.
	bootstrapName = "flux-system"
	// bootstrapFile is where `flux bootstrap` writes that source, also under another name.
	bootstrapFile = "gotk-sync.yaml"
)

// artifact is the part of the repository that a source serves.
type artifact struct {
	dir string
	// ignore has the source's own patterns for files that it leaves out.
	ignore string
}

// artifact returns what a source serves, if that is this repository. name is the path that is wanted in it.
func (r *reconciler) artifact(ref deployed.Ref, name string) (artifact, error) {
	if ref.Kind == externalArtifact {
		return r.generatedArtifact(ref, name)
	}
	found, ok := r.find(ref)
	var url, ignore string
	if ok {
		url, ignore = found.Get("spec", "url").Text(), found.Get("spec", "ignore").Text()
	}
	switch {
	case r.isBootstrap(ref, found):
		return artifact{r.bootstrapRoot(name), ignore}, nil
	case !ok:
		return artifact{}, noSource(ref)
	case ref.Kind != gitRepository:
		return artifact{}, &build.UnavailableError{
			Reason: fmt.Sprintf("its source %s is no git repository", ref),
			Cure:   "Check what is published there by itself.",
		}
	case r.HasRemote(url) || r.isBootstrapURL(url):
		return artifact{r.Dir, ignore}, nil
	}
	return artifact{}, r.Elsewhere(url)
}

func noSource(ref deployed.Ref) error {
	return &build.UnavailableError{
		Reason: fmt.Sprintf("its source %s is not in the repository, or is there in several forms", ref),
		Cure:   "Commit that object where a Kustomization of the same cluster deploys it.",
	}
}

// isBootstrap reports whether Flux was bootstrapped from a source. found is zero if the repository does not have it.
func (r *reconciler) isBootstrap(ref deployed.Ref, found deployed.Object) bool {
	if ref.Kind != gitRepository && ref.Kind != ociRepository {
		return false
	}
	if found.Resource == nil {
		for _, instance := range r.cluster.OfKind(fluxInstance) {
			if sync := instance.Get("spec", "sync"); sync.Exists() && cmp.Or(sync.TextOf("name"), instance.Namespace) == ref.Name {
				return true
			}
		}
		return ref.Name == bootstrapName
	}
	return ref.Name == bootstrapName && cmp.Or(ref.Namespace, bootstrapName) == bootstrapName || filepath.Base(found.Position().File) == bootstrapFile
}

func (r *reconciler) isBootstrapURL(url string) bool {
	found, ok := r.cluster.Find(deployed.Ref{Kind: gitRepository, Namespace: bootstrapName, Name: bootstrapName})
	return ok && deployed.SameRepository(found.Get("spec", "url").Text(), url)
}

// bootstrapRoot is the repository's root. But an artifact may have been pushed from a folder, and a tree may have been
// copied into a larger one. So where the root lacks the name, it is the outermost folder around the first object that has it.
func (r *reconciler) bootstrapRoot(name string) string {
	below, err := filepath.Rel(r.Real(r.Dir), r.Real(r.object.In.Lineage()[0].Dir))
	if r.Dir == "" || err != nil {
		return r.Dir
	}
	dir := r.Dir
	for _, folder := range append([]string{"."}, strings.Split(below, string(filepath.Separator))...) {
		dir = filepath.Join(dir, folder)
		if _, err := r.Path(dir, inSource(name)); err == nil {
			return dir
		}
	}
	return r.Dir
}

// inSource keeps a path below its source's root, as Flux does.
func inSource(name string) string { return cmp.Or(path.Clean("/" + name)[1:], ".") }

// generatedArtifact follows an ArtifactGenerator that copies one folder of a source, whole or in parts, without rearranging it.
func (r *reconciler) generatedArtifact(ref deployed.Ref, name string) (artifact, error) {
	for _, generator := range r.cluster.OfKind(artifactGenerator) {
		for _, made := range generator.Get("spec", "artifacts").Items() {
			if made.TextOf("name") != ref.Name || generator.Ref().Namespace != ref.Namespace {
				continue
			}
			alias, folder, ok := copiedFolder(made.Get("copy").Items())
			for _, from := range generator.Get("spec", "sources").Items() {
				if inner := refOf(from, generator); ok && from.TextOf("alias") == alias && inner.Kind != externalArtifact {
					a, err := r.artifact(inner, path.Join(folder, inSource(name)))
					return artifact{dir: filepath.Join(a.dir, inSource(folder))}, err
				}
			}
			return artifact{}, &build.UnavailableError{
				Reason: fmt.Sprintf("%s rearranges or merges the files of its source %s", generator.Ref(), ref),
				Cure:   "Check the folders that it copies by themselves.",
			}
		}
	}
	return artifact{}, noSource(ref)
}

// copiedFolder returns the source and the folder in it that is the artifact's root, if all copies agree on them.
func copiedFolder(copies []deployed.Place) (alias, folder string, ok bool) {
	for i, c := range copies {
		// Both "folder/" and "folder/**" copy what the folder holds.
		from, whole := strings.CutSuffix(strings.TrimSuffix(strings.TrimPrefix(c.TextOf("from"), "@"), "**"), "/")
		to := strings.TrimSuffix(strings.TrimPrefix(c.TextOf("to"), "@artifact"), "/")
		root, inPlace := strings.CutSuffix(from, to)
		if !whole || !inPlace || cmp.Or(c.TextOf("strategy"), "Overwrite") != "Overwrite" || i > 0 && root != path.Join(alias, folder) {
			return "", "", false
		}
		alias, folder, _ = strings.Cut(root, "/")
	}
	return alias, folder, len(copies) > 0
}
