package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

// loadable checks what the kernel needs besides the file.
func (s *shell) loadable(program vfs.Place) *Fault {
	if program.Exists() != vfs.Yes {
		return nil
	}
	if fault := s.Unloadable(s.fs, program); fault != nil {
		return fault
	}
	interpreter := shebang(program.Node)
	if len(interpreter) == 0 || !path.IsAbs(interpreter[0]) {
		return nil
	}
	if len(interpreter) == 2 && path.Base(interpreter[0]) == "env" && !strings.HasPrefix(interpreter[1], "-") {
		if _, fault := s.find(Word{Text: interpreter[1]}); fault != nil {
			return &Fault{Kind: NoInterpreter, Place: program, Detail: interpreter[1]}
		}
	}
	if s.resolveProgram(interpreter[0]).Node == nil || strings.HasSuffix(interpreter[0], "\r") {
		return &Fault{Kind: NoInterpreter, Place: program, Detail: interpreter[0]}
	}
	return nil
}

// Unloadable returns the fault of a program that is built for another architecture or libc, or nil.
func (p *Process) Unloadable(fs vfs.FS, program vfs.Place) *Fault {
	built := program.Node.Program()
	if !p.nodeMayRun(built.Arch) {
		return &Fault{Kind: WrongArch, Place: program, Detail: built.Arch}
	}
	if p.knowsLoader(built.Loader) && fs.Resolve(built.Loader, nil).Node == nil {
		return &Fault{Kind: NoLoader, Place: program, Detail: built.Loader}
	}
	return nil
}

// nodeMayRun reports whether the node may run a program for an architecture. A node that
// runs the image runs the image's architecture, and a 64-bit one may run 32-bit programs.
func (p *Process) nodeMayRun(arch string) bool {
	return p.Arch == "" || p.Facts == nil || slices.Contains([]string{"", p.Arch, p.Facts.Arch, "386", "arm"}, arch)
}

// knowsLoader reports whether a loader's name holds on this platform. The catalog names loaders as on amd64.
func (p *Process) knowsLoader(loader string) bool {
	mayBeAMD64 := p.Facts == nil || p.Facts.Arch == "" || p.Facts.Arch == "amd64"
	return loader != "" && (mayBeAMD64 || !strings.Contains(loader, "x86"))
}

// shebang returns the words of a file's #! line. A carriage return stays in the last.
func shebang(file *vfs.Node) []string {
	line := file.Program().Interpreter
	if file.Content != nil && strings.HasPrefix(file.Content.Text, "#!") {
		line, _, _ = strings.Cut(file.Content.Text[2:], "\n")
	}
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
}

// lacksShebang reports whether a program is known to be a text without a #! line.
func lacksShebang(program vfs.Place) bool {
	return program.Exists() == vfs.Yes && program.Node.Content != nil && len(shebang(program.Node)) == 0
}

// isScript reports whether a program is known to start with #!.
func isScript(program vfs.Place) bool {
	return program.Node != nil && len(shebang(program.Node)) > 0
}
