package workload

import "github.com/podmend/podmend/internal/facts/cluster"

// PodLayout says where the parts of one pod lie. Its paths start at At.
type PodLayout struct {
	// At leads to the pod, or through lists to several. It is the resource itself if empty.
	At Path `yaml:"at"`
	// When names a field without which there is no pod.
	When Path `yaml:"when"`
	// Name tells the pod from the others of its resource.
	Name string `yaml:"name"`

	// Partial says that an operator adds containers, volumes, mounts, env and security settings.
	Partial bool `yaml:"partial"`
	// Verbatim says that it still passes on the user's own containers as they are written.
	Verbatim bool `yaml:"verbatim"`
	// KeepsIDs says that it sets no user or group of its own.
	KeepsIDs bool `yaml:"keepsIDs"`
	// RootBecomes is the uid that it puts in the place of runAsUser: 0, if any.
	RootBecomes int64 `yaml:"rootBecomes"`
	// DropsUnmountedVolumes says that it takes from Volumes only what its own containers mount.
	DropsUnmountedVolumes bool `yaml:"dropsUnmountedVolumes"`
	// Templated says that strings may hold the operator's own variables.
	Templated bool `yaml:"templated"`
	// Adds lists the little that is added to a pod which is otherwise whole.
	Adds cluster.Injected `yaml:"adds"`

	// Template is a PodTemplateSpec and PodSpec a bare PodSpec. Either supplies
	// every part below: a single field where none is given, a list in addition.
	Template Path `yaml:"template"`
	PodSpec  Path `yaml:"podSpec"`
	// Selector is a field that the whole object needs, so that its lack shows a patch.
	Selector Path `yaml:"selector"`
	// PodSpecPatches are strings with a patch that the operator applies to the finished pod spec.
	PodSpecPatches []Path `yaml:"podSpecPatches"`
	// Refuses lists fields of a pod that the kind does not take, so that no repair may write them.
	Refuses []Path `yaml:"refuses"`
	// NeedsContainers says that the kind refuses a pod spec without the key containers.
	NeedsContainers bool `yaml:"needsContainers"`

	Labels          Path `yaml:"labels"`
	Annotations     Path `yaml:"annotations"`
	NodeSelector    Path `yaml:"nodeSelector"`
	Affinity        Path `yaml:"affinity"`
	SecurityContext Path `yaml:"securityContext"`
	// GatedSecurityContext says that the field may be refused, so no repair may create it.
	GatedSecurityContext bool `yaml:"gatedSecurityContext"`

	ServiceAccount Path `yaml:"serviceAccount"`
	// DefaultAccount says that a partial pod which names no account runs as "default".
	DefaultAccount bool               `yaml:"defaultAccount"`
	PullSecrets    []PullSecretLayout `yaml:"pullSecrets"`
	// PullSecretsViaAccount says that the operator puts the pull secrets only
	// on an account that it creates, and never on "default".
	PullSecretsViaAccount bool `yaml:"pullSecretsViaAccount"`

	Volumes []Path `yaml:"volumes"`
	// VolumeSource is the key under which each volume holds its source, if not beside its name.
	VolumeSource   string `yaml:"volumeSource"`
	ClaimTemplates Path   `yaml:"claimTemplates"`

	Containers         []ContainerLayout         `yaml:"containers"`
	OperatorContainers []OperatorContainerLayout `yaml:"operatorContainers"`
	// Unnamed is the name that the operator gives a container which has none.
	Unnamed string `yaml:"unnamed"`

	// guessed marks a layout that no table describes.
	guessed bool
}

// PullSecretLayout is a field that names pull secrets.
type PullSecretLayout struct {
	At Path `yaml:"at"`
	// Shape is References if empty.
	Shape Shape `yaml:"shape"`
	// Ignored says that the operator accepts the field and never reads it.
	Ignored bool `yaml:"ignored"`
	// Unless names a field with which the operator leaves pull secrets to the user's own account.
	Unless Path `yaml:"unless"`
}

// Shape is the type of a field that names pull secrets.
type Shape string

// The shapes.
const (
	References Shape = "references" // [{name: a}]
	Names      Shape = "names"      // [a]
	OneName    Shape = "name"       // a
)

// ContainerLayout leads to Container objects that the user writes.
type ContainerLayout struct {
	At   Path `yaml:"at"`
	Init bool `yaml:"init"`
	// Script is the key of the container's inline script.
	Script string `yaml:"script"`
	// Defaults is a container whose fields stand in for those that these lack.
	Defaults Path `yaml:"defaults"`
}

// OperatorContainerLayout is a container that the operator makes. A user's
// container of the same name is merged over it.
type OperatorContainerLayout struct {
	Name  string `yaml:"name"`
	Init  bool   `yaml:"init"`
	Image Path   `yaml:"image"`
	// Tag is given where Image holds only the repository.
	Tag             Path `yaml:"tag"`
	Env             Path `yaml:"env"`
	SecurityContext Path `yaml:"securityContext"`
	Mounts          Path `yaml:"mounts"`
}
