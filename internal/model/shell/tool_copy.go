package shell

import (
	"path"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

// copier holds the options of a copy.
type copier struct {
	*tool
	recursive, followTop, followAll, preserve, force, keepExisting bool
	// entries counts the files copied; past maxEntries a directory's contents are unknown.
	entries int
}

func (t *tool) cp() {
	args, ok := t.parseCopy("r,R,recursive a,archive p L,dereference H P,no-dereference d f,force n,no-clobber v,verbose " +
		"T,no-target-directory t,target-directory= update=")
	update, given := args.value("update")
	goesByAge, conflicting := given && update.Text != "none", args.has("L", "H") && args.has("P", "d", "a")
	if !ok || goesByAge || conflicting {
		t.giveUp()
		return
	}
	c := copier{tool: t, recursive: args.has("r", "a"), followAll: args.has("L"), preserve: args.has("p", "a"), force: args.has("f")}
	c.keepExisting = args.has("n", "update")
	c.followTop = args.has("L", "H") || !c.recursive && !args.has("P", "d")
	if c.keepExisting && (c.force || t.mayBeBusyBoxBefore(1, 34)) {
		t.doubt() // Older builds of BusyBox have no -n.
	}
	for _, each := range t.transfers(args, true) {
		c.copy(each, c.followTop)
	}
}

// copy copies one file or tree, and reports whether it may have arrived.
func (c *copier) copy(each transfer, follow bool) bool {
	from, to := c.look(each.source, follow), c.look(each.target, false)
	c.aim(to)
	if each.source.Globbed && from.Node == nil {
		c.aim(c.look(each.target.part(path.Dir(each.target.Text)), true))
	}
	if !c.mayCopy(each, from, to) {
		return false
	}
	origin := c.originOf(each.source, from)
	switch {
	case !Known(each.target.Text):
		c.changeAnything(c.knownPart(each.target), each.target, origin)
	case isSameFile(from, to) && !c.keepExisting:
		return c.refuseSame(each, from)
	case linux.Within(to.Path, from.Path) || to.HasKind(vfs.Link) || from.Node.Kind == vfs.Special:
		c.giveUp() // Into itself or through a link, where GNU and BusyBox differ.
	case from.Node.Kind == vfs.Dir:
		return c.copyTree(each, from)
	case from.Node.Kind == vfs.Anything && c.recursive && to.Node != nil:
		c.changeAnything(to, each.target, origin)
	default:
		return c.copyFile(each, from, to)
	}
	return true
}

func (c *copier) mayCopy(each transfer, from, to vfs.Place) bool {
	switch {
	case !c.readable(each.source, from):
		if c.recursive && from.Is(vfs.Dir) != vfs.No {
			c.changeAnything(c.look(each.target.part(path.Dir(each.target.Text)), true), each.target, nil) // The directory may be made first.
		}
		return false
	case to.Node != nil && c.mayPassOver(from):
		c.giveUp()
		return false
	}
	return c.recursive || c.need(from.Is(vfs.Dir).Not(), IsDirectory, each.source, from)
}

// mayPassOver reports whether cp -n may skip a whole directory whose target is there, as BusyBox's does.
func (c *copier) mayPassOver(from vfs.Place) bool {
	return c.keepExisting && from.Is(vfs.Dir) == vfs.Yes && c.mayBeBusyBox()
}

// duplicate returns the new file that a copy of from is.
func (c *copier) duplicate(source Word, from, to vfs.Place) *vfs.Node {
	old := from.Node
	n := c.fresh(old.Kind, old.Mode, to)
	n.MaySetgid = n.MaySetgid || n.Mode != old.Mode // BusyBox sets the mode again, without a bit that it inherited.
	n.Target, n.Content, n.Origin = old.Target, old.Content, c.originOf(source, from)
	program := old.Program()
	if ofImage := program.ELF && program.Arch == ""; ofImage && c.Facts != nil && c.Facts.Arch == c.Arch {
		program.Arch = c.Arch
	}
	n.SetProgram(program)
	c.setAttributes(n, old)
	if old.Kind == vfs.Anything {
		n = n.Opened(n.Origin)
		if !c.recursive && c.followTop {
			n = n.With(func(n *vfs.Node) { n.Kind = vfs.File })
		}
	}
	return n
}

// setAttributes gives a new copy its mode and owner.
func (c *copier) setAttributes(n, old *vfs.Node) {
	switch {
	case c.preserve && c.User.Privileged() == vfs.Yes:
		n.UID, n.GID, n.MaySetgid = old.UID, old.GID, n.MaySetgid || old.MaySetgid
	case c.preserve:
		if c.lacksOwnerRights() {
			c.doubt()
			n.Mode = vfs.Unknown
		}
		if old.Mode&^0o777 != 0 || n.Mode != old.Mode || old.MaySetgid {
			n.Mode = vfs.Unknown
		}
		n.GID = vfs.Unknown
		if c.User.Root != vfs.No {
			n.UID = vfs.Unknown
		}
	case n.Mode != vfs.Unknown && n.Kind != vfs.Link:
		n.Mode &^= c.umask
		if old.Mode&^0o777 != 0 || old.MaySetgid {
			n.Mode = vfs.Unknown // Tools differ on the sticky and set-id bits.
		}
	}
}

func (c *copier) copyFile(each transfer, from, to vfs.Place) bool {
	file := c.duplicate(each.source, from, to)
	switch old := to.Node; {
	case old == nil && lacksDirectory(each.target, from, to):
		return c.need(vfs.No, NoDirectory, each.target, to)
	case old == nil:
		if !c.mayCreate(each.target, to) {
			return false
		}
	case c.keepExisting:
		// Some versions of GNU cp count a skipped file as a failure.
		c.doubt()
		if to.Exists() == vfs.Yes || to.Mount.ReadOnly {
			return true
		}
		file = vfs.Something(vfs.Anything, file.Origin)
	case !c.need(to.Is(vfs.Dir).Not(), IsDirectory, each.target, to) || !c.onWritableMount(each.target, to) || !c.mayOverwrite(each.target, to):
		return false
	case from.Node.Kind == vfs.Link && !c.force && c.mayBeBusyBox():
		c.giveUp() // Some builds of BusyBox will not put a link in a file's place.
		return true
	default:
		c.blend(file, old)
	}
	c.put(each.target, to, file)
	return true
}

// lacksDirectory reports whether a file is to go into a directory that is not there.
func lacksDirectory(target Word, from, to vfs.Place) bool {
	namesDirectory := target.hasFinalSlash() && !from.HasKind(vfs.Anything)
	return namesDirectory || to.Parent == nil && !to.Barred
}

// blend forgets where a copy differs from the file that it overwrites:
// GNU cp writes into the old file, and BusyBox may replace it.
func (c *copier) blend(file, old *vfs.Node) {
	if old.Mode != file.Mode && !c.preserve || old.UID != file.UID {
		file.Mode = vfs.Unknown
	}
	if old.UID != file.UID || old.GID != file.GID {
		file.UID, file.GID = vfs.Unknown, vfs.Unknown
	}
}

func (c *copier) mayOverwrite(w Word, to vfs.Place) bool {
	inPlace, replacing := c.User.Can(vfs.Write, to.Node), c.User.Can(vfs.Write, to.Parent)
	allowed := inPlace.Either(replacing)
	switch {
	case to.Is(vfs.File) != vfs.Yes || c.preserve && c.User.Controls(to.Node) != vfs.Yes:
		allowed = allowed.Or(vfs.Maybe).And(vfs.Maybe)
	case c.isBusyBox() == vfs.No && !c.force:
		allowed = inPlace
	}
	return c.need(allowed, Denied, w, to)
}

func (c *copier) copyTree(each transfer, from vfs.Place) bool {
	to := c.look(each.target, true)
	if to.Node == nil && !c.mayCreate(each.target, to) {
		return false
	}
	dir := c.duplicate(each.source, from, to)
	names, complete := c.list(from)
	c.entries += len(names)
	complete = complete && c.entries <= maxEntries
	if to.Node == nil && complete && isOpenToOwner(dir) {
		c.put(each.target, to, dir)
	} else if to.Node == nil {
		c.put(each.target, to, dir.Opened(dir.Origin))
		if c.User.Privileged() != vfs.Yes || c.followAll {
			c.doubt()
		}
		return true
	}
	if to.Node != nil && (to.Is(vfs.Dir) != vfs.Yes || !complete) {
		c.changeAnything(to, each.target, dir.Origin)
		return true
	}
	c.copyEntries(each, from, to, names)
	if c.preserve && to.Node != nil {
		c.preserveOnOld(each.target, dir)
	}
	return true
}

// isOpenToOwner reports whether a directory's owner can list, enter and change it.
func isOpenToOwner(dir *vfs.Node) bool {
	return dir.Mode != vfs.Unknown && dir.Mode&0o700 == 0o700
}

func (c *copier) copyEntries(each transfer, from, to vfs.Place, names []string) {
	for _, name := range names {
		inner := each
		inner.source.Text, inner.target.Text = from.Path+"/"+name, to.Path+"/"+name
		inner.source.form, inner.source.Globbed = fixed, false
		if c.followAll && c.look(inner.source, true).Node == nil || !c.spend(1) {
			c.giveUp()
		}
		if !c.unknown {
			c.copy(inner, c.followAll)
		}
	}
}

// preserveOnOld sets the attributes of a directory that was there. GNU's cp fails if the user may not, and BusyBox's only warns.
func (c *copier) preserveOnOld(w Word, like *vfs.Node) {
	to := c.look(w, true)
	if to.Node == nil {
		return
	}
	controls := c.User.Controls(to.Node)
	c.targets = nil
	if c.isBusyBox() == vfs.No && !to.Mount.ReadOnly {
		c.need(controls, Denied, w, to)
	} else if controls != vfs.Yes || to.Mount.ReadOnly {
		c.doubt()
	}
	differs := to.Node.Mode != like.Mode || to.Node.UID != like.UID || to.Node.GID != like.GID
	if differs && controls != vfs.No && !to.Mount.ReadOnly {
		c.fs = c.fs.Put(to, to.Node.With(func(n *vfs.Node) { n.Mode, n.UID, n.GID = vfs.Unknown, vfs.Unknown, vfs.Unknown }))
	}
}
