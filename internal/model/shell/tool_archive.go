package shell

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

func (t *tool) tar() {
	words := slices.Clone(t.call.Words[1:])
	// The first argument needs no dash.
	if len(words) > 0 && !words[0].IsOption() {
		if strings.Contains(words[0].Text, "C") {
			t.giveUp() // Its letters take the next arguments in turn, as in tar xfC FILE DIR.
			return
		}
		letters, hasFile := strings.ReplaceAll(words[0].Text, "f", ""), strings.Contains(words[0].Text, "f")
		words[0].Text = "-" + letters
		if hasFile {
			words[0].Text += "f"
		}
	}
	args, ok := t.parseWords("x,extract z,gzip,gunzip j,bzip2 J,xz v,verbose o,no-same-owner p m no-same-permissions overwrite no-overwrite-dir wildcards "+
		"O,to-stdout f,file= C,directory= strip-components,strip= exclude=", words)
	if !ok || !args.has("x") || len(args.values("C")) > 1 {
		t.giveUp()
		return
	}
	dir, given := args.value("C")
	if !given {
		dir = t.call.Words[0].part(".")
	}
	t.aim(t.look(dir, true))
	if args.has("O") {
		t.targets = nil
	}
	archive, fromFile := args.value("f")
	content, ok := t.archive(archive, fromFile && archive.Text != "-")
	switch {
	case ok && args.has("O"):
		t.emit(content)
	case ok:
		t.unpack(dir, content)
	}
}

// archive reads packed data from a file or the tool's input. A failed download is none.
func (t *tool) archive(file Word, fromFile bool) (content stream, ok bool) {
	if fromFile {
		content = t.read(file)
	} else {
		content, file = t.drain(), t.call.Words[0]
	}
	switch {
	case t.failing:
	case content.origin != nil && content.origin.Broken:
		t.report(Fault{Kind: BadData, Word: file})
	case content.origin == nil || content.origin.URL == "" || t.guarded:
		t.doubt()
	}
	return stream{text: Unknown, origin: content.origin}, !t.failing
}

// unpack writes unknown files below a directory.
func (t *tool) unpack(dir Word, content stream) {
	place, known := t.place(dir)
	if !known || !t.need(place.Is(vfs.Dir).Or(vfs.Is(place.Barred)), NoDirectory, dir, place) || !t.need(vfs.Is(!place.Barred), Denied, dir, place) {
		return
	}
	writable := vfs.Is(!place.Mount.ReadOnly).And(t.User.Can(vfs.Write, place.Node))
	if writable == vfs.No && !t.mayUnpackFurtherDown(dir, place) {
		if !t.onWritableMount(dir, place) || !t.need(t.User.Can(vfs.Write, place.Node), Denied, dir, place) {
			return
		}
	}
	if writable != vfs.Yes {
		t.doubt()
	}
	t.record(dir, place, false)
	t.fs, t.changed = t.fs.Disturb(place.Path, t.User, content.origin), append(t.changed, place.Path)
	if t.lacksOwnerRights() {
		t.doubt()
	}
	t.print(Unknown)
}

// mayUnpackFurtherDown reports whether an archive may fill only a writable place below the directory, as with tar -C /.
func (t *tool) mayUnpackFurtherDown(w Word, dir vfs.Place) bool {
	if dir.Path == "/" {
		return w.Text != "."
	}
	return slices.ContainsFunc(t.fs.MountsWithin(dir.Path), func(m *vfs.Mount) bool { return !m.ReadOnly && m != dir.Mount })
}

func (t *tool) unzip() {
	t.manner = Creates
	args, ok := t.parseOperands("o n q j d=")
	if !ok {
		return
	}
	dir, given := args.value("d")
	if !given {
		dir = t.call.Words[0].part(".")
	}
	archive := args.operands[0]
	// unzip expands a pattern that quotes have kept from the shell.
	if isPattern := !archive.Globbed && strings.ContainsAny(archive.Text, "*?["); isPattern || dir.Text == "" {
		t.giveUp()
		return
	}
	t.aim(t.look(dir, true))
	if t.look(archive, true).Node == nil && t.look(archive.part(archive.Text+".zip"), true).Node != nil {
		archive = archive.part(archive.Text + ".zip")
	}
	content, ok := t.archive(archive, archive.Text != "-")
	if !ok {
		return
	}
	// With files in the way unzip asks what to do, and nobody answers.
	earlier := func(o *vfs.Origin) bool { return content.origin != nil && o.URL != "" && o.URL == content.origin.URL }
	if place := t.look(dir, true); !args.has("o", "n") && place.Node != nil && place.Node.Unpacked(earlier) {
		t.need(vfs.No, Exists, dir, place)
		return
	}
	// It makes the directory, but not its parents. Older builds of BusyBox make none.
	if place := t.look(dir, true); place.Node == nil && t.mayCreate(dir, place) {
		t.makeDirs(dir)
		if t.mayBeBusyBoxBefore(1, 32) {
			t.doubt()
		}
	}
	if t.failing {
		return
	}
	t.unpack(dir, content)
}

func (t *tool) gunzip() {
	t.manner = Creates
	args, ok := t.parse("d,decompress c,stdout f,force k,keep q v")
	if packs := t.call.Name() == "gzip" && !args.has("d"); !ok || packs || len(args.operands) > 1 {
		t.giveUp()
		return
	}
	if len(args.operands) == 0 || args.has("c") {
		file := append(args.operands, Word{Text: "-"})[0]
		// GNU's also tries the name with .gz.
		if file.Text != "-" && t.look(file, true).Node == nil && t.look(file.part(file.Text+".gz"), true).Node != nil {
			t.giveUp()
		} else if content, ok := t.archive(file, file.Text != "-"); ok {
			t.emit(content)
		}
		return
	}
	file := args.operands[0]
	name, packed := strings.CutSuffix(file.Text, ".gz")
	if !packed || !Known(name) {
		t.giveUp()
		return
	}
	plain := file.part(name)
	from, to := t.look(file, true), t.look(plain, false)
	t.aim(to)
	content, ok := t.archive(file, true)
	if ok && t.vacant(file, to, args.has("f")) && t.mayRemove(plain, to) {
		unpacked := t.fresh(vfs.File, from.Node.Mode, to)
		unpacked.Origin = content.origin
		t.put(plain, to, unpacked)
		if !args.has("k") {
			t.remove(file, t.look(file, false))
		}
	}
}
