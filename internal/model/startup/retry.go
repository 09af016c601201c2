package startup

import (
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// OutlivesFailure reports whether the pod may go on although the container's command fails: Tekton is
// told to, or the next try takes another path, as when the first has left a marker in a volume.
func (c *Container) OutlivesFailure() bool {
	if c.Field.TextOf("onError") == "continue" {
		return true
	}
	main := c.Main()
	leftFiles := slices.ContainsFunc(main.Writes, func(w shell.Write) bool { return !w.Place.InImage() })
	if main.Succeeds != vfs.No || !leftFiles || c.Pod.Spec.TextOf("restartPolicy") == "Never" {
		return false
	}
	fs, _ := c.mount(c.Walk.volumesOf(main.FS))
	return shell.Run(c.process(fs), main.Argv).Succeeds != vfs.No
}
