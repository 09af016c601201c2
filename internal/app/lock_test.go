package app

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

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
	in, err := Load(t.Context(), Options{}, []string{"testdata/lock/pods.yaml"}, nil)
	if err != nil || len(in.Apps) != 1 {
		t.Fatal(in, err)
	}
	apps := in.Apps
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
	wanted, _ := wantedImages(apps)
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
