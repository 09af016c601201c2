package shell

import (
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// parseChange reads the arguments of chmod and its kin: a change, and the files for it.
func (t *tool) parseChange() (arguments, bool) {
	spec := "R,recursive v,verbose c f"
	t.work = Attributes
	if t.call.Name() != "chmod" {
		spec += " h,no-dereference dereference"
	}
	args, ok := t.parse(spec)
	if ok && len(args.operands) < 2 {
		t.lacksOperand(NoSource)
	}
	return args, ok && len(args.operands) >= 2
}

func (t *tool) chmod() {
	args, ok := t.parseChange()
	if !ok {
		return
	}
	if _, ok := changedMode(args.operands[0].Text, 0, false, t.umask); !ok {
		t.giveUp()
		return
	}
	mode := args.operands[0].Text
	if strings.HasPrefix(mode, "=") || strings.Contains(mode, ",-") || strings.Contains(mode, ",=") {
		t.doubt() // GNU chmod fails when the umask keeps a bit that was to go.
	}
	t.changeEach(args, linux.CapFowner, func(n *vfs.Node) vfs.Truth {
		// GNU's chmod leaves a directory its set-group-ID bit, which the kernel grants only to the group's members.
		n.MaySetgid = n.MaySetgid || n.Kind != vfs.File && n.Mode&linux.Setgid != 0
		if n.Mode, _ = changedMode(mode, n.Mode, n.Kind == vfs.Dir, t.umask); n.Mode&linux.Setgid != 0 && t.User.Has(linux.CapFsetid).Or(t.User.InGroup(n.GID)) != vfs.Yes {
			n.Mode = vfs.Unknown
		}
		return t.User.Controls(n)
	})
}

var symbolicMode = memo.Regexp(`^([ugoa]*)([-+=])([rwxXst]*)$`)

// changedMode applies an octal or symbolic mode to old, which may be unknown.
func changedMode(change string, old int64, isDir bool, umask int64) (mode int64, ok bool) {
	if octal, err := strconv.ParseUint(change, 8, 12); err == nil {
		return int64(octal), true
	}
	mode = old
	for clause := range strings.SplitSeq(change, ",") {
		m := symbolicMode().FindStringSubmatch(clause)
		if m == nil {
			return 0, false
		}
		who := bits(m[1], map[rune]int64{'u': 0o4700, 'g': 0o2070, 'o': 0o1007, 'a': 0o7777})
		what := bits(m[3], map[rune]int64{'r': 0o444, 'w': 0o222, 'x': 0o111, 's': 0o6000, 't': 0o1000})
		if strings.Contains(m[3], "X") && (isDir || mode&0o111 != 0) {
			what |= 0o111
		}
		if who == 0 {
			who, what = 0o7777, what&^umask
		}
		switch m[2] {
		case "+":
			mode |= who & what
		case "-":
			mode &^= who & what
		default:
			if mode&who&linux.Sticky != 0 {
				old = vfs.Unknown // BusyBox may keep the bit.
			}
			mode = mode&^who | who&what
		}
	}
	if old == vfs.Unknown {
		return vfs.Unknown, true
	}
	return mode, true
}

func bits(letters string, of map[rune]int64) (all int64) {
	for _, letter := range letters {
		all |= of[letter]
	}
	return all
}

func (t *tool) chown() {
	args, ok := t.parseChange()
	if !ok {
		return
	}
	if strings.Contains(args.operands[0].Text, ".") || args.has("dereference") && args.has("R") {
		t.giveUp()
		return
	}
	user, group, colon := strings.Cut(args.operands[0].Text, ":")
	if t.call.Name() == "chgrp" {
		user, group = "", user
	}
	uid, gid := t.id(user, true), t.id(group, false)
	if !Known(user) {
		colon = true // It may name a group too.
	}
	t.changeEach(args, linux.CapChown, func(n *vfs.Node) vfs.Truth {
		// Without privilege, only the owner may change a file, and only to a group of its own.
		plain := t.User.Owns(n)
		if user != "" {
			plain, n.UID = plain.And(t.User.Owns(&vfs.Node{UID: uid})), uid
		}
		if group != "" || colon {
			plain, n.GID = plain.And(t.User.InGroup(gid).Or(vfs.Is(gid == n.GID)).Or(vfs.Is(n.GID == vfs.Unknown).And(vfs.Maybe))), gid
		}
		if n.Kind != vfs.Dir && n.Mode&(linux.Setuid|linux.Setgid) != 0 {
			n.Mode = vfs.Unknown // The kernel clears these in most cases.
		}
		return t.User.Has(linux.CapChown).Or(plain)
	})
}

// changeEach applies a change of attributes to each operand after the first.
// change edits the node that it is given, and says whether the user may. Root may if it has the capability.
func (t *tool) changeEach(args arguments, capability linux.Capabilities, change func(*vfs.Node) vfs.Truth) {
	// With -f it fails without a word.
	defer func(guarded bool) { t.guarded = guarded }(t.guarded)
	t.guarded = t.guarded || args.has("f")
	for _, w := range args.operands[1:] {
		place := t.look(w, !args.has("h"))
		t.lacks = capability
		switch {
		case !t.nameKnown(w):
			t.record(w, t.knownPart(w), true)
			t.recordMountsBelow(w, t.knownPart(w))
		case args.has("R") && t.look(w, false).Is(vfs.Link) == vfs.Yes:
			t.giveUp()
		case t.present(w, place):
			t.record(w, place, true)
			if args.has("R") {
				t.recordMountsBelow(w, place)
			}
			t.changeFile(w, place, args.has("R"), change)
		}
	}
}

// recordMountsBelow notes that a change of attributes may reach the mounts in a directory.
func (t *tool) recordMountsBelow(w Word, dir vfs.Place) {
	for _, m := range t.fs.MountsWithin(dir.Path) {
		if !m.ReadOnly && t.spend(1) {
			t.record(w, t.fs.Resolve(m.Path, nil), true)
		}
	}
}

func (t *tool) changeFile(w Word, place vfs.Place, recursive bool, change func(*vfs.Node) vfs.Truth) {
	allowed := vfs.Maybe
	changed := place.Node.With(func(n *vfs.Node) { allowed = change(n) })
	t.targets = nil
	done := t.onWritableMount(w, place) && t.need(allowed, Denied, w, place)
	if done {
		t.fs, t.changed = t.fs.Put(place, changed), append(t.changed, place.Path)
	}
	if !recursive || place.Is(vfs.Dir) == vfs.No {
		return
	}
	names, complete := t.list(place)
	listed := t.spend(len(names)*(1+t.weight())) && complete && len(names) <= maxEntries
	// GNU's tools go on below a directory that they could not change, and BusyBox's may not.
	descends := (done || !t.mayBeBusyBox()) && t.User.Can(vfs.Read, changed).And(t.User.Can(vfs.Execute, changed)) == vfs.Yes
	if !listed || !descends {
		t.doubt()
		t.disturbBelow(t.fs.Resolve(place.Path, nil))
		return
	}
	for _, name := range names {
		// chmod passes over a link, and chown changes the link itself.
		if inner := t.fs.ResolveLink(place.Path+"/"+name, nil); inner.Node != nil && (inner.Node.Kind != vfs.Link || t.call.Name() != "chmod") {
			t.changeFile(w, inner, true, change)
		}
	}
}

// disturbBelow forgets what a directory holds, and keeps its own mode and owner.
func (t *tool) disturbBelow(dir vfs.Place) {
	t.fs = t.fs.Disturb(dir.Path, t.User, nil)
	if after := t.fs.Resolve(dir.Path, nil); after.Node != nil && dir.Node != nil {
		t.fs = t.fs.Put(after, after.Node.With(func(n *vfs.Node) { n.Mode, n.UID, n.GID = dir.Node.Mode, dir.Node.UID, dir.Node.GID }))
	}
}
