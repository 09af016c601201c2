package startup

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

//go:embed directories.yaml
var directoryTable string

var directories = manifest.Table[struct {
	Programs          []string `yaml:"programs"`
	Drivers           []string `yaml:"drivers"`
	DeviceAnnotations []string `yaml:"deviceAnnotations"`
}](directoryTable)

type imageKey struct {
	facts    *image.Facts
	supposed *profile.Image
}

// root returns the container's image, as far as nothing unseen can be mounted over it.
func (c *Container) root() *vfs.Node {
	root := inventory.Cached(c.Walk.inventory, imageKey{c.Facts, c.supposed()}, func() *vfs.Node {
		if c.Facts == nil {
			return unknownRoot(c.supposed())
		}
		return vfs.FromImage(c.Facts)
	})
	if c.Facts == nil {
		return root
	}
	if c.Omits(workload.Additions) {
		root = c.untouchedByOperator(root)
	}
	if c.getsDrivers() {
		for _, dir := range directories().Drivers {
			root = withUnknownEntries(root, dir)
		}
	}
	return root
}

// untouchedByOperator returns the part of an image that an operator leaves as it is.
func (c *Container) untouchedByOperator(root *vfs.Node) *vfs.Node {
	whole, visible := vfs.New(root, false, nil), vfs.UnseenDir()
	for _, dir := range directories().Programs {
		visible = visible.Put(linux.Split(dir), whole.At(vfs.Location{Path: dir}))
	}
	resource := c.Pod.Resource
	for _, name := range inventory.Cached(c.Walk.inventory, namedPathsKey{resource}, func() []string { return namedPaths(resource.Root().Get("spec")) }) {
		if place := whole.Resolve(name, nil).Path; slices.ContainsFunc(directories().Programs, func(dir string) bool { return overlap(place, dir) }) {
			visible = visible.Put(linux.Split(place), vfs.Unseen(nil))
		}
	}
	return visible
}

type namedPathsKey struct{ version *manifest.Resource }

// namedPaths returns the places where a resource may ask its operator to put
// something, as Argo's artifacts and Tekton's workspaces do. Volumes are followed by themselves.
func namedPaths(v manifest.Value) []string {
	var names []string
	for _, item := range v.Items() {
		names = append(names, namedPaths(item)...)
	}
	for key, value := range v.Entries() {
		switch {
		case key == "volumes" || key == "volumeMounts":
		case !value.IsScalar():
			names = append(names, namedPaths(value)...)
		case key != "path" && key != "mountPath":
		case path.IsAbs(value.Text()) && path.Clean(value.Text()) != "/":
			names = append(names, value.Text())
		}
	}
	return names
}

// getsDrivers reports whether the runtime may add files for a device, as it adds nvidia-smi.
func (c *Container) getsDrivers() bool {
	resources := c.Field.Unplaced().Get("resources")
	for _, list := range []string{"limits", "requests"} {
		for name := range resources.Get(list).Entries() {
			if strings.Contains(name, "/") {
				return true
			}
		}
	}
	for name := range c.Variables.Vars {
		if strings.HasSuffix(name, "_VISIBLE_DEVICES") {
			return true
		}
	}
	return resources.Has("claims") || c.Pod.Spec.TextOf("runtimeClassName") != "" ||
		c.Pod.Annotations.Exists() && cluster.NewMetadata(c.Pod.Annotations).Asks(directories().DeviceAnnotations)
}

// withUnknownEntries returns the tree in which a directory keeps its entries, and may have others.
func withUnknownEntries(root *vfs.Node, dir string) *vfs.Node {
	place := vfs.New(root, false, nil).Resolve(dir, nil)
	if place.Node == nil {
		return root.Put(linux.Split(place.Path), vfs.Unseen(nil))
	}
	kept := map[string]*vfs.Node{}
	names, _ := place.Node.Names()
	for _, name := range names {
		kept[name] = place.Node.Child(name)
	}
	return root.Put(linux.Split(place.Path), place.Node.Opened(nil).WithChildren(kept))
}
