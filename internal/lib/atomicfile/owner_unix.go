//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root, as in a container, repairs a user's checkout.
// Other users may not give a file away, which is no reason to fail.
func keepOwner(out *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = out.Chown(int(stat.Uid), int(stat.Gid))
	}
}
