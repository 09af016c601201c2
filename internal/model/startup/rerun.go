package startup

import (
	"path"
	"slices"
	"strings"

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
// Most do not, which saves their second run.
func (r *Run) mayFailOnRerun() bool {
	return slices.ContainsFunc(r.Writes, func(w shell.Write) bool {
		if w.Place.InImage() || w.OnlyAttributes {
			return false
		}
		has := func(letter string) bool {
			return slices.ContainsFunc(w.Call.Words, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-") && strings.Contains(w.Text, letter) })
		}
		switch file := r.Installed.At(w.Place.Location()); w.Call.Name() {
		case "mkdir":
			return !has("p")
		case "wget":
			return !has("O")
		case "ln", "git", "unzip", "gunzip", "gzip":
			return true
		case "mv":
			dir := r.Installed.Resolve(path.Dir(w.Place.Path), nil).Node
			return r.Removes || file != nil && file.Kind != vfs.File || dir != nil && r.Process.User.Can(vfs.Write, dir) == vfs.No
		default:
			return file != nil && r.Process.User.Can(vfs.Write, file) == vfs.No
		}
	})
}
