package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

// look finds the file that a word names. A file whose name is unknown may be anything.
func (t *tool) look(w Word, follow bool) vfs.Place {
	t.spend(len(t.absolute(w.Text)) / bytesPerStep)
	switch {
	case !Known(w.Text):
		return vfs.Place{Path: UnknownDir, Node: vfs.Unseen(nil), Parent: vfs.Unseen(nil), Mount: t.fs.Mounts()[0]}
	case w.Text == "":
		return vfs.Place{Mount: t.fs.Mounts()[0]}
	case follow:
		return t.fs.Resolve(t.absolute(w.Text), t.User)
	default:
		return t.fs.ResolveLink(t.absolute(w.Text), t.User)
	}
}

// place finds a file to change, and reports whether its name is known. If it is not, anything in its directory may change.
func (t *tool) place(w Word) (vfs.Place, bool) {
	return t.look(w, true), t.nameKnown(w)
}

// entry is like place, but does not follow a link at the end of the path.
func (t *tool) entry(w Word) (vfs.Place, bool) {
	return t.look(w, false), t.nameKnown(w)
}

func (t *tool) nameKnown(w Word) bool {
	if !Known(w.Text) {
		t.changeAnything(t.knownPart(w), w, nil)
	}
	return Known(w.Text)
}

// knownPart returns the directory below which a partly unknown path lies.
func (t *tool) knownPart(w Word) vfs.Place {
	dir := "/"
	if known, _, _ := strings.Cut(w.Text, Unknown); known != "" {
		dir, _ = path.Split(t.absolute(known))
	}
	return t.fs.Resolve(dir, nil)
}

// changeAnything lets the tool do anything at and below a place.
func (t *tool) changeAnything(place vfs.Place, w Word, origin *vfs.Origin) {
	t.doubt()
	t.record(w, place, false)
	t.fs = t.fs.Disturb(place.Path, t.User, origin)
}

func (t *tool) record(w Word, place vfs.Place, onlyAttributes bool) {
	if t.mayLeadIntoVolume(place) {
		t.result.WroteThroughUnknown = true
	}
	repeated := func(old Write) bool { return old.Place.Path == place.Path && old.OnlyAttributes == onlyAttributes }
	list := &t.result.Writes
	if i := slices.IndexFunc(*list, repeated); i >= 0 {
		first := &(*list)[i]
		isThisStep := func(old Write) bool { return old.Word.At == w.At }
		list = &first.Later
		if isThisStep(*first) || slices.ContainsFunc(first.Later, isThisStep) {
			return
		}
	}
	if len(*list) < maxEntries {
		*list = append(*list, Write{Call: t.call, Word: w, Place: place, OnlyAttributes: onlyAttributes, Manner: t.manner})
	}
}

// mayLeadIntoVolume reports whether a link in an unknown image could take a write at a place to a volume.
func (t *tool) mayLeadIntoVolume(place vfs.Place) bool {
	mayBeLink := place.ThroughUnknown || place.HasKind(vfs.Anything)
	inUnknownImage := t.Facts == nil && place.InImage() && !linux.WithinAny(place.Path, "/tmp", UnknownDir)
	return place.Anywhere || mayBeLink && inUnknownImage
}

// present checks that a file to work on is there.
func (t *tool) present(w Word, place vfs.Place) bool {
	t.needed = append(t.needed, place.Path)
	if place.Barred {
		return t.need(vfs.No, Unreadable, w, place)
	}
	return t.need(place.Exists(), NoSource, w, place)
}

func (t *tool) readable(w Word, place vfs.Place) bool {
	return t.present(w, place) && (place.Node.Kind == vfs.Link || t.need(t.User.Can(vfs.Read, place.Node), Unreadable, w, place))
}

// read returns the contents of a file.
func (t *tool) read(w Word) stream {
	if isDevice(w.Text) {
		if w.Text != "/dev/null" {
			t.doubt()
		}
		return stream{text: Unknown}
	}
	place := t.look(w, true)
	if !t.readable(w, place) || !t.need(place.Is(vfs.Dir).Not(), IsDirectory, w, place) {
		return stream{}
	}
	if place.Node.Content == nil || place.Node.Maybe {
		return stream{text: Unknown, origin: place.Node.Origin}
	}
	return stream{text: place.Node.Content.Text, origin: place.Node.Origin}
}

