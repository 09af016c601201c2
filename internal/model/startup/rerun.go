package startup

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// reinitialise runs the init containers a second time, in order, as a new sandbox does.
func (w *Walk) reinitialise() {
	last := -1
	for i, c := range w.Containers {
		if c.Role == workload.Init && c.Main().mayFailOnRerun() {
			last = i
		}
	}
	stores := w.stores
	for _, c := range w.Containers[:last+1] {
		if c.Role == workload.Init && c.Main().Succeeds != vfs.No {
			c.rerun(stores)
		}
		if c.Rerun != nil && c.Role == workload.Init && c.Rerun.Succeeds != vfs.No {
			stores = w.volumesOf(c.Rerun.FS)
		} else {
			fs, _ := c.mount(stores)
			stores = w.volumesOf(c.disturbVolumes(fs))
		}
	}
}

func (c *Container) rerun(stores []*vfs.Node) {
	fs, _ := c.mount(stores)
	c.Rerun = shell.Run(c.process(fs), c.Main().Argv)
}

// mayFailOnRerun reports whether the command left a file in a volume that one of its steps could refuse to find there.
// Most commands do not, which saves their second run.
func (r *Run) mayFailOnRerun() bool {
	return slices.ContainsFunc(r.Writes, func(w shell.Write) bool {
		// An image's script is written to be run again, and may go by files that its server leaves.
		leavesFile := !w.Place.InImage() && !w.OnlyAttributes
		return leavesFile && !w.Call.InImage() && r.mayNotRepeat(w)
	})
}

func (r *Run) mayNotRepeat(w shell.Write) bool {
	unwritable := func(n *vfs.Node) bool { return n != nil && r.Process.User.Can(vfs.Write, n) == vfs.No }
	switch file := r.Installed.At(w.Place.Location()); w.Manner {
	case shell.Creates:
		return true
	case shell.Moves:
		isOtherKind := file != nil && file.Kind != vfs.File
		return r.Removes || isOtherKind || unwritable(r.Installed.Resolve(path.Dir(w.Place.Path), nil).Node)
	default:
		return unwritable(file)
	}
}
