package shell

import (
	"path"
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
	built := program.Node.Program
	// A node that runs the image runs whatever is built for the image's architecture.
	if built.Arch != "" && p.Arch != "" && p.Facts != nil && built.Arch != p.Arch && built.Arch != p.Facts.Arch && built.Arch != "386" && built.Arch != "arm" {
		return &Fault{Kind: WrongArch, Place: program, Detail: built.Arch}
	}
	// The catalog names loaders as on amd64, which says nothing about other platforms.
	foreignName := strings.Contains(built.Loader, "x86") && p.Facts != nil && p.Facts.Arch != "" && p.Facts.Arch != "amd64"
	if built.Loader != "" && !foreignName && fs.Resolve(built.Loader, nil).Node == nil {
		return &Fault{Kind: NoLoader, Place: program, Detail: built.Loader}
	}
	return nil
}

// shebang returns the words of a file's #! line. A carriage return stays in the last.
func shebang(file *vfs.Node) []string {
	line := file.Program.Interpreter
	if file.Content != nil && strings.HasPrefix(file.Content.Text, "#!") {
		line, _, _ = strings.Cut(file.Content.Text[2:], "\n")
	}
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
}
