package deployed

import (
	"cmp"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

// Object is a resource, and the app that holds it.
type Object struct {
	*manifest.Resource
	In     *App
	locate locator
	maker  *manifest.Resource // of a generated object
}

// Ref names an object. Kind is spelt with its group, as in "HelmRelease.helm.toolkit.fluxcd.io", unless that is the core one.
type Ref struct{ Kind, Namespace, Name string }

func (r Ref) String() string {
	return cluster.BareKind(r.Kind) + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

// Ref returns the object's name, in the namespace that it is deployed to.
func (o Object) Ref() Ref {
	return Ref{cluster.KindOf(o.Resource), cmp.Or(o.Namespace, o.In.Namespace), o.Name}
}

// Get returns the place that the keys lead to.
func (o Object) Get(keys ...string) Place { return Place{o.Root().Get(keys...), o.locate} }

// Locate returns the place in the files that a span of the object comes from.
func (o Object) Locate(at manifest.Span) manifest.Position { return o.locate(at) }

// Position returns where the object is named.
func (o Object) Position() manifest.Position { return o.Get("metadata", "name").Position() }

// Generate returns an object that a controller makes from this one, such as from a template in it.
func (o Object) Generate(made *manifest.Resource, locate func(manifest.Span) manifest.Position) Object {
	return Object{made, o.In, locate, o.Resource}
}

// Written returns the resource of the app that is the object, or that generates it.
func (o Object) Written() *manifest.Resource { return cmp.Or(o.maker, o.Resource) }
