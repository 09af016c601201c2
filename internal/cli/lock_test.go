package cli

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/input/source"
)

// lockLayout holds the images of testdata/lock/pods.yaml.
func lockLayout(t *testing.T) string {
	t.Helper()
	const glibc = "/lib64/ld-linux-x86-64.so.2"
	static := rt.ELF(elf.EM_X86_64, "")
	base := []rt.Entry{rt.Dir("tmp", 0o1777), rt.File("bin/busybox", 0o755, static), rt.File("etc/passwd", 0o644, "app:x:1000:1000::/:\n")}
	for applet := range strings.FieldsSeq("sh cp mv mkdir cat sleep") {
		base = append(base, rt.Symlink("bin/"+applet, "busybox"))
	}
	tools := append(slices.Clone(base),
		rt.File("opt/v2/bin/tool", 0o755, static), rt.Symlink("opt/current", "v2"), rt.File("opt/v2/bin/linked", 0o755, rt.ELF(elf.EM_X86_64, glibc)),
		rt.File("opt/v2/run", 0o755, "#!/opt/python/bin/python\n"), rt.File(glibc, 0o755, static), rt.Dir("var/lib/private", 0o700))
	for i := range 100 {
		tools = append(tools, rt.File(fmt.Sprintf("opt/plugins/plugin-%d.so", i), 0o644, ""), rt.File(fmt.Sprintf("usr/share/doc/unreached/%d", i), 0o644, ""))
	}
	return rt.Layout(t, map[string]v1.Image{"example.com/tools:1": rt.Simple(t, tools...), "example.com/app:1": rt.Simple(t, base...)})
}

func TestATrimmedLockGivesTheFindingsOfTheWholeImages(t *testing.T) {
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	apps, err := new(options).load(cmd, []string{"testdata/lock/pods.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	findings := func(lock image.Lock) (all []string) {
		s := settings{locks: []image.Lock{lock}}
		for _, s.config.Fix = range []config.Fix{config.FixNone, config.FixSafe, config.FixUnsafe} {
			outcome, err := s.run(apps[0].Resources())
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range outcome.Findings {
				all = append(all, fmt.Sprintln(s.config.Fix, f.Owner.Name, f.Rule, f.Severity, f.Problem, f.Advice))
			}
			for _, r := range outcome.Resources {
				all = append(all, fmt.Sprintln(r.Name, r.Changes()))
			}
		}
		return all
	}
	layout, err := registry.Layout(lockLayout(t))
	if err != nil {
		t.Fatal(err)
	}
	wanted := wantedImages(cmd, apps)
	var want []string
	whole := registry.Locker{Source: layout, Judge: func(lock image.Lock) error { want = findings(lock); return nil }}
	if _, _, err := whole.Update(t.Context(), wanted, image.Lock{}); err != nil {
		t.Fatal(err)
	}
	if slices.Equal(want, findings(image.Lock{})) {
		t.Fatal("the images make no difference, so nothing is compared")
	}

	lock, _, err := newLocker(layout, apps).Update(t.Context(), wanted, image.Lock{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := lock.Marshal()
	if err != nil || bytes.Contains(text, []byte("unreached")) {
		t.Fatalf("got (%v)\n%s", err, text)
	}
	file, err := source.Parse("lock.yaml", string(text))
	if err == nil {
		lock, err = image.ReadLock(file.Resources()[0])
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := findings(lock); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s\nwith\n%s", got, want, text)
	}
}

func runLock(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, notes strings.Builder
	code = Run(t.Context(), append([]string{"lock"}, args...), strings.NewReader(stdin), &out, &notes)
	return code, out.String(), notes.String()
}

func podOf(image string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, image: %q, command: [sh]}]}\n---\n", image)
}

func TestLockPassesOverWhatItNeedNotRead(t *testing.T) {
	input := podOf("example.com/app:1") + podOf("example.com/app:1") + podOf("{{image}}") + podOf("auto") +
		"apiVersion: podmend.dev/v1alpha1\nkind: PodMend\nmetadata: {name: c}\nspec: {images: [{name: auto}]}\n"
	code, stdout, stderr := runLock(t, input, "--oci-layout", lockLayout(t))
	if code != exitOK || strings.Count(stdout, "\n  - name:") != 1 || !strings.Contains(stderr, `skipped: "{{image}}"`) {
		t.Errorf("got exit code %d,\n%s\nand\n%s", code, stdout, stderr)
	}
}

func TestLockChecksEachAppAgainstItsOwnLock(t *testing.T) {
	layout := lockLayout(t)
	t.Chdir(t.TempDir())
	for dir, name := range map[string]string{"a": "example.com/app:1", "b": "example.com/tools:1"} {
		if err := os.CopyFS(dir, fstest.MapFS{"pod.yaml": {Data: []byte(podOf(name))}}); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		lockInA, lockInB string
		want             int
	}{{"b", "a", exitUnmet}, {"a", "b", exitOK}} {
		for dir, of := range map[string]string{"a": test.lockInA, "b": test.lockInB} {
			runLock(t, "", of, "--oci-layout", layout, "-o", filepath.Join(dir, source.LockFile))
		}
		if code, stdout, stderr := runLock(t, "", ".", "--check", "--oci-layout", layout); code != test.want || stdout != "" {
			t.Errorf("%+v: got exit code %d and\n%s%s", test, code, stdout, stderr)
		}
	}
}
