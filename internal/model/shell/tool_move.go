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
