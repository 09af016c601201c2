//go:build unix

package atomicfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/podmend/podmend/internal/lib/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if string(got) != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestKeepsMode(t *testing.T) {
	for _, mode := range []os.FileMode{0o600, 0o666, 0o755, 0o444} {
		path := filepath.Join(t.TempDir(), "app.yaml")
		must(t, os.WriteFile(path, []byte("old"), 0o600))
		must(t, os.Chmod(path, mode))
		must(t, atomicfile.Write(path, []byte("new")))
		wantContent(t, path, "new")
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != mode {
			t.Errorf("mode %v became %v", mode, info.Mode())
		}
	}
}

func TestWritesThroughSymlinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("links", 0o700))
	must(t, os.WriteFile("present", []byte("old"), 0o600))
	for _, target := range []string{"present", "absent"} {
		link := filepath.Join("links", target)
		must(t, os.Symlink("../"+target, link))
		must(t, atomicfile.Write(link, []byte("new")))
		wantContent(t, target, "new")
		_, err := os.Readlink(link)
		must(t, err)
	}
}

// A limit on the size of files stands in for a full disk.
func TestFullDiskChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("small", []byte("old"), 0o600))
	must(t, os.WriteFile("large", []byte("old"), 0o600))

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := atomicfile.Apply([]atomicfile.Change{
		{Path: "small", Before: []byte("old"), After: []byte("new")},
		{Path: "large", Before: []byte("old"), After: make([]byte, 2<<20)},
	})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if err == nil || !strings.HasPrefix(err.Error(), "cannot write large: ") {
		t.Errorf("got error %v, want one that names the file", err)
	}
	wantContent(t, "small", "old")
	wantContent(t, "large", "old")
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("temporary files are left: %v", left)
	}
}

func TestRefusesWhatIsNoFile(t *testing.T) {
	if err := atomicfile.Write(t.TempDir(), nil); err == nil {
		t.Error("a folder was replaced")
	}
}

func TestAFileThatChangedStopsAll(t *testing.T) {
	old, written := []byte("old"), []byte("new")
	for name, stale := range map[string]atomicfile.Change{
		"edited":  {Path: "theirs", Before: old, After: written},
		"made":    {Path: "theirs", After: written},
		"removed": {Path: "gone", Before: old, After: written},
	} {
		t.Chdir(t.TempDir())
		must(t, os.WriteFile("ours", old, 0o600))
		must(t, os.WriteFile("theirs", []byte("saved"), 0o600))
		err := atomicfile.Apply([]atomicfile.Change{{Path: "ours", Before: old, After: written}, stale})
		if err == nil || !strings.Contains(err.Error(), stale.Path+": it has changed") {
			t.Errorf("%s: got error %v", name, err)
		}
		wantContent(t, "ours", "old")
		wantContent(t, "theirs", "saved")
	}
}

func TestUndo(t *testing.T) {
	t.Chdir(t.TempDir())
	old := []byte("old")
	must(t, os.WriteFile("edited", old, 0o600))
	must(t, os.WriteFile("removed", old, 0o600))
	changes := []atomicfile.Change{{Path: "made", After: old}, {Path: "edited", Before: old, After: []byte("new")}, {Path: "removed", Before: old}}
	must(t, atomicfile.Apply(changes))
	must(t, atomicfile.Undo(changes))
	wantContent(t, "edited", "old")
	wantContent(t, "removed", "old")
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("got %v", left)
	}
}
