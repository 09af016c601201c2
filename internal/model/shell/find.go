package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

var defaultPath = strings.Split(linux.DefaultPath, ":")

func (s *shell) searchPath() (dirs []string, known bool) {
	text, set := s.lookup("PATH")
	if set != vfs.Yes || !Known(text) || !s.spend(strings.Count(text, ":")) {
		return defaultPath, false
	}
	if text == linux.DefaultPath {
		return defaultPath, true
	}
	return strings.Split(text, ":"), true
}

// find looks for a program. The place has no node when it cannot be told.
func (s *shell) find(name Word) (vfs.Place, *Fault) {
	program, fault := s.findFile(name)
	if s.mayBeApplet(name, fault) {
		return vfs.Place{}, nil
	}
	return program, fault
}

// mayBeApplet reports whether a program that was not found may run all the same:
// some builds of BusyBox's shell run its applets whatever PATH holds.
func (s *shell) mayBeApplet(name Word, fault *Fault) bool {
	return fault.is(NotFound) && s.dialect == Ash && isApplet(name.Text)
}

func (s *shell) findFile(name Word) (vfs.Place, *Fault) {
	if !Known(name.Text) {
		return vfs.Place{}, nil
	}
	if strings.Contains(name.Text, "/") {
		place := s.resolveProgram(s.absolute(name.Text))
		switch {
		case place.Node == nil && !place.Barred:
			return place, &Fault{Kind: NotFound, Place: place}
		case s.runnable(place) == vfs.No:
			return place, &Fault{Kind: NotExecutable, Place: place}
		}
		return place, nil
	}
	dirs, known := s.searchPath()
	if !known {
		return vfs.Place{}, nil
	}
	kind, nearest := NotFound, vfs.Place{}
	for _, dir := range dirs {
		place := s.resolveProgram(s.inDir(dir, name.Text))
		switch {
		case name.Text == "":
		case s.runnable(place) != vfs.No && place.Exists() == vfs.Yes:
			return place, nil
		case s.runnable(place) != vfs.No:
			return s.findUsual(dirs, name.Text), nil
		case place.Node != nil && kind == NotFound:
			kind, nearest = NotExecutable, place
		case !place.InImage() && nearest.Mount == nil:
			nearest = place
		}
	}
	return vfs.Place{}, &Fault{Kind: kind, Place: nearest}
}

// inDir returns the path of a program in a directory of PATH, where an empty one is the working directory.
func (s *shell) inDir(dir, name string) string {
	return s.absolute(path.Clean(cmp.Or(dir, ".") + "/" + name))
}

// findUsual looks past a directory that cannot be seen into, for a usual tool or a program of the image, which nobody would shadow.
func (s *shell) findUsual(dirs []string, name string) vfs.Place {
	isUsual := model(name) != nil || IsShell(name)
	for _, dir := range dirs {
		file := s.inDir(dir, name)
		if place, ok := s.builtFile(file); ok && s.runnable(place) == vfs.Yes {
			return place
		}
		if !isUsual || !slices.Contains(defaultPath, dir) {
			continue
		}
		if place := s.resolveProgram(file); place.Exists() == vfs.Yes {
			return place
		}
	}
	return vfs.Place{}
}

// resolveProgram finds a program or script. For a probe, what the command had installed settles whether it is there.
func (s *shell) resolveProgram(name string) vfs.Place {
	place := s.fs.Resolve(name, s.User)
	if inDoubt := place.Node != nil && place.Node.Mode == vfs.Unknown; inDoubt {
		if built, ok := s.builtFile(name); ok {
			return built
		}
	}
	if place.Exists() == vfs.Maybe && s.installedHolds(place) {
		if installed := s.Installed.Resolve(name, s.User); installed.InImage() || installed.Node != nil && installed.Mount.ReadOnly {
			return installed
		}
	}
	return place
}

// installedHolds reports whether Installed is still true of a place: no script has run an
// unknown program since, and applications do not write there.
func (s *shell) installedHolds(place vfs.Place) bool {
	return s.Installed != nil && !s.result.RanUnknown && !linux.WithinAny(place.Path, "/tmp", "/run", "/var")
}

func (s *shell) runnable(program vfs.Place) vfs.Truth {
	if program.Node == nil {
		return vfs.No
	}
	allowed := s.User.Can(vfs.Execute, program.Node)
	if allowed == vfs.No && s.runtimeMayExecute(program.Node) {
		allowed = vfs.Maybe
	}
	return program.Is(vfs.File).And(allowed)
}

// runtimeMayExecute reports whether the runtime itself starts a file, and may do so by anybody's execute bit:
// runc still holds the container's CAP_DAC_OVERRIDE then. A script's interpreter no longer does, and must be able to read it.
// Source: https://github.com/opencontainers/runc/issues/3715
func (s *shell) runtimeMayExecute(file *vfs.Node) bool {
	if isFirstProgram := s.depth == 1 && s.script == nil; !isFirstProgram || file.Mode&0o111 == 0 {
		return false
	}
	mayLoad := file.Program().ELF || s.User.Can(vfs.Read, file) != vfs.No
	return mayLoad && s.User.Bounding.Has(linux.CapDACOverride) != vfs.No
}

func (s *shell) onPath(name Word) bool {
	_, fault := s.find(name)
	return !fault.is(NotFound)
}

func (s *shell) isOwnCommand(name string) bool {
	return s.function(name) != nil || builtin(name) != nil || IsBuiltin(name)
}

// locate runs which, type and command -v.
func (s *shell) locate(c *Call, name Word, builtins bool) status {
	if builtins && s.isOwnCommand(name.Text) {
		s.print(Unknown)
		return statusOf(vfs.Is(s.function(name.Text) != nil).Or(vfs.Maybe))
	}
	program, fault := s.find(name)
	switch {
	case fault.is(NotFound):
		return s.fail(Fault{Kind: NotFound, Call: c, Word: name, Guarded: true})
	case fault != nil || s.runnable(program) != vfs.Yes:
		s.print(Unknown)
		return unsure
	case builtins && s.dialect == Ash || strings.Contains(name.Text, "/"):
		s.print(Unknown + path.Base(name.Text) + "\n") // BusyBox may name its applet alone.
	default:
		s.print(s.pathOf(name.Text, program) + "\n")
	}
	return success
}

// pathOf returns the path by which a command's name leads to its program, with any links in it.
func (s *shell) pathOf(name string, program vfs.Place) string {
	if strings.Contains(name, "/") {
		return name
	}
	dirs, _ := s.searchPath()
	for _, dir := range dirs {
		if s.resolveProgram(s.inDir(dir, name)).Path == program.Path {
			return path.Join(dir, name)
		}
	}
	return program.Path
}
