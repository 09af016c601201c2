package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

// testedMinor is the release of Kubernetes 1 that stands in for an unknown one.
const testedMinor = 34

// Review returns what a server of the version has against a resource of the kind, whatever
// apiVersion that states. Unlike a server, it also validates what it could not wholly decode.
func (k *Kind) Review(resource *manifest.Resource, version cluster.Version) []Refusal {
	// Most objects are sound, and most of a walk's time goes into the paths of its fields.
	if len(k.review(resource.Root().Unplaced(), version)) == 0 {
		return nil
	}
	return k.review(resource.Root(), version)
}

func (k *Kind) review(root manifest.Value, version cluster.Version) []Refusal {
	r := review{kind: k.Name, version: version}
	r.object(root, k.Shape())
	r.identity(root.Get("metadata"))
	if k.check != nil {
		k.check(&r, root)
	}
	return r.refusals
}

// review is one walk over an object. Its values may be unplaced, so no check can ask for a parent or a path.
type review struct {
	kind    string
	version cluster.Version
	// typesOnly is set in what the server decodes and then drops.
	typesOnly bool
	refusals  []Refusal
}

// before reports whether the server is older than Kubernetes 1.minor.
func (r *review) before(minor int) bool {
	if minor == 0 || !r.version.Known() {
		return testedMinor < minor
	}
	return r.version.Before(1, minor, 0)
}

// byVersion makes checks whose outcome differs between releases.
func (r *review) byVersion(check func()) {
	first := len(r.refusals)
	check()
	for i := first; i < len(r.refusals) && !r.version.Known(); i++ {
		r.refusals[i].Depends = OnVersion
	}
}

func (r *review) add(refusal Refusal) { r.refusals = append(r.refusals, refusal) }

func (r *review) missing(at manifest.Value, why string, others ...manifest.Value) {
	r.add(Refusal{Reason: Missing, At: at, Detail: why, Others: others})
}

func (r *review) invalid(at manifest.Value, must string, others ...manifest.Value) {
	r.add(Refusal{Reason: Invalid, At: at, Detail: must, Others: others})
}

// value checks a value that is there, or a null that the server makes an empty value of.
func (r *review) value(v manifest.Value, s *Shape, c *constraint) {
	if !s.takes(v) {
		must := "must be " + s.String()
		if _, isWhole := integer(v); isWhole && s.Form == Integer {
			must += fmt.Sprintf(" of at most %d bits", s.goType.Bits())
		}
		r.add(Refusal{Reason: Mistyped, At: v, Detail: must})
		return
	}
	switch s.Form {
	case Object:
		r.object(v, s)
	case List:
		items := v.Items()
		for _, item := range items {
			r.value(item, s.Elem, c)
		}
		if !r.typesOnly {
			r.list(v, items, c)
		}
	case Map:
		for key, value := range v.Entries() {
			if !r.typesOnly {
				r.key(key, value, c.Keys)
			}
			r.value(value, s.Elem, c)
		}
	default:
		if !r.typesOnly {
			r.scalar(v, s.Form, c)
		}
	}
}

func (r *review) object(v manifest.Value, s *Shape) {
	l := s.layout()
	for key, value := range v.Entries() {
		switch f := l.byName[key]; {
		case f == nil:
			r.add(Refusal{Reason: Unknown, At: value})
		case f.Since > 0 && r.version.Before(1, f.Since, 0):
			r.add(Refusal{Reason: TooNew, At: value, Detail: fmt.Sprintf("needs Kubernetes 1.%d", f.Since)})
		case f.isSet(value):
			r.field(v, value, f)
		}
	}
	if r.typesOnly {
		return
	}
	for _, f := range l.needed {
		r.need(v, f)
	}
	r.choose(v, l)
	r.relations(v, s)
}

func (r *review) field(holder, v manifest.Value, f *Field) {
	outer := r.typesOnly
	r.typesOnly = outer || r.drops(holder, f)
	if sibling, holds := f.OnlyIf.test(holder); !r.typesOnly && !holds {
		r.invalid(v, "may only be set when "+f.OnlyIf.String(), sibling)
		r.typesOnly = true
	}
	r.value(v, f.Shape, &f.constraint)
	r.typesOnly = outer
}

// drops reports whether the server decodes a field and then forgets it.
func (r *review) drops(holder manifest.Value, f *Field) bool {
	_, kept := f.KeptIf.test(holder)
	return !kept || f.Dropped || r.before(f.Kept)
}

func (r *review) need(holder manifest.Value, f *Field) {
	v := holder.Get(f.Name)
	if f.isSet(v) {
		return
	}
	if f.Required {
		r.add(Refusal{Reason: Missing, At: v, Choices: f.Enum})
	} else if sibling, holds := f.RequiredIf.test(holder); holds {
		r.missing(v, "it is needed when "+f.RequiredIf.String(), sibling)
	}
}

// choose checks the fields of which an object may have only one.
func (r *review) choose(v manifest.Value, l *layout) {
	if len(l.choice.Of) == 0 {
		return
	}
	var first manifest.Value
	var firstKey string
	for key, value := range v.Entries() {
		switch {
		case !slices.Contains(l.choice.Of, key) || !l.byName[key].isSet(value):
		case firstKey == "":
			first, firstKey = value, key
		case !r.drops(v, l.byName[key]) && !r.drops(v, l.byName[firstKey]):
			r.invalid(value, "may not be set beside "+firstKey, first)
		}
	}
	if firstKey == "" && !l.choice.Optional {
		r.invalid(v, "must have one of "+strings.Join(l.choice.Of, ", "))
	}
}

// relations checks how the fields of one object agree, where that needs nothing from outside it.
func (r *review) relations(v manifest.Value, s *Shape) {
	switch s.name {
	case "Container":
		r.container(v)
	case "SecurityContext":
		r.securityContext(v)
	case "ResourceRequirements":
		r.resources(v)
	case "ResourceFieldSelector":
		r.resourceField(v)
	case "EnvVar":
		r.variable(v)
	case "DownwardAPIVolumeFile":
		r.downwardFile(v)
	case "ProjectedVolumeSource":
		r.projection(v)
	case "Toleration":
		r.toleration(v)
	case "NodeAffinity":
		r.nodeAffinity(v)
	case "PodAffinityTerm", "TopologySpreadConstraint":
		r.labelKeys(v)
	case "PodDNSConfig":
		r.searchDomains(v.Get("searches"))
	case "PersistentVolumeClaimSpec":
		r.claimSpec(v)
	}
}

// seen remembers the first field of each identity.
type seen map[string]manifest.Value

// unique refuses a field whose identity an earlier one has.
func (r *review) unique(earlier seen, identity string, at manifest.Value, others ...manifest.Value) {
	if first, repeated := earlier[identity]; repeated {
		r.add(Refusal{Reason: Duplicate, At: at, Others: append([]manifest.Value{first}, others...)})
	} else {
		earlier[identity] = at
	}
}
