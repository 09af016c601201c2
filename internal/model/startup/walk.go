// Package startup follows what the kubelet would do to start a pod: make the
// volumes, and for each container in turn mount them and run its command.
// It records what happened and judges nothing.
package startup

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// Start is a pod's start on each architecture that it may run on.
type Start struct {
	Pod       *workload.Pod
	Nodes     cluster.Nodes
	Injection cluster.Injection
	// MountsToken says whether admission mounts a service account token.
	MountsToken vfs.Truth
	// Walks is empty for a pod with an [Obstacle].
	Walks []*Walk
	// Profiles is nil for a start that rests on facts alone.
	Profiles *profile.Set

	inventory *inventory.View
	cluster   cluster.Cluster
	images    *image.Store
	scripts   *shell.Cache
}

// Walk is a pod's start on one architecture.
type Walk struct {
	*Start
	// Arch is the node's architecture, or "" when the nodes are unknown.
	Arch       string
	Volumes    []*Volume
	Containers []*Container

	// platform picks the facts of each image.
	platform string
	// stores holds the volumes' contents so far, in the order of Volumes.
	stores []*vfs.Node
	faults []*shell.Fault
	// newVolumes marks the walk that another keeps as its onNewVolumes.
	newVolumes   bool
	onNewVolumes *Walk
}

// Container is what happened to one container.
type Container struct {
	*workload.Container
	Walk *Walk
	// Facts is nil for an unknown image. Floating says that they may be out of date.
	Facts    *image.Facts
	Floating bool
	// Profile is nil if the image has none.
	Profile *profile.Profile

	Identity
	Variables shell.Env
	// Mounts holds the container's mounts and its token's, in the order that the runtime makes them.
	Mounts []*Mount
	// ImageFS is the image alone, and FS what the command starts with.
	ImageFS, FS vfs.FS
	// Runs holds the command first, and then its hooks and probes.
	Runs []*Run
	// Rerun is the command once more, on the volumes as the pod's first start left them. It may be nil.
	Rerun *shell.Result

	declared *declared
	memos    []fact
	// changesUser keeps the answer of ChangesUser. It is Maybe until that is first called.
	changesUser vfs.Truth
}

// Follow walks through the start of a pod.
func Follow(pod *workload.Pod, view *inventory.View, c cluster.Cluster, images *image.Store) *Start {
	return Suppose(pod, view, c, images, nil)
}

// Suppose is [Follow], but takes the word of an image's profile where there are no facts.
func Suppose(pod *workload.Pod, view *inventory.View, c cluster.Cluster, images *image.Store, profiles *profile.Set) *Start {
	s := &Start{Pod: pod, Profiles: profiles, Nodes: pod.Nodes(c), Injection: view.Injection(pod, c), inventory: view, cluster: c, images: images}
	s.scripts = inventory.Cached(view, scriptsKey{}, func() *shell.Cache { return new(shell.Cache) })
	s.MountsToken = s.mountsToken()
	if ObstacleOf(pod, s.Nodes) != 0 {
		return s
	}
	for _, arch := range s.Nodes.Arch {
		s.Walks = append(s.Walks, s.walk(arch, arch))
	}
	if len(s.Walks) == 0 {
		for _, platform := range s.platforms() {
			s.Walks = append(s.Walks, s.walk("", platform))
		}
	}
	return s
}

type scriptsKey struct{}

