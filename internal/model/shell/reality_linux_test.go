package shell

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

// TestAgainstRealShells runs generated scripts, by turns as root, as a plain user and as root
// with few capabilities or none. The model must be right in all that it claims, and must claim much.
func TestAgainstRealShells(t *testing.T) {
	const floor, patience = 0.7, 8
	for stream, dialect := range dialects {
		t.Run(string(dialect), func(t *testing.T) {
			box, random := newSandbox(t, dialect), rand.New(rand.NewPCG(*seed, uint64(stream)))
			verdicts, listed, wrong := map[vfs.Truth]int{}, 0, 0
			for i := 0; i < *scripts && wrong < patience; i++ {
				c, generated := containerFor(i, dialect, random), derive(random, "script", 0)
				result, lie := box.judge(c, generated.String())
				if verdicts[result.Succeeds]++; knowsEveryName(result.FS.Store(1)) {
					listed++
				}
				if lie != "" {
					wrong++
					script := generated.shrink(func(script string) bool { _, lie := box.judge(c, script); return lie != "" })
					_, lie = box.judge(c, script)
					t.Errorf("%q in %v: %s", script, c, lie)
				}
			}
			share := func(n int) float64 { return float64(n) / float64(*scripts) }
			claimed := share(verdicts[vfs.Yes] + verdicts[vfs.No])
			t.Logf("of %d scripts, the status is claimed for %.1f%% (%.1f%% succeed), and every name in the volume for %.1f%%",
				*scripts, 100*claimed, 100*share(verdicts[vfs.Yes]), 100*share(listed))
			if claimed < floor && wrong == 0 {
				t.Errorf("the model must claim a status for %.0f%%", 100*floor)
			}
		})
	}
}

func containerFor(turn int, dialect Dialect, random *rand.Rand) container {
	root := container{dialect, 0, linux.AllCapabilities}
	switch turn % 6 {
	case 0, 3:
		return root
	case 1, 4:
		return root.asApp()
	case 2:
		return root.with(0)
	}
	const relevant = linux.CapChown | linux.CapDACOverride | linux.CapDACReadSearch | linux.CapFowner | linux.CapFsetid | setIDs | linux.CapSysChroot
	return root.with(linux.Capabilities(random.Uint64()) & relevant)
}

func knowsEveryName(tree *vfs.Node) bool {
	all := true
	tree.Walk("/", func(_ string, n *vfs.Node) {
		_, complete := n.Names()
		all = all && complete && !n.Maybe
	})
	return all
}

// judge runs a script for real, and in the model both as the manifest's and as the image's, whose paths are merged.
// It returns the first false claim, if any.
func (b *sandbox) judge(c container, script string) (result *Result, lie string) {
	actual, argv := b.run(c, script), commandLine(b.t, "sh", "-c", script)
	for _, text := range []Word{FromImage(script, argv[2].At.Value), argv[2]} {
		e := &explorer{Process: c.process()}
		traces := slices.Collect(e.explore([]Word{argv[0], argv[1], text}))
		result = e.conclude(traces)
		if lie = actual.contradicts(result, script, slices.ContainsFunc(traces, func(t *trace) bool { return t.assumedSuccess })); lie != "" {
			return result, fmt.Sprintf("%s (in the image: %t); stderr has %.200q", lie, !text.IsItem(), actual.stderr)
		}
	}
	return result, ""
}

func (o outcome) contradicts(r *Result, script string, mayFailEarlier bool) string {
	if r.Succeeds == vfs.Is(!o.succeeded) {
		return fmt.Sprintf("the model says that success is %t", !o.succeeded)
	}
	// glibc needs /proc for some changes of mode, and the sandbox has none.
	if o.wroteThroughUnseenLink(r) || strings.Contains(o.stderr, "Operation not supported") {
		return ""
	}
	if !o.succeeded && (r.Succeeds != vfs.No || mayFailEarlier) {
		return "" // The result describes the runs that get furthest.
	}
	for _, f := range r.Faults {
		// wget -q, and BusyBox's cp at a directory that it cannot read, fail without a word.
		mute := f.Kind == Refused || f.Call.Name() == "wget" || f.Call.Name() == "cp" && f.Kind == Unreadable
		silent := f.Guarded || mute || f.Detail == "brace expansion" || strings.Contains(script, "2>")
		if f.Certain && !silent && o.stderr == "" {
			return fmt.Sprintf("the model has a fault of kind %d at %q", f.Kind, f.Word.Text)
		}
	}
	return o.contradictsFile(r.FS, "/")
}