// onWritableMount checks that the mount allows a change.
func (t *tool) onWritableMount(w Word, place vfs.Place) bool {
	writable := vfs.Is(!place.Mount.ReadOnly)
	if writable == vfs.No && linux.Within(place.Path, UnknownDir) {
		writable = vfs.Maybe // The working directory may be a volume.
	}
	return t.need(writable, ReadOnly, w, place)
}

// mayCreate checks that an entry can be added to, or taken from, the directory of a place.
func (t *tool) mayCreate(w Word, place vfs.Place) bool {
	switch {
	case place.Barred:
		return t.need(vfs.No, Denied, w, place)
	case place.Parent == nil:
		return t.need(vfs.No, NoDirectory, w, place)
	case place.Unsure:
		t.doubt()
	}
	return t.onWritableMount(w, place) && t.need(t.User.Can(vfs.Write, place.Parent), Denied, w, place)
}

// vacant checks that no file is at a place, unless the tool is told to replace it.
func (t *tool) vacant(w Word, place vfs.Place, force bool) bool {
	return force || t.need(place.Exists().Not(), Exists, w, place)
}

// mayRemove checks that what is at a place can be unlinked or replaced.
func (t *tool) mayRemove(w Word, place vfs.Place) bool {
	if isMountedFile := place.Is(vfs.File) == vfs.Yes && place.Path == place.Mount.Path; isMountedFile && place.Mount.ReadOnly {
		return t.onWritableMount(w, place)
	}
	if place.Node != nil && len(t.fs.MountsWithin(place.Path)) > 0 {
		t.giveUp() // A mount point is busy, but a tool may have done part of its work.
		return false
	}
	if !t.mayCreate(w, place) {
		return false
	}
	if place.Node != nil && place.Parent.Mode&linux.Sticky != 0 && t.User.Controls(place.Node).Or(t.User.Owns(place.Parent)) != vfs.Yes {
		t.doubt()
	}
	return true
}

// fresh returns a new file of the user's in the directory of a place.
func (t *tool) fresh(kind vfs.Kind, mode int64, place vfs.Place) *vfs.Node {
	n := &vfs.Node{Kind: kind, Mode: mode, UID: t.User.UID, GID: t.User.GID, Origin: &vfs.Origin{Container: t.Container}}
	switch parent := place.Parent; {
	case parent == nil || parent.Mode == vfs.Unknown || parent.MaySetgid:
		n.GID, n.MaySetgid = vfs.Unknown, kind != vfs.File && kind != vfs.Link
	case parent.Mode&linux.Setgid != 0:
		n.GID = parent.GID
		if kind == vfs.Dir && mode != vfs.Unknown {
			n.Mode |= linux.Setgid
		}
	}
	return n
}

func (t *tool) put(w Word, place vfs.Place, n *vfs.Node) {
	t.spend(1 + t.weight())
	if n != nil {
		t.record(w, place, false)
	} else if place.Node != nil && !place.InImage() {
		t.result.Removes = true
	}
	t.fs, t.changed = t.fs.Put(place, n), append(t.changed, place.Path)
}

// write opens a file as a redirection does, and puts content in it.
func (t *tool) write(w Word, place vfs.Place, content stream, appending bool) bool {
	t.aim(place)
	file := t.fresh(vfs.File, 0o666&^t.umask, place)
	file.Content = &vfs.Content{}
	switch old := place.Node; {
	case w.hasFinalSlash():
		return t.need(vfs.No, IsDirectory, w, place)
	case old == nil:
		if !t.mayCreate(w, place) {
			return false
		}
	case !t.need(place.Is(vfs.Dir).Not(), IsDirectory, w, place) || !t.onWritableMount(w, place):
		return false
	case place.Exists() != vfs.Yes || old.Kind != vfs.File:
		if t.User.Can(vfs.Write, old).And(t.User.Can(vfs.Write, place.Parent)) != vfs.Yes || place.Unsure {
			t.doubt()
		}
		file.Mode, file.UID, file.GID = vfs.Unknown, vfs.Unknown, vfs.Unknown
		if appending {
			file.Content = nil
		}
	case !t.need(t.User.Can(vfs.Write, old), Denied, w, place):
		return false
	case appending:
		file = old
	default:
		file.Mode, file.UID, file.GID = old.Mode, old.UID, old.GID
	}
	t.put(w, place, appended(file, content))
	return true
}

// lacksOwnerRights reports whether the user may be a root that cannot give files away. Tools then fail to keep their owners.
func (t *tool) lacksOwnerRights() bool {
	return t.User.Root != vfs.No && t.User.Bounding.Has(linux.CapChown|linux.CapDACOverride|linux.CapFowner) != vfs.Yes
}