// platforms lists the architectures for which the pod's images differ.
func (s *Start) platforms() []string {
	var all []string
	for _, c := range s.Pod.Containers {
		if platforms := s.images.Lookup(c.Image).Platforms; len(platforms) > 1 {
			for _, facts := range platforms {
				all = append(all, facts.Arch)
			}
		}
	}
	if len(all) == 0 {
		return []string{""}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *Start) walk(arch, platform string) *Walk {
	return s.follow(&Walk{Start: s, Arch: arch, platform: platform})
}

func (s *Start) follow(w *Walk) *Walk {
	for _, v := range s.Pod.Volumes {
		volume, contents := w.makeVolume(v)
		w.Volumes, w.stores = append(w.Volumes, volume), append(w.stores, contents)
	}
	for i, spec := range s.Pod.Containers {
		if spec.Role == workload.Main && i > 0 && s.Pod.Containers[i-1].Role != workload.Main {
			w.reinitialise()
		}
		c := &Container{Container: spec, Walk: w}
		w.Containers = append(w.Containers, c)
		c.Facts, c.Floating = w.pull(spec.Image)
		c.Floating = c.Floating || c.Facts != nil && c.HasImageTrigger()
		if !c.Omits(workload.Additions | workload.Defaults) {
			c.Profile = w.Profiles.OfImage(spec.Image, c.Facts)
		}
		c.Identity, c.Variables = c.identify(), c.environment()
		c.ImageFS = vfs.New(c.root(), false, nil)
		c.FS, c.Mounts = c.mount(w.stores)
		w.stores = w.volumesOf(c.FS)
		c.run()
	}
	return w
}

func (w *Walk) pull(name string) (facts *image.Facts, floating bool) {
	found := w.images.Lookup(name)
	for _, facts := range found.Platforms {
		// An image with one platform is pulled whatever the node is.
		if facts.Arch == w.platform || len(found.Platforms) == 1 {
			return facts, found.Floating
		}
	}
	return nil, false
}

// volumesOf returns the contents that a container's file system has for the pod's volumes.
func (w *Walk) volumesOf(fs vfs.FS) []*vfs.Node {
	stores := make([]*vfs.Node, len(w.Volumes))
	for i, v := range w.Volumes {
		stores[i] = fs.Store(v.Store)
	}
	return stores
}

// VolumeAt returns the volume of the pod that holds a location, or nil.
func (w *Walk) VolumeAt(l vfs.Location) *Volume {
	if l.Store < 1 || l.Store > len(w.Volumes) {
		return nil
	}
	return w.Volumes[l.Store-1]
}

// config returns the configuration of the container's image, or nil if it is unknown.
func (c *Container) config() *image.Config {
	if c.Facts == nil {
		return nil
	}
	return c.Facts.Config
}

// Earlier returns the containers that start before c.
func (c *Container) Earlier() []*Container {
	return c.Walk.Containers[:slices.Index(c.Walk.Containers, c)]
}

// Later returns the containers that start after c.
func (c *Container) Later() []*Container {
	return c.Walk.Containers[len(c.Earlier())+1:]
}

// data reads a ConfigMap or Secret of the pod's namespace.
func (s *Start) data(kind, name string) *inventory.Data {
	return s.inventory.Data(kind, s.inventory.Namespace(s.Pod.Resource), name)
}

// wholeData is data for an envFrom or a volume that takes all its keys. Past maxKeys they are unknown.
func (s *Start) wholeData(kind, name string) *inventory.Data {
	if data := s.data(kind, name); data != nil && len(data.Keys) <= maxKeys {
		return data
	}
	return nil
}

// IsOfAnotherPod reports whether a field lies in another pod of the same resource.
func (s *Start) IsOfAnotherPod(field manifest.Value) bool {
	holds := func(pod *workload.Pod) bool {
		return pod.Spec.Valid() && field.IsWithin(pod.Spec) ||
			slices.ContainsFunc(pod.Containers, func(c *workload.Container) bool { return c.Field.Valid() && field.IsWithin(c.Field) })
	}
	return !holds(s.Pod) && slices.ContainsFunc(s.inventory.Pods(s.Pod.Resource), holds)
}

// Platform returns the architecture whose images the walk has used, or "" if they are the same on all.
func (w *Walk) Platform() string {
	return w.platform
}

// fact is what [Memo] keeps. A container has a handful.
type fact struct{ key, value any }

// Memo computes a fact about a container once, for the rules that share it. Like the walk, it is not safe for concurrent use.
// As with context values, a key should be of a type of the caller's own.
func Memo[K comparable, V any](c *Container, key K, compute func() V) V {
	for _, known := range c.memos {
		if known.key == key {
			return known.value.(V) // The key's type decides V.
		}
	}
	value := compute()
	c.memos = append(c.memos, fact{key, value})
	return value
}
