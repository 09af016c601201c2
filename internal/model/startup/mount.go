package startup

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// tokenPath is where admission mounts the pod's service account token.
const tokenPath = "/var/run/secrets/kubernetes.io/serviceaccount"

// Mount is what happened at one mount.
type Mount struct {
	// Mount has no Field for the service account token.
	workload.Mount
	// Volume is nil when the pod does not show it.
	Volume *Volume
	// Made is the mount in the container's file system.
	Made *vfs.Mount
	// Source is what is mounted.
	Source *vfs.Node
	// Over is what lay at the mount point.
	Over vfs.Place
	// Inside is the mount that holds the mount point, or nil for the image.
	Inside *Mount
	// Obstacle is the path of a file that stands where the mount point needs a directory, if one does.
	Obstacle string

	// Undefined names a variable in subPathExpr that the container lacks, or that is empty. The kubelet refuses it.
	Undefined string
	// ExpandedSubPath is the subPath with the values of its variables, which may be unknown.
	ExpandedSubPath string
	// Created says that the subPath was missing, so that the kubelet made a
	// directory of it, for this mount or an earlier one, and it is still empty.
	Created bool
	// Cause is the failed step that should have written the subPath, if any.
	Cause *shell.Fault
	// Escape is the link at the subPath that leads nowhere in the volume. The kubelet refuses it.
	Escape *vfs.Node

	// volumePath is the expanded subPath, from the volume's root.
	volumePath string
}

// mount builds the container's file system over volumes with the given contents.
func (c *Container) mount(stores []*vfs.Node) (vfs.FS, []*Mount) {
	fs := vfs.New(c.ImageFS.Store(vfs.Image), c.SecurityValue("readOnlyRootFilesystem").IsTrue(), stores)
	unseen := []string{"/dev", "/proc", "/sys", "/etc/hosts", "/etc/hostname", "/etc/resolv.conf"}
	if log := c.Field.TextOf("terminationMessagePath"); path.IsAbs(log) && !strings.HasPrefix(log, "/dev/") {
		unseen = append(unseen, log)
	}
	if fs.Mounts()[0].ReadOnly {
		unseen = append(unseen, c.ImageVolumes()...)
	}
	for _, dir := range unseen {
		fs, _ = fs.MountNode(fs.Resolve(dir, nil).Path, something)
	}

	mounts := c.mountOrder()
	for _, m := range mounts {
		if m.Over = fs.Resolve(m.Path, nil); m.Over.Node == nil {
			m.Obstacle = fileAbove(fs, m.Path)
		}
		if !m.Over.InImage() {
			m.Inside = madeAs(mounts, m.Over.Mount)
		}
		if i := slices.Index(c.Pod.Volumes, m.Mount.Volume); i >= 0 {
			m.Volume = c.Walk.Volumes[i]
		}
		fs = c.attach(fs, m)
	}
	for _, device := range c.Field.Unplaced().Get("volumeDevices").Each("devicePath") {
		if path.IsAbs(device.Text()) {
			fs, _ = fs.MountNode(fs.Resolve(device.Text(), nil).Path, something)
		}
	}
	for _, dir := range c.Walk.Injection.Paths {
		if place := fs.Resolve(dir, nil); len(fs.MountsWithin(place.Path)) == 0 {
			fs, _ = fs.MountNode(place.Path, something)
		} else {
			fs = fs.DisturbMount(&vfs.Mount{Path: place.Path, Source: place.Location()}, vfs.Anyone, nil)
		}
	}
	return fs, mounts
}

func madeAs(mounts []*Mount, made *vfs.Mount) *Mount {
	if i := slices.IndexFunc(mounts, func(m *Mount) bool { return m.Made == made }); i >= 0 {
		return mounts[i]
	}
	return nil
}

func fileAbove(fs vfs.FS, name string) string {
	for dir := path.Dir(name); dir != "/"; dir = path.Dir(dir) {
		if fs.Resolve(dir, nil).Is(vfs.File) == vfs.Yes {
			return dir
		}
	}
	return ""
}

// something is a file or directory of which nothing else is known.
var something = vfs.Something(vfs.Anything, nil)

// mountsOf yields a container's mounts as admission leaves them, with the token.
func (s *Start) mountsOf(c *workload.Container) iter.Seq[workload.Mount] {
	return func(yield func(workload.Mount) bool) {
		getsToken := s.MountsToken != vfs.No
		for _, m := range c.Mounts {
			getsToken = getsToken && m.Path != tokenPath
			if m.Path != "" && m.Path != "/" && !yield(m) {
				return
			}
		}
		if getsToken {
			yield(workload.Mount{Container: c, Path: tokenPath, ReadOnly: true})
		}
	}
}

