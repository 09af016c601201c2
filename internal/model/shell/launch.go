package shell

import (
	"slices"

	"github.com/podmend/podmend/internal/model/vfs"
)

// Launch is the start of a program that the model does not know, or of a script of the image, with the state just before it.
type Launch struct {
	Call *Call
	// Program has no node where it cannot be told which file runs.
	Program vfs.Place
	User    *vfs.User
	Dir     string
	// FS holds on each path that gets here.
	FS vfs.FS
	// Followed is set for a script of the image, which the model went on to read.
	Followed bool
	// Certain is set when it starts on every path that may succeed or, if none may, on every path.
	Certain bool

	env  Env
	vars []variables
}

// Getenv returns a variable of the program's environment, and whether it is set.
func (l *Launch) Getenv(name string) (value string, set vfs.Truth) {
	for i, vars := range l.vars {
		v, found := vars.find(name)
		text, has := v.text, v.presence()
		switch {
		case !found && l.env.MayBeSet(name):
			text, has = Unknown, vfs.Maybe
		case !found || !v.exported:
			text, has = "", vfs.No
		}
		if i == 0 {
			value, set = text, has
		}
		value, set = agreed(value, text), set.Either(has)
	}
	return value, set
}

// agreed returns a text that two paths share, or else Unknown.
func agreed(a, b string) string {
	if a == b {
		return a
	}
	return Unknown
}

// launch runs an unknown program.
func (s *shell) launch(c *Call, program vfs.Place) status {
	s.recordLaunch(c, program, false)
	return s.runUnknown(c)
}

// recordLaunch adds a launch to the path. Paths share one that has the same words, user and directory.
func (s *shell) recordLaunch(c *Call, program vfs.Place, followed bool) {
	i := slices.IndexFunc(s.result.Launches, func(old *Launch) bool {
		return old.User.UID == s.User.UID && old.Dir == s.dir && sameTexts(old.Call.Words, c.Words)
	})
	if i < 0 && len(s.result.Launches) < maxEntries {
		i = len(s.result.Launches)
		s.result.Launches = append(s.result.Launches, &Launch{Call: c, Program: program, User: s.User, Dir: s.dir, FS: s.fs, Followed: followed, env: s.Env})
	}
	if i >= 0 && !slices.Contains(s.launches, s.result.Launches[i]) {
		l := s.result.Launches[i]
		s.vars.borrowed = true
		l.FS, l.vars = l.FS.Join(s.fs), append(l.vars, s.vars)
		s.launches = append(s.launches, l)
	}
}
