// Package workload finds the pods in each kind of resource, as a read-only view
// in which every value knows its field.
package workload

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

// Pod is one pod that a resource asks for. A Value in it is zero where the
// kind has no such field, and otherwise valid even when it is absent.
type Pod struct {
	Resource *manifest.Resource
	// Name tells the pods of one resource apart. It is empty where a kind has one.
	Name string
	Unknowns

	Spec, Labels, Annotations, SecurityContext, ServiceAccount, VolumeList manifest.Value

	// Containers are in start order: init containers and native sidecars, then the main ones.
	Containers []*Container
	// Volumes include claim templates.
	Volumes []*Volume

	// AccountName is the ServiceAccount that the pod runs as, or empty if an operator chooses it.
	AccountName string
	// PullSecrets are the fields that can name pull secrets, the best one to add to first.
	PullSecrets []PullSecretField
	// PullSecretsViaAccount says that the operator puts the pull secrets only
	// on an account that it creates, and never on "default".
	PullSecretsViaAccount bool

	// Adds is the little that its controller adds to a pod which is otherwise whole.
	Adds cluster.Injected
	// RootBecomes is the uid that an operator puts in the place of runAsUser: 0, if any.
	RootBecomes int64

	nodeSelector, affinity manifest.Value
	refused                []manifest.Value
	needsContainers        bool
	volumes                map[string]*Volume
}

// Volume returns the volume of that name, or nil.
func (p *Pod) Volume(name string) *Volume {
	return p.volumes[name]
}

// MountsOf returns the mounts of a volume in all containers, or for nil those that have none.
func (p *Pod) MountsOf(v *Volume) []Mount {
	var mounts []Mount
	for _, c := range p.Containers {
		for _, m := range c.Mounts {
			if m.Volume == v {
				mounts = append(mounts, m)
			}
		}
	}
	return mounts
}

// HasLastingData reports whether the pod has a volume that outlasts it, and whose files the kubelet would give to an fsGroup.
func (p *Pod) HasLastingData() bool {
	return slices.ContainsFunc(p.Volumes, func(v *Volume) bool {
		return v.Kind == Claim || v.Kind == OtherVolume && !v.Source.IsTrue("readOnly") && v.Source.Key() != "nfs"
	})
}

// PullSecretField is a field that names pull secrets.
type PullSecretField struct {
	Field manifest.Value
	Shape Shape
	// Ignored says that the operator accepts the field and never reads it.
	Ignored bool
}

// Role is a container's part in the start of its pod.
type Role uint8

// The roles.
const (
	// Init runs to its end before the next container starts.
	Init Role = iota
	// Sidecar starts among the init containers and keeps running.
	Sidecar
	// Main starts after all of those.
	Main
)

// Container is one container of a pod.
type Container struct {
	Pod  *Pod
	Name string
	Role Role
	// Field is the container object. It is zero for one that the operator makes.
	Field manifest.Value
	Unknowns

	// Image is empty when it is unknown.
	Image string
	// ImageField is zero where the kind keeps repository and tag apart.
	ImageField manifest.Value
	// Repository is the field that says where the image comes from: ImageField,
	// or the one that holds the image without its tag.
	Repository manifest.Value

	// Script is an inline script. With a Command, its file is the last argument;
	// without one, it is run by its #! line, or else by sh -e.
	Script                                                              manifest.Value
	Command, Args, WorkingDir, Env, EnvFrom, SecurityContext, MountList manifest.Value
	Mounts                                                              []Mount

	// defaults is the container that the operator merges this one over, field by field, if the manifest has one.
	defaults manifest.Value
}

// EnvEntries returns the items of env, after those that the container inherits and does not set itself.
func (c *Container) EnvEntries() []manifest.Value {
	return mergeEnv(c.defaults.Get("env"), c.Env)
}

// EnvValues is [Container.EnvEntries], unplaced.
func (c *Container) EnvValues() []manifest.Value {
	return mergeEnv(c.defaults.Unplaced().Get("env"), c.Env.Unplaced())
}

