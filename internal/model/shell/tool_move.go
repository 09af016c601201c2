package shell

import (
	"path"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

func (t *tool) mv() {
	args, ok := t.parse("f,force v,verbose T,no-target-directory t,target-directory=")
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
	switch base := path.Base(each.source.Text); {
	case base == "." || base == ".." || strings.HasSuffix(each.source.Text, "/") && from.Via != nil || linux.Within(to.Path, from.Path),
		from.Node.Kind == vfs.Link && t.look(each.source, true).Path == to.Path:
		t.giveUp()
		return false
	case to.Is(vfs.Dir) == vfs.Yes && from.Is(vfs.Dir) == vfs.Yes && t.holdsFiles(to) && (from.Mount == to.Mount || t.isBusyBox() == vfs.No):
		t.need(vfs.No, Exists, each.target, to)
		return false
	case to.Node != nil && (to.Is(vfs.Dir) == vfs.Yes || from.Is(vfs.Dir) == vfs.Yes):
		t.giveUp()
		return false
	case to.Node == nil && strings.HasSuffix(each.target.Text, "/") && from.Is(vfs.Dir) == vfs.No:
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
	args, ok := t.parseOperands("c p v,verbose D d,directory m,mode= t,target-directory= T")
	mode := int64(0o755)
	if w, given := args.value("m"); given && ok {
		mode, ok = changedMode(w.Text, 0, false, 0)
	}
	if !ok || args.has("T") && t.isBusyBox() != vfs.No || args.has("d", "D") && t.umask != 0o022 || args.has("d") && args.has("m") {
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

func (t *tool) installDirs(args arguments, mode int64) {
	for _, w := range args.operands {
		if t.makeDirs(w); t.look(w, true).Node != nil && t.look(w, true).Node.Mode != mode {
			t.giveUp() // It also sets the mode, even of a directory that was there.
		}
	}
}

// installParents is install -D.
func (t *tool) installParents(args arguments) {
	if len(args.operands) != 2 || args.has("t") || strings.HasSuffix(args.operands[1].Text, "/") && t.look(args.operands[1], true).Is(vfs.Dir) != vfs.Yes ||
		t.look(args.operands[0], true).Is(vfs.File) == vfs.Maybe && t.Facts != nil {
		t.giveUp()
		return
	}
	if dest := args.operands[1]; t.look(args.operands[0], true).Node != nil {
		t.makeDirs(dest.part(path.Dir(dest.Text)))
	} else if t.look(dest, true).Parent == nil {
		t.doubt() // Whether the directories are made first differs.
		t.fs = t.fs.Disturb("/", t.User, nil)
	}
}

func (t *tool) installFile(each transfer, mode int64) {
	from, to := t.look(each.source, true), t.look(each.target, false)
	if from.Node != nil && to.Node != nil && Known(each.target.Text) && !isSameFile(from, to) {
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
		case to.Node != nil && to.Is(vfs.Dir) == vfs.Yes && args.has("f"), strings.HasSuffix(each.target.Text, "/"), each.source.Text == "", len(each.source.Text) >= linux.PathMax,
			to.Node != nil && args.has("f") && t.look(each.source, true).Path == to.Path:
			t.giveUp()
		case (args.has("f") || t.need(to.Exists().Not(), Exists, each.target, to)) && t.mayRemove(each.target, to):
			link := t.fresh(vfs.Link, 0o777, to)
			if link.Target, link.Origin.At = each.source.Text, each.source.At; !Known(link.Target) {
				link = vfs.Unseen(link.Origin)
			}
			t.put(each.target, to, link)
		}
	}
}
