package gitignore

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podmend/podmend/internal/lib/testenv"
)

func TestAgreesWithGit(t *testing.T) {
	git := testenv.Program(t, "git")
	paths := []string{"#note", "a.yaml", "apps/a.yaml", "apps/old/b.json", "apps/old/deep/c.yaml", "apps/{x}/d.yaml", "old", "x/apps/e.yaml"}
	for _, patterns := range []string{
		"old", "old/", "/old", "apps/old", "/apps", "apps", "*.yaml", "/*.yaml", "apps/*.yaml", "**/deep", "apps/**/c.yaml", "?.json", "[a-b].*", "[!a].yaml",
		"{x}", "#note", `\#note`, "old  \r", "apps/**\n!apps/a.yaml", "apps\n!apps/a.yaml", "apps/*\n!apps/old", "*.yaml\n!a.yaml\n/a.yaml", "[",
	} {
		dir, files := t.TempDir(), fstest.MapFS{".git/info/exclude": {Data: []byte(patterns + "\n")}}
		for _, path := range paths {
			files[path] = &fstest.MapFile{}
		}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		_ = exec.Command(git, "init", dir).Run() // The next command fails without it.
		out, err := exec.Command(git, "-C", dir, "ls-files", "--others", "--exclude-from=.git/info/exclude").Output()
		parsed := Parse(strings.Split(patterns, "\n")...)
		kept := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return parsed.Ignores(path, false) })
		if want := strings.Fields(string(out)); err != nil || !slices.Equal(kept, want) {
			t.Errorf("%q keeps %q, and git %q (%v)", patterns, kept, want, err)
		}
		if malformed := Validate(patterns) != nil; malformed != (patterns == "[") {
			t.Errorf("%q: malformed is %t", patterns, malformed)
		}
	}
}
