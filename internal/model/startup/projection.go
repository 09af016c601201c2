package startup

import (
	"cmp"
	"maps"
	"path"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// project lays a volume out as the kubelet does, with each name a link into
// ..data, since that is why cp -r copies links that dangle.
func (w *Walk) project(v *Volume) *vfs.Node {
	mode := v.Source.Get("defaultMode")
	for _, ref := range v.DataRefs() {
		w.projectData(v, ref, mode)
	}
	if v.Kind == workload.DownwardAPI {
		w.projectItems(v, v.Source, mode)
	}
	for _, source := range v.Source.Get("sources").Items() {
		w.projectSource(v, source, mode)
	}

	const payload = "..timestamp"
	gid, _ := w.fsGroup()
	link := func(target string) *vfs.Node { return &vfs.Node{Kind: vfs.Link, Mode: 0o777, Target: target} }
	top := &vfs.Node{Kind: vfs.Dir, Mode: 0o777, GID: gid}
	data := &vfs.Node{Kind: vfs.Dir, Mode: 0o755, GID: gid}
	links, files := map[string]*vfs.Node{"..data": link(payload)}, map[string]*vfs.Node{}
	for _, file := range v.Files {
		switch names := linux.Split(file.Path); len(names) {
		case 0:
			top, data = top.OpenedTo(file.Node), data.OpenedTo(file.Node)
		case 1:
			links[names[0]], files[names[0]] = link("..data/"+names[0]), file.Node
		default:
			links[names[0]], data = link("..data/"+names[0]), data.Put(names, file.Node)
		}
	}
	links[payload] = data.WithChildren(files)
	maps.Copy(links, w.nestedMountPoints(v))
	return top.WithChildren(links)
}

// nestedMountPoints returns the directories that the kubelet makes in a
// projection for the mounts inside it. They take the place of files of their names.
// Source: pkg/volume/util/nested_volumes.go of Kubernetes.
func (w *Walk) nestedMountPoints(v *Volume) map[string]*vfs.Node {
	points := map[string]*vfs.Node{}
	for _, c := range w.Pod.Containers {
		for _, outer := range c.Mounts {
			if outer.Volume != v.Volume || outer.Path == "" {
				continue
			}
			for inner := range w.mountsOf(c) {
				if inner.Path != outer.Path && outer.Path != "/" && linux.Within(inner.Path, outer.Path) {
					names := linux.Split(inner.Path[len(outer.Path):])
					points[names[0]] = points[names[0]].Put(names[1:], &vfs.Node{Kind: vfs.Dir, Mode: 0o755})
				}
			}
		}
	}
	return points
}

// projectSource adds the files of a projected volume's source, other than a ConfigMap or Secret.
func (w *Walk) projectSource(v *Volume, source, mode manifest.Value) {
	switch token := source.Get("serviceAccountToken"); {
	case source.Has("configMap") || source.Has("secret"):
	case source.Has("downwardAPI"):
		w.projectItems(v, source.Get("downwardAPI"), mode)
	case token.Exists():
		v.Files = append(v.Files, File{Path: path.Clean(token.TextOf("path")), Node: w.token(mode, w.owner(v, token)), Mode: mode})
	default:
		v.Files, v.Complete = append(v.Files, File{Node: vfs.Unseen(nil)}), false
	}
}

func (w *Walk) projectItems(v *Volume, source, mode manifest.Value) {
	for _, item := range source.Get("items").Items() {
		v.Files = append(v.Files, w.file(item.TextOf("path"), itemMode(item, mode), w.owner(v, item)))
	}
}

// owner returns the field that gives a projected file to a user. It is absent where the API server does not know it.
// Source: ResolvesFsUser in pkg/volume/util of Kubernetes 1.37.
func (w *Walk) owner(v *Volume, item manifest.Value) manifest.Value {
	if w.cluster.Version.Before(1, 37, 0) {
		return manifest.Value{}
	}
	return cmp.Or(existing(item.Get("user")), existing(v.Source.Get("defaultUser")))
}

func itemMode(item, otherwise manifest.Value) manifest.Value {
	if own := item.Get("mode"); own.Exists() {
		return own
	}
	return otherwise
}

func (w *Walk) projectData(v *Volume, ref workload.DataRef, mode manifest.Value) {
	data := w.data(ref.Kind, ref.Name)
	add := func(name, key string, item manifest.Value) {
		file := w.file(name, itemMode(item, mode), w.owner(v, item))
		file.From, file.Key = ref, key
		// A key that may be missing stops the pod, unless it is optional.
		file.Node.Maybe = key == "" || ref.Optional()
		if data != nil {
			file.Node.Maybe = key == "" || !data.Has(key)
		}
		if data != nil && data.Value(key).Exists() && !hasDoubledDollars(data.Value(key).Text()) {
			file.Node.Content = &vfs.Content{Text: data.Value(key).Text(), Field: data.Value(key)}
		}
		v.Files = append(v.Files, file)
	}
	items := ref.Field.Get("items").Items()
	for _, item := range items {
		add(item.TextOf("path"), item.TextOf("key"), item)
	}
	if len(items) > 0 {
		return
	}
	if data = w.wholeData(ref.Kind, ref.Name); data != nil {
		for _, key := range data.Keys {
			add(key, key, manifest.Value{})
		}
	}
	if data == nil || !data.Complete {
		v.Complete = false
		add("", "", manifest.Value{})
	}
}

func (w *Walk) file(name string, mode, owner manifest.Value) File {
	gid, grouped := w.fsGroup()
	node := &vfs.Node{Kind: vfs.File, Mode: defaultMode, GID: gid}
	if owner.Exists() {
		node.UID = idOr(owner, vfs.Unknown)
	}
	if mode.Exists() {
		node.Mode = idOr(mode, vfs.Unknown)
	}
	if node.Mode > MaxMode {
		node.Mode = vfs.Unknown
	}
	if grouped != vfs.No && node.Mode != vfs.Unknown {
		node.Mode |= 0o440
	}
	if name != "" {
		name = path.Clean(name)
	}
	return File{Path: name, Node: node, Mode: mode}
}

// token returns the file of a projected service account token. mode is the volume's defaultMode.
// Source: pkg/volume/projected/projected.go of Kubernetes 1.18.20, 1.19.0 and 1.34.3.
func (w *Walk) token(mode, owner manifest.Value) *vfs.Node {
	token := w.file("", mode, owner).Node
	_, grouped := w.fsGroup()
	switch uid, shared := w.sharedUser(); {
	case grouped != vfs.No:
		token.Mode = 0o640
	case w.cluster.Version.Before(1, 19, 0) || owner.Exists():
		token.Mode = 0o600
	case shared:
		token.Mode, token.UID = 0o600, uid
	}
	return token
}

// sharedUser returns the runAsUser that all of the pod's containers have.
func (w *Walk) sharedUser() (uid int64, shared bool) {
	for i, c := range w.Pod.Containers {
		own, given := setting(c, "runAsUser").Int()
		if !given || i > 0 && own != uid {
			return 0, false
		}
		uid = own
	}
	return uid, true
}
