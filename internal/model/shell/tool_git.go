package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

// git follows clone, and the commands that scripts run in the new work tree.
func (t *tool) git() {
	t.manner = Creates
	if words := t.call.Words; len(words) > 1 && slices.Contains(lists().GitUpdates, words[1].Text) {
		t.changeWorkTree()
		return
	}
	args, ok := t.parse("q,quiet v,verbose single-branch recursive,recurse-submodules no-tags progress b,branch= depth= filter=")
	switch {
	case !ok || !isClone(args.operands):
		t.giveUp()
	case len(args.operands) == 3:
		t.clone(args.operands[2])
	default:
		url := args.operands[1]
		if name := strings.TrimSuffix(path.Base(url.Text), ".git"); Known(name) && name != "" && !strings.Contains(name, ":") {
			t.clone(url.part(name))
		} else {
			t.giveUp()
		}
	}
}

func isClone(operands []Word) bool {
	return (len(operands) == 2 || len(operands) == 3) && operands[0].Text == "clone"
}

// clone fills a directory, which must be empty or missing.
func (t *tool) clone(dir Word) {
	place, known := t.place(dir)
	t.aim(place)
	if !known || place.Is(vfs.Dir) == vfs.Yes && !t.need(vfs.Is(!t.holdsFiles(place)), Exists, dir, place) {
		return
	}
	t.makeDirs(dir)
	if t.guarded {
		t.doubt()
	}
	if !t.failing && t.mayCreate(dir, t.look(dir.part(dir.Text+"/.git"), true)) {
		t.fillWorkTree(dir)
	}
}

func (t *tool) changeWorkTree() {
	here := t.call.Words[0].part(".")
	if t.look(here.part(".git"), true).Is(vfs.Dir) != vfs.Yes || t.look(here, true).Mount.ReadOnly {
		t.giveUp()
		return
	}
	t.fillWorkTree(here)
	t.print(Unknown)
	t.before = t.fs
	t.doubt()
}

// fillWorkTree leaves a directory with a repository, and any other files.
func (t *tool) fillWorkTree(dir Word) {
	repository := dir.part(dir.Text + "/.git")
	t.disturbBelow(t.look(dir, true))
	t.put(repository, t.look(repository, true), vfs.UnseenDir())
}
