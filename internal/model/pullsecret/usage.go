package pullsecret

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// Usage is what the pods and accounts of one namespace show about its pull secrets.
type Usage struct {
	// byProject holds the secrets that pods use for each project, in the order of the input.
	byProject map[project][]Precedent
	// soleOrigins holds, for a secret of unknown content, the origins of the
	// pods that have it and could need it for nothing else.
	soleOrigins    map[string][]Origin
	named, serving map[string]bool
	// access holds the kinds of registry that the pods with a secret pull from.
	access map[string][]Access
}

// project is the images of an origin that share the first element of their path.
// Harbor and its kin grant access by it, and often keep a public one beside private ones.
type project struct {
	Origin
	name string
}

func (p Pull) project() project {
	name, _, hasProject := strings.Cut(p.Ref.Repository, "/")
	if !hasProject {
		name = ""
	}
	return project{p.Origin, name}
}

// Precedent is a secret that one pod has for an origin.
type Precedent struct {
	Secret string
	Pull   Pull
}

type usageKey struct{ namespace string }

// UsageIn returns the usage in a namespace.
func UsageIn(x *inventory.View, namespace string) *Usage {
	return inventory.Memo(x, usageKey{namespace}, func(x *inventory.View) *Usage { return survey(x, namespace) })
}

func survey(x *inventory.View, namespace string) *Usage {
	u := &Usage{map[project][]Precedent{}, map[string][]Origin{}, map[string]bool{}, map[string]bool{}, map[string][]Access{}}
	for r := range x.In(namespace) {
		if IsAccount(r) {
			for _, name := range NamesIn(r.Root().Get(Key)) {
				u.named[name] = true
			}
		}
		for _, pod := range x.Pods(r) {
			u.note(Of(x, pod))
		}
	}
	return u
}

// IsAccount reports whether r is a ServiceAccount that is meant for a cluster.
func IsAccount(r *manifest.Resource) bool {
	return r.Kind == "ServiceAccount" && r.APIVersion == "v1" && workload.IsDeployed(r)
}

func (u *Usage) note(p *Pod) {
	unknown := p.Unknown(p.Effective())
	var presumed []Origin
	if len(unknown) > 0 {
		presumed = p.presumed(len(unknown))
	}
	for _, name := range p.Effective() {
		u.named[name] = true
		secret := p.Secret(name)
		for _, pull := range p.Pulls {
			u.access[name] = union(u.access[name], pull.Origin.Access)
			if secret.Serves(pull) || !secret.Known() && slices.Contains(presumed, pull.Origin) {
				u.serving[name] = true
				u.add(Precedent{name, pull})
			}
		}
		if unserved := p.Unserved(); !secret.Known() && len(unserved) == 1 {
			u.soleOrigins[name] = union(u.soleOrigins[name], unserved...)
		}
	}
}

// maxPrecedents bounds the work per pod where each of many has a secret of its own.
const maxPrecedents = 16

func (u *Usage) add(p Precedent) {
	others := u.byProject[p.Pull.project()]
	if len(others) < maxPrecedents && !slices.ContainsFunc(others, func(o Precedent) bool { return o.Secret == p.Secret }) {
		u.byProject[p.Pull.project()] = append(others, p)
	}
}

// presumed returns the origins that a number of secrets of unknown content must
// be for, or none if there are too many to tell. Private registries come first,
// and an account's secrets, which all its pods get, say nothing of a shared one.
func (p *Pod) presumed(secrets int) []Origin {
	origins := p.Unserved()
	if private := slices.DeleteFunc(slices.Clone(origins), func(o Origin) bool { return o.Access != Private }); len(private) > 0 || !p.HasList {
		origins = private
	}
	if len(origins) > secrets {
		return nil
	}
	return origins
}

// Named reports whether a pod or account gives any of the names as a pull secret.
func (u *Usage) Named(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return u.named[name] })
}

// Reach returns the kinds of registry that pods pull from which have a secret of any of the names.
func (u *Usage) Reach(names ...string) []Access {
	var all []Access
	for _, name := range names {
		all = union(all, u.access[name]...)
	}
	return all
}

// Serving reports whether some pod pulls an image with the secret.
func (u *Usage) Serving(name string) bool {
	return u.serving[name]
}

// Precedents returns the secrets that would serve the pull, going by other pods:
// one that is known to, or else all that the first such pod presumably has for it.
func (u *Usage) Precedents(p *Pod, pull Pull) []Precedent {
	if pull.Origin.Access == Open || isLoopback(pull.Ref.Registry) {
		return nil
	}
	var presumed []Precedent
	for _, precedent := range u.byProject[pull.project()] {
		secret := p.Secret(precedent.Secret)
		switch {
		case secret.Serves(pull):
			return []Precedent{precedent}
		case !secret.Known() && (len(presumed) == 0 || presumed[0].Pull.Container.Pod == precedent.Pull.Container.Pod):
			presumed = append(presumed, precedent)
		}
	}
	return presumed
}

// MayServe reports whether one of the pod's secrets of unknown content may be
// for the pull. One that other pods show to be for another registry is not.
func (u *Usage) MayServe(p *Pod, pull Pull) bool {
	return slices.ContainsFunc(p.Unknown(p.Effective()), func(name string) bool {
		return len(u.soleOrigins[name]) == 0 || slices.Contains(u.soleOrigins[name], pull.Origin)
	})
}

// Hidden returns the secrets of the pod's account that its own list hides, and
// that the pull is known or likely to need.
func (u *Usage) Hidden(p *Pod, pull Pull) []string {
	if hides := p.HasList && !p.PullSecretsViaAccount; !hides || !p.MayLack(pull) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Inherited), func(name string) bool {
		secret := p.Secret(name)
		switch {
		case slices.Contains(p.Own, name):
			return true
		case secret.Known():
			return !secret.Serves(pull)
		default:
			return !u.presumes(p, pull, name)
		}
	})
}

// presumes reports whether a hidden secret of unknown content is probably the one for the pull.
func (u *Usage) presumes(p *Pod, pull Pull, name string) bool {
	precedent := slices.ContainsFunc(u.byProject[pull.project()], func(o Precedent) bool { return o.Secret == name })
	// With more private registries than secrets, one of them is left without.
	short := len(p.presumed(len(p.Pulls))) > len(p.Unknown(p.Own))
	ownCannotServe := !u.MayServe(p, pull) || short && !u.isFor(p.Own, pull.Origin)
	return (precedent || pull.Origin.Access == Private) && ownCannotServe
}

func (u *Usage) isFor(names []string, origin Origin) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(u.soleOrigins[name], origin) })
}
