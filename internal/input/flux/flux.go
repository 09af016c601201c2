// Package flux renders what Flux's Kustomizations and HelmReleases deploy.
//
// It follows the packages kustomize and chartutil of github.com/fluxcd/pkg, and the
// post-renderers of helm-controller. e2e/flux holds it against the former.
package flux

import (
	"cmp"
	"context"
	"encoding/base64"

	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/lib/redact"
)

// The kinds that deploy something.
const (
	Kustomization = "Kustomization.kustomize.toolkit.fluxcd.io"
	HelmRelease   = "HelmRelease.helm.toolkit.fluxcd.io"
)

// Cluster has the objects that Flux would find beside the one that it reconciles.
type Cluster interface {
	// Find returns the object of a name, unless the repository has none, or several that differ.
	Find(ref deployed.Ref) (deployed.Object, bool)
	// MayHave reports whether the repository has or may make an object that Find cannot give.
	MayHave(ref deployed.Ref) bool
	// OfKind returns the objects of a kind.
	OfKind(kind string) []deployed.Object
}

// reconciler renders one object.
type reconciler struct {
	*deployed.Builder
	cluster Cluster
	object  deployed.Object
	spec    deployed.Place

	// hidden are the values of Secrets that went into the result, and borrowed those in the objects that it was made from.
	hidden   []string
	borrowed redact.Secrets
}

func (r *reconciler) find(ref deployed.Ref) (deployed.Object, bool) {
	found, ok := r.cluster.Find(ref)
	if ok {
		r.borrowed = r.borrowed.With(found.In.Secrets)
	}
	return found, ok
}

// hide keeps a value out of all reports, also in the form that a chart would put into a Secret.
func (r *reconciler) hide(value string) {
	r.hidden = append(r.hidden, value, base64.StdEncoding.EncodeToString([]byte(value)))
}

// isFinal is false for an object of a folder that nothing is known to deploy. What does may fill variables into it.
func (r *reconciler) isFinal() bool { return r.object.In.By.Resource != nil }

// Deploy returns what a Kustomization or a HelmRelease deploys.
func Deploy(ctx context.Context, b *deployed.Builder, cluster Cluster, o deployed.Object) *deployed.App {
	r := &reconciler{Builder: b, cluster: cluster, object: o, spec: o.Get("spec")}
	render, namespace := r.kustomize, r.spec.TextOf("targetNamespace")
	if o.Ref().Kind == HelmRelease {
		render, namespace = r.release, r.releaseNamespace()
	}
	a, err := render(ctx)
	if err != nil {
		a = deployed.Unavailable(err, "Correct it, or Flux cannot apply it either.")
	}
	a.Secrets = a.Secrets.With(r.borrowed).With(redact.New(r.hidden...))
	return deployed.Join(o, namespace, a)
}

// HasRemoteChart reports whether an object is a HelmRelease that names a chart repository or a registry.
func HasRemoteChart(o deployed.Object) bool {
	return o.Get("spec", "chart", "spec", "sourceRef", "kind").Text() == "HelmRepository" || o.Get("spec", "chartRef", "kind").Text() == "OCIRepository"
}

// Needs returns the objects that must be there before o can be rendered. Another deployment may bring them.
func Needs(o deployed.Object) []deployed.Ref {
	spec := o.Get("spec")
	references := append(spec.Get("postBuild", "substituteFrom").Items(), spec.Get("valuesFrom").Items()...)
	var refs []deployed.Ref
	for _, reference := range append(references, spec.Get("sourceRef"), spec.Get("chartRef"), spec.Get("chart", "spec", "sourceRef")) {
		if reference.Exists() {
			refs = append(refs, refOf(reference, o))
		}
	}
	return refs
}

// refOf reads a reference that an object makes to a source, a ConfigMap or a Secret.
func refOf(reference deployed.Place, from deployed.Object) deployed.Ref {
	kind := cmp.Or(reference.TextOf("kind"), "GitRepository")
	if kind != configMap && kind != secret {
		kind += sourceGroup
	}
	return deployed.Ref{Kind: kind, Namespace: cmp.Or(reference.TextOf("namespace"), from.Ref().Namespace), Name: reference.TextOf("name")}
}
