package inventory

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Made reports whether another resource, such as an ExternalSecret, may make
// or fill the ConfigMap or Secret.
func (v *View) Made(kind, namespace, name string) bool {
	made := v.products().made
	return made[reference{kind, namespace, name}] != nil || made[reference{kind, "", name}] != nil
}

// Source returns the resource of the input that is an object, or from which a known controller makes it. It may be nil.
func (v *View) Source(kind, namespace, name string) *manifest.Resource {
	if r := v.Find(kind, namespace, name); r != nil && !v.InSnapshot(r) {
		return r
	}
	made := v.products().made
	return cmp.Or(made[reference{kind, namespace, name}], made[reference{kind, "", name}])
}

// IsCustom reports whether a resource is of a kind that a cluster gains with a controller.
func IsCustom(r *manifest.Resource) bool {
	group := r.Group()
	isKubernetes := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") && !strings.HasPrefix(group, "gateway.")
	return !isKubernetes && group != "podmend.dev"
}

// MayMakeAnything reports whether a resource is an operator's, of which it is unknown what it makes.
func MayMakeAnything(r *manifest.Resource) bool {
	return IsCustom(r) && controllerOf(r) == nil
}

// IsCopied reports whether a controller copies the resource into other namespaces.
func IsCopied(r *manifest.Resource) bool {
	return cluster.MetadataOf(r).Asks(controllers().copies)
}

// MayBeCopied is IsCopied, also where the copies are asked for from elsewhere.
func MayBeCopied(r *manifest.Resource) bool {
	return IsCopied(r) || cluster.MetadataOf(r).Asks(controllers().lends)
}

// products is what controllers do for the custom resources of the input.
type products struct {
	// made holds the Secrets and ConfigMaps that they make, each with its resource.
	made map[reference]*manifest.Resource
	// bound holds the kinds that give an identity to each ServiceAccount.
	bound map[reference][]string
	// mutated holds the namespaces whose pods they add to. "" stands for all.
	mutated map[string]bool
}

type productsKey struct{}

func (v *View) products() products {
	return Memo(v, productsKey{}, func(v *View) products {
		all := products{map[reference]*manifest.Resource{}, map[reference][]string{}, map[string]bool{}}
		for kind, c := range controllers().byKind {
			for r := range v.OfKind(kind) {
				all.add(c, r, v.Namespace(r))
			}
		}
		return all
	})
}

func (p products) add(c *controller, r *manifest.Resource, namespace string) {
	namespace = cmp.Or(c.Namespace.Field(r.Root()).Text(), namespace)
	if c.Everywhere {
		namespace = ""
	}
	if c.MutatesPods {
		p.mutated[namespace] = true
	}
	for _, name := range c.Names.Places(r.Root()) {
		for _, kind := range c.Makes {
			p.made[reference{kind, namespace, name.Text()}] = r
		}
		if c.BindsAccount {
			key := reference{cluster.KindAccount, namespace, name.Text()}
			p.bound[key] = append(p.bound[key], r.Kind)
		}
	}
}

// SecretMadeBy returns the name of the Secret that a resource such as a
// SealedSecret creates, and the field that sets its type. The field is zero
// for other resources, and where the type is not this one's to decide.
func SecretMadeBy(r *manifest.Resource) (name string, typeField manifest.Value) {
	c := controllerOf(r)
	if c == nil || !workload.IsDeployed(r) || cluster.MetadataOf(r).Asks(c.Fills) {
		return "", manifest.Value{}
	}
	if slices.Contains(c.NotOwning, c.Policy.Field(r.Root()).Text()) {
		return "", manifest.Value{}
	}
	return c.Names.Field(r.Root()).Text(), c.Type.Field(r.Root())
}

func controllerOf(r *manifest.Resource) *controller {
	return controllers().byKind[r.Kind+"."+r.Group()]
}

// controller is one entry of controllers.yaml, which describes the fields.
type controller struct {
	Source       string        `yaml:"source"`
	Fills        []string      `yaml:"fills"`
	Copies       []string      `yaml:"copies"`
	Lends        []string      `yaml:"lends"`
	Group        string        `yaml:"group"`
	Kinds        []string      `yaml:"kinds"`
	Makes        []string      `yaml:"makes"`
	BindsAccount bool          `yaml:"bindsAccount"`
	MutatesPods  bool          `yaml:"mutatesPods"`
	Names        workload.Path `yaml:"names"`
	Namespace    workload.Path `yaml:"namespace"`
	Everywhere   bool          `yaml:"everywhere"`
	Type         workload.Path `yaml:"type"`
	Policy       workload.Path `yaml:"policy"`
	NotOwning    []string      `yaml:"notOwning"`
}

// controllerIndex is the table, arranged for look-ups.
type controllerIndex struct {
	byKind               map[string]*controller
	fills, copies, lends []string
}

//go:embed controllers.yaml
var controllerTable string

var controllers = sync.OnceValue(func() controllerIndex {
	index := controllerIndex{byKind: map[string]*controller{}}
	for _, c := range manifest.Table[[]*controller](controllerTable)() {
		index.fills, index.copies = append(index.fills, c.Fills...), append(index.copies, c.Copies...)
		index.lends = append(index.lends, c.Lends...)
		for _, kind := range c.Kinds {
			index.byKind[kind+"."+c.Group] = c
		}
	}
	return index
})
