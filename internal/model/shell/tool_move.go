package shell

import (
	"path"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

func (t *tool) mv() {
	t.manner = Moves
	args, ok := t.parseCopy("f,force v,verbose T,no-target-directory t,target-directory=")
	if !ok {
		return
	}
	for _, each := range t.transfers(args, true) {
		t.move(each)
	}
}

func (t *tool) move(each transfer) {
	from, to := t.look(each.source, false), t.look(each.target, false)
	if from.Node == nil || !Known(each.source.Text+each.target.Text) {
		if (&copier{tool: t, recursive: true}).copy(each, false) {
			t.nameKnown(each.source)
			t.fs = t.fs.Disturb(path.Dir(from.Path), t.User, nil)
		}
		return
	}
	if isSameFile(from, to) && !from.Mount.ReadOnly {
		t.moveOntoItself(each, from)
		return
	}
	t.aim(to)
	if !t.fits(each, from, to) || !t.present(each.source, from) || !t.mayRemove(each.target, to) {
		return
	}
	if from.Mount == to.Mount {
		t.rename(each, from, to)
		return
	}
	// Between mounts, mv copies and then deletes. The copy stays if the delete fails.
	t.put(each.target, to, nil)
	if (&copier{tool: t, recursive: true, preserve: true}).copy(each, false) {
		known := len(t.faults)
		t.targets = nil
		t.remove(each.source, t.look(each.source, false))
		for _, f := range t.faults[known:] {
			f.Removing = true
		}
	}
}

// moveOntoItself is refused by GNU's mv. BusyBox's does nothing.
func (t *tool) moveOntoItself(each transfer, file vfs.Place) {
	switch t.isBusyBox() {
	case vfs.No:
		t.refuseSame(each, file)
	case vfs.Maybe:
		t.doubt()
	case vfs.Yes:
	}
}

// fits checks that the source of a move can take the place of what is at its target.
func (t *tool) fits(each transfer, from, to vfs.Place) bool {
	linksToTarget := from.HasKind(vfs.Link) && t.look(each.source, true).Path == to.Path
	ontoFullDir := to.Is(vfs.Dir) == vfs.Yes && from.Is(vfs.Dir) == vfs.Yes && t.holdsFiles(to)
	switch {
	case !namesEntry(each.source, from) || linux.Within(to.Path, from.Path) || linksToTarget:
		t.giveUp()
		return false
	case ontoFullDir && (from.Mount == to.Mount || t.isBusyBox() == vfs.No):
		t.need(vfs.No, Exists, each.target, to)
		return false
	case to.Node != nil && (to.Is(vfs.Dir) == vfs.Yes || from.Is(vfs.Dir) == vfs.Yes):
		t.giveUp()
		return false
	case to.Node == nil && each.target.hasFinalSlash() && from.Is(vfs.Dir) == vfs.No:
		t.need(vfs.No, NoDirectory, each.target, to)
		return false
	case to.Node != nil && to.Is(vfs.Dir) == vfs.Maybe:
		t.doubt()
	}
	return true
}

func (t *tool) rename(each transfer, from, to vfs.Place) {
	if !t.mayRemove(each.source, from) {
		return
	}
	if from.Is(vfs.Dir) != vfs.No && t.User.Can(vfs.Write, from.Node) != vfs.Yes {
		t.doubt()
	}
	t.put(each.source, from, nil)
	t.put(each.target, to, from.Node.With(func(n *vfs.Node) { n.Maybe = false }))
}

func (t *tool) holdsFiles(dir vfs.Place) bool {
	names, _ := dir.Node.Names()
	for _, name := range names {
		if child := dir.Node.Child(name); child != nil && !child.Maybe {
			return true
		}
	}
	return false
}

func (t *tool) install() {
	args, ok := t.parseCopy("c p v,verbose D d,directory m,mode= t,target-directory= T o,owner= g,group=")
	mode := int64(0o755)
	if w, given := args.value("m"); given && ok {
		mode, ok = changedMode(w.Text, 0, false, 0)
	}
	if ok && args.has("d") && args.has("m", "o", "g") {
		t.installOwnedDirs(args)
		return
	}
	if !ok || len(args.operands) == 0 || t.installsDiffer(args) {
		t.giveUp()
		return
	}
	if args.has("d") {
		t.installDirs(args, mode)
		return
	}
	if args.has("D") {
		t.installParents(args)
	}
	for _, each := range t.transfers(args, true) {
		t.installFile(each, mode)
	}
}

// installsDiffer reports whether GNU's and BusyBox's install may treat these options differently.
func (t *tool) installsDiffer(args arguments) bool {
	makesDirs := args.has("d", "D") && t.umask != 0o022
	mayLackT := args.has("T") && t.mayBeBusyBox()
	return makesDirs || mayLackT || args.has("o", "g")
}

func (t *tool) installDirs(args arguments, mode int64) {
	for _, w := range args.operands {
		if t.makeDirs(w); t.look(w, true).Node != nil && t.look(w, true).Node.Mode != mode {
			t.giveUp() // It also sets the mode, even of a directory that was there.
		}
	}
}

// installOwnedDirs finds what stops install -d with a mode or an owner. What it leaves is not followed.
func (t *tool) installOwnedDirs(args arguments) {
	owner, given := args.value("o")
	givesAway := given && t.User.Owns(&vfs.Node{UID: t.id(owner.Text, true)}) == vfs.No
	for _, w := range args.operands {
		t.work = Entry
		t.makeDirs(w)
		if dir := t.look(w, true); givesAway && !t.failing && t.hasMade(w, dir) {
			t.work, t.lacks = Attributes, linux.CapChown
			t.need(t.User.Has(linux.CapChown), Denied, w, dir)
		}
	}
	if t.fs = t.before.Disturb("/", t.User, nil); !t.failing {
		t.giveUp()
	}
}

// hasMade reports whether the tool has made a directory itself. It may leave the owner of an older one as it is.
func (t *tool) hasMade(w Word, dir vfs.Place) bool {
	return Known(w.Text) && t.before.Resolve(dir.Path, nil).Node == nil
}

// installParents makes the directories for install -D.
func (t *tool) installParents(args arguments) {
	if len(args.operands) != 2 || args.has("t") {
		t.giveUp()
		return
	}
	from, dest := t.look(args.operands[0], true), args.operands[1]
	switch to := t.look(dest, true); {
	case dest.hasFinalSlash() && to.Is(vfs.Dir) != vfs.Yes, from.Is(vfs.File) == vfs.Maybe && t.Facts != nil:
		t.giveUp()
	case from.Node != nil:
		t.makeDirs(dest.part(path.Dir(dest.Text)))
	case to.Parent == nil:
		t.doubt() // Tools differ on whether they make the directories before they miss the source.
		t.fs = t.fs.Disturb("/", t.User, nil)
	}
}

func (t *tool) installFile(each transfer, mode int64) {
	from, to := t.look(each.source, true), t.look(each.target, false)
	if bothThere := from.Node != nil && to.Node != nil; bothThere && Known(each.target.Text) && !isSameFile(from, to) {
		if to.Is(vfs.File) == vfs.No || from.Is(vfs.File) == vfs.No || from.Path == to.Path {
			t.giveUp()
			return
		}
		if t.aim(to); !t.readable(each.source, from) || !t.mayRemove(each.target, to) {
			return
		}
		t.put(each.target, to, nil)
	}
	if (&copier{tool: t, followTop: true}).copy(each, true) && Known(each.target.Text) {
		if to = t.look(each.target, false); to.Node != nil {
			t.fs = t.fs.Put(to, to.Node.With(func(n *vfs.Node) { n.Mode = mode }))
		}
	}
}

func (t *tool) ln() {
	t.manner = Creates
	args, ok := t.parse("s,symbolic f,force n,no-dereference v,verbose T,no-target-directory")
	if !ok || !args.has("s") {
		t.giveUp() // A hard link would be one file under two names.
		return
	}
	for _, each := range t.transfers(args, !args.has("n")) {
		to, known := t.entry(each.target)
		if !known {
			continue
		}
		t.aim(to)
		switch {
		case each.target.hasFinalSlash() || !isLinkTarget(each.source.Text), args.has("f") && t.cannotReplace(each, to):
			t.giveUp()
		case t.vacant(each.target, to, args.has("f")) && t.mayRemove(each.target, to):
			link := t.fresh(vfs.Link, 0o777, to)
			if link.Target, link.Origin.At = each.source.Text, each.source.At; !Known(link.Target) {
				link = vfs.Unseen(link.Origin)
			}
			t.put(each.target, to, link)
		}
	}
}

func isLinkTarget(text string) bool {
	return text != "" && len(text) < linux.PathMax
}

// cannotReplace reports whether ln -f meets a directory, or the very file that the link is to lead to.
func (t *tool) cannotReplace(each transfer, to vfs.Place) bool {
	return to.Node != nil && (to.Is(vfs.Dir) == vfs.Yes || t.look(each.source, true).Path == to.Path)
}
