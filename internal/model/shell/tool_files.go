package shell

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

func (t *tool) mkdir() {
	t.work = Entry
	args, ok := t.parseOperands("p,parents v,verbose m,mode=")
	if !ok {
		return
	}
	if !args.has("p") {
		t.manner = Creates
	}
	for _, w := range args.operands {
		place, known := t.entry(w.part(strings.TrimRight(w.Text, "/")))
		t.aim(place)
		switch {
		case !known:
			continue
		case args.has("p"):
			t.makeDirs(w)
		case w.Text == "/":
			t.giveUp()
		case t.need(place.Exists().Not(), Exists, w, place) && t.mayCreate(w, place):
			t.put(w, place, t.fresh(vfs.Dir, 0o777&^t.umask, place))
		}
		if made := t.look(w, true); args.has("m") && made.Node != nil && place.Exists() != vfs.Yes {
			t.fs = t.fs.Put(made, made.Node.With(func(n *vfs.Node) { n.Mode = vfs.Unknown }))
		}
	}
}

// makeDirs is mkdir -p.
func (t *tool) makeDirs(w Word) {
	if w.Text == "" {
		t.need(vfs.No, NoDirectory, w, t.look(w, true))
	}
	if !t.nameKnown(w) {
		return
	}
	t.aim(t.look(w, true))
	dir, elements := "", linux.Split(t.absolute(w.Text))
	if t.look(w, true).Anywhere || len(elements) > maxDepth || t.umask&0o300 != 0 {
		t.giveUp()
		return
	}
	for _, element := range elements {
		dir += "/" + element
		place := t.fs.Resolve(dir, t.User)
		switch {
		case place.Is(vfs.Dir) == vfs.Yes || dir == UnknownDir:
		case place.Is(vfs.Dir) == vfs.Maybe:
			// It may be there already, so not even a read-only mount is a fault.
			t.doubt()
			if !place.Mount.ReadOnly {
				t.put(w, place, place.Node.With(func(n *vfs.Node) {
					n.Kind, n.Maybe, n.Mode, n.UID, n.GID = vfs.Dir, false, vfs.Unknown, vfs.Unknown, vfs.Unknown
				}))
			}
		case !t.need(t.fs.ResolveLink(dir, t.User).Exists().Not(), Exists, w, place) || !t.mayCreate(w, place):
			return
		case place.Via != nil && t.fs.ResolveLink(dir, t.User).Node != nil:
			t.giveUp()
		default:
			t.put(w, place, t.fresh(vfs.Dir, 0o777&^t.umask, place))
		}
	}
}

func (t *tool) rm() {
	t.work = Entry
	args, ok := t.parseOperands("r,R,recursive f,force v,verbose")
	if !ok {
		return
	}
	for _, w := range args.operands {
		place, known := t.entry(w)
		switch {
		case !known:
		case !namesEntry(w, place):
			t.giveUp()
		case args.has("f") && place.Exists() != vfs.Yes:
			t.removeIfThere(w, place, args.has("r"))
		case t.present(w, place) && (args.has("r") || t.need(place.Is(vfs.Dir).Not(), IsDirectory, w, place)):
			t.remove(w, place)
		}
	}
}

// namesEntry reports whether a path ends in a directory entry that can be removed or renamed, as ".", ".." and "link/" do not.
func namesEntry(w Word, place vfs.Place) bool {
	base, behindLink := path.Base(w.Text), w.hasFinalSlash() && place.Via != nil
	return base != "." && base != ".." && !behindLink
}

// removeIfThere is rm -f, for which a file that may be missing is no fault even where it could not be removed.
func (t *tool) removeIfThere(w Word, place vfs.Place, recursive bool) {
	if place.Node == nil {
		belowFile := place.Parent == nil && t.look(w.part(path.Dir(w.Text)), true).Node != nil
		if belowFile || place.Barred || place.Mount.ReadOnly {
			t.doubt()
		}
		return
	}
	removable := vfs.Is(!place.Mount.ReadOnly).And(t.User.Can(vfs.Write, place.Parent))
	if removable != vfs.Yes || place.Is(vfs.Dir) != vfs.No && !recursive {
		t.doubt()
	}
	if removable != vfs.No && (recursive || place.Node.Kind != vfs.Dir) {
		t.remove(w, place)
	}
}

// remove deletes a file or a whole tree.
func (t *tool) remove(w Word, place vfs.Place) {
	if place.Node == nil {
		return
	}
	// What is inside a directory goes first, and may go even if the directory cannot.
	if place.Is(vfs.Dir) != vfs.No && !place.Mount.ReadOnly {
		t.fs = t.fs.Disturb(place.Path, t.User, nil)
		if t.User.Privileged() != vfs.Yes && !t.ownsAll(place.Node) {
			t.doubt()
			t.before = t.before.Disturb(place.Path, t.User, nil)
		}
	}
	if t.mayRemove(w, place) {
		t.put(w, place, nil)
	}
}

// ownsAll reports whether every directory of a tree is known to be the user's to empty.
func (t *tool) ownsAll(tree *vfs.Node) bool {
	all := true
	tree.Walk("", func(_ string, n *vfs.Node) {
		if n.Kind == vfs.Dir || n.Kind == vfs.Anything {
			_, complete := n.Names()
			own := n.Origin != nil && t.User.Owns(n) == vfs.Yes && isOpenToOwner(n)
			all = all && complete && own
		}
	})
	return all
}

func (t *tool) touch() {
	t.work = Entry
	args, ok := t.parseOperands("")
	if !ok {
		return
	}
	for _, w := range args.operands {
		place, known := t.place(w)
		switch {
		case !known:
		case place.Node == nil:
			t.write(w, place, stream{}, true)
		case !t.onWritableMount(w, place):
		case place.Exists() == vfs.Yes:
			t.need(t.User.Controls(place.Node).Or(t.User.Can(vfs.Write, place.Node)), Denied, w, place)
		default:
			t.doubt()
			t.put(w, place, vfs.Something(vfs.Anything, place.Node.Origin))
		}
	}
}

func (t *tool) mktemp() {
	t.work = Entry
	args, ok := t.parse("d,directory u,dry-run p=")
	dir, set := t.lookup("TMPDIR")
	if parent, given := args.value("p"); given && parent.Text != "" {
		dir, set = parent.Text, vfs.Yes
	}
	if unknownDir := set == vfs.Yes && !Known(dir); !ok || len(args.operands) > 0 || unknownDir {
		t.giveUp()
		return
	}
	if set == vfs.Maybe || args.has("u") {
		t.print(Unknown)
		t.doubt()
		return
	}
	t.temporaries++
	w := t.call.Words[0].part(cmp.Or(dir, "/tmp") + "/tmp." + strings.Repeat("X", 6) + strconv.Itoa(t.temporaries))
	place := t.look(w, false)
	if t.mayCreate(w, place) {
		made := t.fresh(vfs.File, 0o600, place)
		if args.has("d") {
			made.Kind, made.Mode = vfs.Dir, 0o700
		}
		t.put(w, place, made)
		t.print(w.Text + "\n")
	}
}
