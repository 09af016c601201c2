package image

import "testing"

func TestChangingAFileLeavesTheOthersOfItsLineAlone(t *testing.T) {
	changes := map[string]func(*Tree) error{
		"a later line": func(tree *Tree) error { return tree.parse("/bin\n  link to=b: a\n") },
		"a doubt":      func(tree *Tree) error { return tree.parse("/bin\n  maybe: a\n") },
		"a directory":  func(tree *Tree) error { return tree.parse("/bin/a\n  file: inside\n") },
		"a script":     func(tree *Tree) error { return tree.addScripts(map[string]string{"/bin/a": "#!/bin/sh\n"}) },
	}
	for name, change := range changes {
		tree := new(Tree)
		if err := tree.parse("/bin\n  exec: a b\n"); err != nil {
			t.Fatal(err)
		}
		before, _ := tree.Stat("/bin/b")
		if err := change(tree); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		after, presence := tree.Stat("/bin/b")
		if _, hasScript := tree.Script("/bin/b"); after != before || presence != Present || hasScript {
			t.Errorf("%s for /bin/a changes /bin/b", name)
		}
	}
}