// mountOrder returns the mounts that are yet to be made, in the runtime's order: outer ones first.
func (c *Container) mountOrder() []*Mount {
	mounts := make([]*Mount, 0, len(c.Container.Mounts)+1)
	for spec := range c.Walk.mountsOf(c.Container) {
		mounts = append(mounts, &Mount{Mount: spec})
	}
	slices.SortStableFunc(mounts, func(a, b *Mount) int {
		return cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/"))
	})
	return mounts
}

func (s *Start) mountsToken() vfs.Truth {
	const key = "automountServiceAccountToken"
	if automount, given := s.Pod.Spec.Unplaced().Get(key).Bool(); given {
		return vfs.Is(automount)
	}
	account := s.inventory.Account(s.Pod)
	if account == nil || s.Pod.Omits(workload.Additions) {
		return vfs.Maybe
	}
	automount, given := account.Root().Unplaced().Get(key).Bool()
	return vfs.Is(automount || !given)
}

func (c *Container) attach(fs vfs.FS, m *Mount) vfs.FS {
	subPath := m.SubPath
	if m.SubPathExpr || c.Pod.Omits(workload.Parameters) {
		subPath, _ = c.declared.expand(subPath, m.SubPathExpr)
	}
	if m.SubPathExpr {
		if m.Undefined = c.undefinedIn(m.SubPath); m.Undefined != "" {
			subPath = shell.Unknown
		}
	}
	m.ExpandedSubPath = subPath
	var source vfs.Location
	switch {
	case m.Volume != nil && shell.Known(subPath):
		fs, source = c.prepare(fs, m, subPath)
	case m.Volume != nil && !m.Volume.IsProjection():
		// Whatever is written here lands somewhere in the volume.
		fs = fs.DisturbMount(&vfs.Mount{Path: "/", Source: vfs.Location{Store: m.Volume.Store, Path: "/"}}, vfs.Anyone, nil)
	}
	if m.Source == nil {
		m.Source = something
	}
	// The runtime makes a missing mount point, which stays in the volume that holds it.
	if m.Over.Node == nil && m.Inside != nil && !m.Over.Mount.ReadOnly {
		fs = fs.Put(m.Over, something)
	}
	if source.InImage() {
		fs, m.Made = fs.MountNode(m.Over.Path, m.Source)
		return fs
	}
	m.Made = &vfs.Mount{Path: m.Over.Path, Source: source, ReadOnly: m.IsReadOnly()}
	return fs.Mount(m.Made)
}

// undefinedIn returns the first variable in a subPathExpr to which nothing gives a value.
func (c *Container) undefinedIn(expr string) string {
	for _, ref := range reference().FindAllString(expr, -1) {
		name, isVariable := strings.CutPrefix(strings.TrimSuffix(ref, ")"), "$(")
		value, isSet := c.declared.vars[name]
		if isVariable && value == "" && (isSet || !c.declared.mayBeSet(name)) {
			return name
		}
	}
	return ""
}

// prepare resolves a subPath on the node, where a link cannot see the container's files.
func (c *Container) prepare(fs vfs.FS, m *Mount, subPath string) (vfs.FS, vfs.Location) {
	m.volumePath = path.Join("/", subPath)
	if top := fs.Store(m.Volume.Store); m.volumePath == "/" && top != nil && top.Kind != vfs.Link {
		m.Source = top
		return fs, vfs.Location{Store: m.Volume.Store, Path: "/"}
	}
	const onNode = "/volume"
	whole := &vfs.Mount{Path: onNode, Source: vfs.Location{Store: m.Volume.Store, Path: "/"}}
	node := vfs.New(&vfs.Node{Kind: vfs.Dir}, false, c.Walk.volumesOf(fs)).Mount(whole)
	place := node.Resolve(path.Join(onNode, m.volumePath), nil)
	switch {
	case place.Via != nil && (place.Mount != whole || place.Node == nil):
		if !place.Via.Maybe {
			m.Escape = place.Via
		}
		return fs, vfs.Location{}
	case place.Node == nil:
		top := fs.Store(m.Volume.Store)
		m.Created, m.Cause = true, shell.Culprit(c.Walk.faults, place.Location())
		m.Source = &vfs.Node{Kind: vfs.Dir, Mode: top.Mode, GID: top.GID}
		m.Volume.created[m.Source] = m
		return fs.Put(place, m.Source), place.Location()
	}
	if first := m.Volume.created[place.Node]; first != nil {
		m.Created, m.Cause = true, first.Cause
	}
	m.Source = place.Node
	return fs, place.Location()
}
