package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// ImageLine is a line of one of the image's own scripts.
type ImageLine struct {
	// Path is empty for a script that stands in the image's ENTRYPOINT or CMD.
	Path   string
	Number int
	Text   string
}

// line is where in the image's scripts a command stands. It is zero in the manifest's.
type line struct {
	script *Script
	number uint
}

func (l line) inImage() bool { return l.script != nil }

// InImage reports whether the image's author wrote the call, and not the manifest's.
func (c *Call) InImage() bool {
	return c != nil && c.line.inImage() && c.Script != nil
}

// ImageLine returns the line of the image's scripts that holds the call, or that passes the manifest's words on to it.
func (c *Call) ImageLine() (ImageLine, bool) {
	if c == nil || !c.line.inImage() {
		return ImageLine{}, false
	}
	found := ImageLine{Path: c.line.script.path}
	for text := range strings.Lines(c.line.script.Text) {
		found.Number++
		if found.Number == int(c.line.number) {
			found.Text = strings.TrimSpace(text)
			break
		}
	}
	return found, true
}

// execsProgram matches an exec that is followed by a command, and not by a redirection.
var execsProgram = memo.Regexp(`(?m)^([^#\n]*[\s;&|])?exec +[^\d<>&\s]`)

// moveTo notes the line that runs next. Text that a script has put together, as for eval, belongs to the line that runs it.
func (s *shell) moveTo(at syntax.Pos) {
	switch {
	case s.script.inImage:
		s.line = line{s.script, at.Line()}
	case s.script.locate != nil:
		s.line = line{}
	}
}

// forwarded returns a call of the image's script as one of the runtime's, if the script only passes the manifest's words on.
// Such a call is judged and repaired as if it were the container's command.
func (s *shell) forwarded(c *Call) *Call {
	isOwn := func(w Word) bool { return !w.IsItem() }
	givesArguments := s.replaced && len(c.Words) > 1 && !slices.ContainsFunc(c.Words[1:], isOwn)
	if fromManifest := c.Words[0].IsItem() || givesArguments && model(c.Name()) != nil; !fromManifest || !c.InImage() {
		return c
	}
	c = &Call{Words: c.Words, line: c.line}
	if isAllItDoes := len(s.changed)+s.pauses == 0 && s.User == s.trace.User; isAllItDoes && s.replaced {
		s.result.Forwarded = c.Words
	}
	return c
}

// withText returns a file with its text, if it is a script of the image that is still as it was built.
func (s *shell) withText(file vfs.Place) vfs.Place {
	if s.Facts == nil || !s.isAsBuilt(file) || file.Node.Program().ELF {
		return file
	}
	if text, known := s.Facts.Script(file.Path); known {
		file.Node = file.Node.With(func(n *vfs.Node) { n.Content = &vfs.Content{Text: text, InImage: true} })
	}
	return file
}

// isAsBuilt reports whether a place holds a file of the image that no step has changed.
func (s *shell) isAsBuilt(file vfs.Place) bool {
	if file.Is(vfs.File) != vfs.Yes || !file.InImage() || file.Node.Origin != nil {
		return false
	}
	return !slices.ContainsFunc(s.changed, func(changed string) bool { return linux.Within(file.Path, changed) })
}

// builtFile finds a program or script for an image's script, which may have run unknown programs as root.
// These are taken to leave the image's own programs and scripts alone.
func (s *shell) builtFile(name string) (vfs.Place, bool) {
	if !s.line.inImage() {
		return vfs.Place{}, false
	}
	file := s.FS.Resolve(name, s.User)
	return file, s.isAsBuilt(file)
}

// contain lets an image's script go on after a child that the model had to abandon, as after any unknown program.
func (s *shell) contain(st status) status {
	if s.end != abandoned || s.outermost || !s.mayGoOn() {
		return st
	}
	s.end = running
	s.print(Unknown)
	s.consumeInput()
	return unsure
}

func (s *shell) mayGoOn() bool {
	return s.startedByImage && s.failingDownload == nil && s.spend(1)
}
