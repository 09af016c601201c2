package shell

import (
	"math/rand/v2"
	"testing"

	"github.com/podmend/podmend/internal/model/vfs"
)

// FuzzRun checks that any script gives a result that the rules can use.
func FuzzRun(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for i, test := range examples {
		f.Add(test.script, uint8(i))
		f.Add(derive(random, "script", 0).String(), uint8(i))
	}
	var processes []Process
	for _, c := range []container{debian, fedora, busybox} {
		processes = append(processes, c.process(), c.asApp().process(), c.processOf(nil))
	}
	f.Fuzz(func(t *testing.T, script string, which uint8) {
		p, argv := processes[int(which)%len(processes)], commandLine(t, "sh", "-c", script)
		r := Run(p, argv)
		if again := Run(p, argv); summary(again) != summary(r) {
			t.Fatalf("got %s, and then %s", summary(r), summary(again))
		}
		for _, fault := range r.Faults {
			if fault.Call == nil || fault.Fatal && r.Succeeds != vfs.No {
				t.Fatalf("got %s with %+v", summary(r), fault)
			}
			if edits, ok := fault.Word.Rewrite("other"); ok {
				if _, err := argv[0].At.Resource().Apply(edits...); err != nil {
					t.Fatalf("rewriting %q: %v", fault.Word.Source(), err)
				}
			}
		}
		if r.FS.Store(2) != p.FS.Store(2) {
			t.Fatal("the read-only volume changed")
		}
		for _, d := range r.Downloads[:min(len(r.Downloads), 2)] {
			Unnoticed(p, argv, d)
		}
	})
}
