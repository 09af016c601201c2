package need

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// This file finds the place in a container's command where a program with a profile starts.

// trial is one start of a program, step by step.
type trial struct {
	Outcome
	c *startup.Container
	// args are the program's own. viaEntrypoint says that the image's entrypoint runs before it.
	args          []shell.Word
	viaEntrypoint bool
	// afterOthers says that unknown programs of this container may have run before.
	afterOthers bool

	fs     vfs.FS
	user   *vfs.User
	dir    string
	getenv func(name string) (string, vfs.Truth)

	// made and given hold the directories that earlier steps created, or handed to the account.
	made, given []string
	// config is read at the first step that asks about it, since an earlier one may write it.
	config *config
	// listened and otherPorts settle Outcome.AllPorts.
	listened, otherPorts bool
}

// startedIn returns the trial of the program that a container is sure to start as a server, or nil.
func startedIn(c *startup.Container) *trial {
	main := c.Main()
	// What fails before has a finding of its own, and an operator may add whatever is needed.
	if main.Succeeds == vfs.No || c.IsRefusedAsRoot() || c.Omits(workload.Additions|workload.Defaults) {
		return nil
	}
	if path.Base(main.Argv[0].Text) != "env" {
		t := &trial{c: c, fs: main.Process.FS, user: c.User, dir: main.Process.Dir, getenv: c.Given}
		t.Direct = true
		if t.recognises(shell.Unwrapped(main.Argv)) {
			return t
		}
	}
	for i, launch := range main.Launches {
		t := &trial{c: c, fs: launch.FS, user: launch.User, dir: launch.Dir, getenv: environmentOf(c, launch), afterOthers: i > 0}
		if launch.Certain && t.recognises(launch.Call.Words) {
			return t
		}
	}
	return nil
}

// environmentOf returns the variables of a program that a script starts. In an unknown image,
// those that no script names are as the pod gives them.
func environmentOf(c *startup.Container, launch *shell.Launch) func(name string) (string, vfs.Truth) {
	return func(name string) (string, vfs.Truth) {
		value, set := launch.Getenv(name)
		if set == vfs.Maybe && c.Facts == nil && !isNamedInScript(c, name) {
			return c.Given(name)
		}
		return value, set
	}
}

func isNamedInScript(c *startup.Container, variable string) bool {
	return slices.ContainsFunc(c.Main().Scripts, func(s *shell.Script) bool { return strings.Contains(s.Text, variable) })
}

// recognises reports whether a command line starts a program with a profile, and if so fills in which.
func (t *trial) recognises(argv []shell.Word) bool {
	if len(argv) == 0 || !t.isImageProgram(argv[0].Text) {
		return false
	}
	t.Program, t.args = path.Base(argv[0].Text), argv[1:]
	if p := t.c.Profile; p != nil && t.Program == p.Launcher() {
		t.enter(p)
	}
	if t.runsPythonModule() {
		t.Program, t.args = t.args[1].Text, t.args[2:]
	}
	if t.Profile = t.c.Profile; t.Profile == nil || !t.Profile.Programs.Match(t.Program) {
		t.Profile = t.c.Walk.Profiles.OfProgram(t.Program)
	}
	return t.Profile != nil && t.anyHolds(&t.Profile.Unless) == vfs.No
}

func (t *trial) runsPythonModule() bool {
	return strings.HasPrefix(t.Program, "python") && len(t.args) > 1 && t.args[0].Text == "-m" && (t.c.Profile == nil || !t.c.Profile.Programs.Match(t.Program))
}

// enter goes on to the program that the entrypoint hands over to.
func (t *trial) enter(p *profile.Profile) {
	t.viaEntrypoint = true
	if len(p.Programs) == 0 || p.Programs.Match(t.Program) {
		return
	}
	takes := p.Takes
	if takes == nil {
		takes = profile.Patterns{"-*"}
	}
	switch {
	case len(t.args) == 0 && takes.Match(""):
		t.Program = p.Programs[0]
	case len(t.args) == 0:
	case !p.Programs.Match(path.Base(t.args[0].Text)) && takes.Match(t.args[0].Text):
		t.Program = p.Programs[0]
	case t.isImageProgram(t.args[0].Text):
		t.Program, t.args = path.Base(t.args[0].Text), t.args[1:]
	}
}

// isImageProgram reports whether a program's name leads to the image's own file, and not to one of the pod's.
func (t *trial) isImageProgram(name string) bool {
	if !strings.Contains(name, "/") {
		return !slices.ContainsFunc(t.c.Mounts, func(m *startup.Mount) bool { return path.Base(m.Path) == name && m.SubPath != "" })
	}
	place := t.fs.Resolve(t.absolute(name), nil)
	return place.InImage() && (place.Node == nil || place.Node.Origin == nil)
}

func (t *trial) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(t.dir, name)
}