// wroteThroughUnseenLink finds the model's stated blind spot: it takes an unknown file for no link.
func (o outcome) wroteThroughUnseenLink(r *Result) bool {
	for _, w := range r.Writes {
		if w.Place.ThroughUnknown || w.Place.Node != nil && w.Place.Node.Kind == vfs.Anything {
			for name := w.Place.Path; len(name) > 1; name = path.Dir(name) {
				if o.files[name].kind == vfs.Link && r.FS.ResolveLink(name, nil).Is(vfs.Link) != vfs.Yes {
					return true
				}
			}
		}
	}
	return false
}

func (o outcome) contradictsFile(fs vfs.FS, name string) string {
	place := fs.ResolveLink(name, nil)
	actual, exists := o.files[name]
	if place.Exists() == vfs.Is(!exists) {
		return fmt.Sprintf("the model says that the existence of %s is %t", name, !exists)
	}
	if !exists {
		return ""
	}
	if claimed := claimedOf(place.Node, actual); claimed != actual {
		return fmt.Sprintf("the model has %v, not %v", claimed, actual)
	}
	if actual.kind != vfs.Dir {
		return ""
	}
	names, _ := fs.List(place)
	for _, other := range slices.Sorted(maps.Keys(o.files)) {
		if other != name && path.Dir(other) == name {
			names = append(names, path.Base(other))
		}
	}
	slices.Sort(names)
	for _, entry := range slices.Compact(names) {
		if inner := path.Join(name, entry); !isFixed(inner) {
			if lie := o.contradictsFile(fs, inner); lie != "" {
				return lie
			}
		}
	}
	return ""
}

// claimedOf overwrites a file with all that the model knows of it.
func claimedOf(n *vfs.Node, actual file) file {
	f := actual
	if n.Kind != vfs.Anything {
		f.kind = n.Kind
	}
	for field, claim := range map[*int64]int64{&f.mode: n.Mode, &f.uid: n.UID, &f.gid: n.GID} {
		if claim != vfs.Unknown {
			*field = claim
		}
	}
	if n.MaySetgid {
		f.mode = f.mode&^linux.Setgid | actual.mode&linux.Setgid
	}
	if n.Kind == vfs.Link {
		f.text = n.Target
	} else if n.Content != nil {
		f.text = n.Content.Text
	}
	return f
}

func (f file) String() string {
	kind := map[vfs.Kind]string{vfs.File: "file", vfs.Dir: "directory", vfs.Link: "link", vfs.Special: "device"}[f.kind]
	return fmt.Sprintf("the %s %s %o %d:%d %.40q", kind, f.path, f.mode, f.uid, f.gid, f.text)
}

// disagreements are the smallest scripts about which the model was once wrong.
var disagreements = []string{
	"chmod -R +x /vol", "chmod -R 600 /vol", "chown -R 1000 /app/lib", "cp -r /tmp a", "install -d shared/a", "install -d",
	"mv shared /home", "mv /app/private dir; true", "cat < /config > a; true", "cat < old > old", "cat a old | tee a",
	"{ echo a; mv a b; } > a", `echo "${1:-'a'}" > a`, "set -u; cat old > $X; true", "cp old old; mkdir shared/a",
	`cp /app/lib/*.so ""; true`, `cp -n dir/. ""`, "cp -rn /app/lib/. dir", "cp old/ a", "rm -r old/", "function f {\ntouch a\n}",
	"rm -r dir; mv /home/notes dir", "cp -r /home shared/a", "echo a > a | echo b > a", "set -u; cat <<E\n$X\nE\ntrue",
	"id -u | tee d | true", "install -D old d/", "chown app dir/inner | chown -R root dir", "echo \"$({ cat <<E\na\nE\n}; X=a; echo a)\" > a",
	"chmod o= /tmp", "echo * | cat > a", "cp -P /app/link old", "cp -a /app/link old", "chmod -R +x /vol/ | echo a > a",
	"setpriv --reuid=app --regid=app --clear-groups touch a; true",
	"touch d; wget -qP d/a " + downloads + "/kit", `wget -qP "" ` + downloads + "/kit",
	"wget -q " + downloads + "/kit.zip && unzip -q kit.zip -d d/a", "wget -q " + downloads + `/kit.zip && unzip -q kit.zip -d ""`,
}

func TestExamplesAgainstRealShells(t *testing.T) {
	for _, dialect := range dialects {
		t.Run(string(dialect), func(t *testing.T) {
			box := newSandbox(t, dialect)
			check := func(c container, script string) {
				if _, lie := box.judge(c, script); lie != "" {
					t.Errorf("%q in %v: %s", script, c, lie)
				}
			}
			for _, test := range examples {
				if test.in.dialect == dialect && !strings.HasPrefix(test.want, "endless") {
					check(test.in, test.script)
				}
			}
			for _, script := range disagreements {
				check(container{dialect, 0, linux.AllCapabilities}, script)
				check(container{dialect, appUser, linux.AllCapabilities}, script)
			}
		})
	}
}
