package shell

import (
	"path"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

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
		t.makeDirs(w)
		if t.look(w, true).Node != nil && t.look(w, true).Node.Mode != mode {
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
	t.fs = t.before.Disturb("/", t.User, nil)
	if !t.failing {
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
		t.aim(to)
		if !t.readable(each.source, from) || !t.mayRemove(each.target, to) {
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
