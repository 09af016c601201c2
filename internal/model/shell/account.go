package shell

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/model/vfs"
)

// knowsAccounts reports whether the image's users and groups still hold: nothing is mounted over
// their files, and no step has changed them. An unknown program is taken to leave them alone.
func (s *shell) knowsAccounts() bool {
	return s.Facts != nil && !slices.ContainsFunc([]string{"/etc/passwd", "/etc/group"}, func(name string) bool {
		return slices.Contains(s.changed, name) || !s.fs.Resolve(name, nil).InImage()
	})
}

// userEntry finds a user by name or number. One that the image lacks may have been added by an unknown program.
func (s *shell) userEntry(name string) (image.User, image.Presence) {
	if s.knowsAccounts() {
		if entry, presence := s.Facts.User(name); presence == image.Present {
			return entry, presence
		}
	}
	return image.User{}, image.Unknown
}

// id returns the number of a user or group. A name that the image may lack puts the step in doubt.
func (t *tool) id(name string, isUser bool) int64 {
	if n, ok := integer(name); ok {
		return n
	}
	if entry, presence := t.userEntry(name); isUser && presence == image.Present {
		return entry.UID
	}
	if !isUser && t.knowsAccounts() {
		if gid, presence := t.Facts.Group(name); presence == image.Present {
			return gid
		}
	}
	if name != "" {
		t.doubt()
	}
	return vfs.Unknown
}
