package image

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"unique"
)

// script is the text of a file that a shell may run or source. The zero value
// was not recorded; an empty text records that none was kept of the file.
// Many images hold the same scripts, so they are interned.
type script = unique.Handle[string]

func (n *node) hasScript() bool { return n.script != script{} }

// text is "" for a file whose text is unknown.
func (n *node) text() string {
	if n == nil || !n.hasScript() {
		return ""
	}
	return n.script.Value()
}

// Script is [Facts.Script].
func (t *Tree) Script(p string) (text string, known bool) {
	if t == nil {
		return "", false
	}
	t.asked.note(question{askScript, p})
	n, _ := t.find(p)
	return n.text(), n.text() != ""
}

// PutScript gives the regular file at p its text.
func (t *Tree) PutScript(p, text string) {
	t.child(t.directory(path.Dir(p)), path.Base(p)).script = unique.Make(text)
}

// scripts returns the recorded texts by their paths.
func (t *Tree) scripts() map[string]string {
	texts := map[string]string{}
	if t != nil {
		t.root.walk("/", func(dir string, n *node) {
			for name, child := range n.children {
				if child.hasScript() {
					texts[path.Join(dir, name)] = child.text()
				}
			}
		})
	}
	return texts
}

// addScripts lays texts over t. A file that t does not describe is taken for an executable.
func (t *Tree) addScripts(texts map[string]string) error {
	for _, p := range slices.Sorted(maps.Keys(texts)) {
		if err := checkPath(p); err != nil {
			return err
		}
		switch n, _ := t.find(p); {
		case n == nil:
			t.Put(p, File{Mode: 0o755, Program: Program{Interpreter: Interpreter([]byte(texts[p]))}})
		case !n.is(Regular):
			return fmt.Errorf("the script %q is not a regular file", p)
		}
		t.PutScript(p, texts[p])
	}
	return nil
}

// Interpreter returns [Program.Interpreter] of a file that starts with head.
func Interpreter(head []byte) string {
	rest, ok := bytes.CutPrefix(head, []byte("#!"))
	if !ok {
		return ""
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(bytes.Trim(line, " \t"))
}
