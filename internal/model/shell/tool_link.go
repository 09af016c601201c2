package shell

import (
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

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
