//go:build unix

package cache

import (
	"fmt"
	"os"
	"syscall"
)

// makePrivate shuts others out of dir, who could read of private images there, or plant false facts.
func makePrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	if info.Mode().Perm()&0o077 == 0 {
		return nil
	}
	// A pod's fsGroup opens the folder at each mount.
	return os.Chmod(dir, 0o700)
}
