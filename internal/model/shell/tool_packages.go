package shell

import (
	"slices"

	"github.com/podmend/podmend/internal/model/vfs"
)

// packageManager installs into the root file system, which takes root.
func (t *tool) packageManager() {
	args, ok := t.parse("y,yes,assume-yes,assumeyes q,quiet U,update,update-cache u,upgrade no-cache no-progress no-install-recommends " +
		"nodocs non-interactive n t,virtual= X,repository= setopt=")
	if !ok || len(args.operands) == 0 || !slices.Contains([]string{"add", "install", "update", "upgrade"}, args.operands[0].Text) {
		t.giveUp()
		return
	}
	root, w := t.fs.Resolve("/", nil), t.call.Words[0]
	// apt-get update only warns in some versions, and its lists may lie on a volume.
	if args.operands[0].Text == "update" && (t.User.Root != vfs.Yes || root.Mount.ReadOnly) {
		t.giveUp()
		return
	}
	if t.need(t.User.Root, Denied, w, root) && t.onWritableMount(w, root) {
		if t.guarded {
			t.doubt()
		}
		t.fs, t.result.RanUnknown = t.fs.DisturbMount(root.Mount, t.User, nil), true
		// A package's files also land in a volume that is mounted where packages go.
		for _, dir := range lists().PackageDirectories {
			t.fs = t.fs.Disturb(dir, t.User, nil)
		}
		t.print(Unknown)
	}
}