func mergeEnv(inherited, env manifest.Value) []manifest.Value {
	own := env.Items()
	if inherited == env || inherited.Len() == 0 {
		return own
	}
	isSet := func(entry manifest.Value) bool {
		return slices.ContainsFunc(own, func(other manifest.Value) bool { return other.TextOf("name") == entry.TextOf("name") })
	}
	return append(slices.DeleteFunc(inherited.Items(), isSet), own...)
}

// Security returns a field of the container's securityContext, or else the one that it inherits. The pod's does not count.
func (c *Container) Security(keys ...string) manifest.Value {
	if !c.defaults.Valid() {
		return c.SecurityContext.Get(keys...)
	}
	return either(c.SecurityContext.Get(keys...), c.defaults.Get("securityContext").Get(keys...))
}

// SecurityValue is [Container.Security], unplaced.
func (c *Container) SecurityValue(keys ...string) manifest.Value {
	return either(c.SecurityContext.Unplaced().Get(keys...), c.defaults.Unplaced().Get("securityContext").Get(keys...))
}

// Texts returns the items of the container's command and args, and then the values in its env. It leaves out null ones.
func (c *Container) Texts() []manifest.Value {
	return c.TextsWhere(func(string) bool { return true })
}

// TextsWhere returns those of [Container.Texts] that pass a test. It costs little when none does.
func (c *Container) TextsWhere(test func(string) bool) []manifest.Value {
	return c.Env.AppendWhere(c.Args.AppendWhere(c.Command.AppendWhere(nil, test), test), test, "value")
}

// Mentions reports whether one of the container's [Container.Texts] holds a text.
func (c *Container) Mentions(text string) bool {
	return len(c.TextsWhere(func(item string) bool { return strings.Contains(item, text) })) > 0
}

// NeverPulls reports whether the container runs only an image that its node has already.
func (c *Container) NeverPulls() bool { return c.Field.TextOf("imagePullPolicy") == "Never" }

// HasImageTrigger reports whether OpenShift may put an image stream's image in the place of the container's.
func (c *Container) HasImageTrigger() bool {
	r := c.Pod.Resource
	namesIt := func(params manifest.Value) bool {
		return slices.ContainsFunc(params.Get("containerNames").Items(), func(name manifest.Value) bool { return name.Text() == c.Name })
	}
	return r.Annotation("image.openshift.io/triggers") != "" ||
		r.Root().Has("spec", "triggers") && slices.ContainsFunc(r.Root().Get("spec", "triggers").Each("imageChangeParams"), namesIt)
}

// Mount is one of a container's volumeMounts.
type Mount struct {
	Container *Container
	Field     manifest.Value
	// Path is the mountPath, cleaned and absolute, or empty if there is none.
	Name, Path string
	// SubPath holds subPathExpr when SubPathExpr is set.
	SubPath               string
	SubPathExpr, ReadOnly bool
	// Volume is nil if none has that name.
	Volume *Volume
}

// SubPathField returns the field that SubPath comes from, which may be absent.
func (m Mount) SubPathField() manifest.Value {
	if m.SubPathExpr {
		return m.Field.Get("subPathExpr")
	}
	return m.Field.Get("subPath")
}

// VolumeKind is the source of a volume.
type VolumeKind uint8

// The kinds of volume that podmend tells apart.
const (
	OtherVolume VolumeKind = iota
	EmptyDir
	ConfigMap
	Secret
	Projected
	DownwardAPI
	HostPath
	// Claim is a persistentVolumeClaim, an ephemeral volume or a claim template.
	Claim
	// Image is the contents of an OCI image.
	Image
)

// Volume is one volume of a pod.
type Volume struct {
	// Field is the list item. Source is the emptyDir, secret or other object in
	// it, or a claim template's spec.
	Field, Source manifest.Value
	Name          string
	Kind          VolumeKind
	// Dropped says that the operator does not pass it on to the pod.
	Dropped bool
}
