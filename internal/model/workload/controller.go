package workload

import (
	"cmp"
	_ "embed"
	"sync"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

// Made reports whether another resource, such as an ExternalSecret, may make
// or fill the ConfigMap or Secret.
func (x *Index) Made(kind, namespace, name string) bool {
	return x.made[reference{kind, namespace, name}] || x.made[reference{kind, "", name}]
}

// IsCopied reports whether a controller copies the resource into other namespaces.
func IsCopied(r *manifest.Resource) bool {
	return cluster.MetadataOf(r).Asks(controllers().copies)
}

// addProducts notes the objects that a custom resource makes or binds.
func (x *Index) addProducts(r *manifest.Resource) {
	c := controllerOf(r)
	if c == nil {
		return
	}
	namespace := cmp.Or(c.Namespace.field(r.Root()).Text(), x.Namespace(r))
	if c.Everywhere {
		namespace = ""
	}
	for _, name := range c.Names.places(r.Root()) {
		for _, kind := range c.Makes {
			x.made[reference{kind, namespace, name.Text()}] = true
		}
		if c.BindsAccount {
			key := reference{"ServiceAccount", namespace, name.Text()}
			x.bound[key] = append(x.bound[key], r.Kind)
		}
	}
}

// SecretMadeBy returns the name of the Secret that a resource such as a
// SealedSecret creates, and the field that sets its type. The field is zero
// for other resources, and where the type is not this one's to decide.
func SecretMadeBy(r *manifest.Resource) (name string, typeField manifest.Value) {
	c := controllerOf(r)
	if c == nil || !IsDeployed(r) || cluster.MetadataOf(r).Asks(c.Fills) {
		return "", manifest.Value{}
	}
	if policy := c.Policy.field(r.Root()).Text(); policy == "Merge" || policy == "CreateOrMerge" || policy == "None" {
		return "", manifest.Value{}
	}
	return c.Names.field(r.Root()).Text(), c.Type.field(r.Root())
}

func controllerOf(r *manifest.Resource) *controller {
	return controllers().byKind[groupKind{r.Group(), r.Kind}]
}

// controller is one entry of controllers.yaml, which describes the fields.
type controller struct {
	Source       string   `yaml:"source"`
	Fills        []string `yaml:"fills"`
	Copies       []string `yaml:"copies"`
	Group        string   `yaml:"group"`
	Kinds        []string `yaml:"kinds"`
	Makes        []string `yaml:"makes"`
	BindsAccount bool     `yaml:"bindsAccount"`
	Names        Path     `yaml:"names"`
	Namespace    Path     `yaml:"namespace"`
	Everywhere   bool     `yaml:"everywhere"`
	Type         Path     `yaml:"type"`
	Policy       Path     `yaml:"policy"`
}

// controllerIndex is the table, arranged for look-ups.
type controllerIndex struct {
	byKind        map[groupKind]*controller
	fills, copies []string
}

//go:embed controllers.yaml
var controllerTable string

var controllers = sync.OnceValue(func() controllerIndex {
	index := controllerIndex{byKind: map[groupKind]*controller{}}
	for _, c := range manifest.Table[[]*controller](controllerTable)() {
		index.fills, index.copies = append(index.fills, c.Fills...), append(index.copies, c.Copies...)
		for _, kind := range c.Kinds {
			index.byKind[groupKind{c.Group, kind}] = c
		}
	}
	return index
})
