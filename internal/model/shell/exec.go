package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

// start runs the command line of a container, a probe or a hook.
func (s *shell) start(argv []Word) status {
	return s.execute(&Call{Words: argv})
}

// execute finds a program and runs it.
func (s *shell) execute(c *Call) status {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > maxDepth {
		return s.abandon()
	}
	c = s.forwarded(c)
	program, fault := s.findFile(c.Words[0])
	if s.mayBeApplet(c.Words[0], fault) {
		return s.runUnknown(c)
	}
	if fault == nil {
		fault = s.loadable(program)
	}
	// A usual tool is better known by its model, even where it is a script, as Debian's which is.
	if fault == nil && (model(c.Name()) == nil || !s.isStandard(c.Words[0].Text, program)) {
		program = s.withText(program)
	}
	if fault != nil {
		fault.Call, fault.Word, fault.Targets = c, c.Words[0], s.mentioned(c.Words[1:])
		if readsOnly(c.Name()) {
			fault.Targets = nil
		}
		return s.fail(*fault)
	}
	if program.Node != nil && !slices.ContainsFunc(s.result.Programs, func(p vfs.Place) bool { return p.Path == program.Path }) {
		s.result.Programs = append(s.result.Programs, program)
	}
	return s.runProgram(c, program)
}

func (s *shell) runProgram(c *Call, program vfs.Place) status {
	switch name := c.Name(); {
	case program.Node != nil && program.Node.Content != nil:
		return s.executeText(c, program)
	case !s.isStandard(c.Words[0].Text, program):
	case s.mayLackTool(name, program) && !s.choose():
		return status{ok: vfs.No}
	case IsShell(name):
		return s.startShell(c, s.dialectOf(name, program))
	case userChanger(name) != nil && !isScript(program):
		return s.changeUser(c, program)
	case len(c.Words) == 1 && (name == "env" || name == "printenv"):
		return s.environment()
	case wrapped(c) != nil:
		return s.executeWrapped(c)
	case toolModel(name) != nil:
		t := s.newTool(c)
		t.program, t.external = program, true
		return t.run(toolModel(name))
	}
	if file, ok := s.interpreted(c); ok {
		if place := s.resolveProgram(s.absolute(file.Text)); place.Node == nil && !place.Barred {
			return s.fail(Fault{Kind: NotFound, Call: c, Word: file, Place: place})
		}
	}
	return s.launch(c, program)
}

// mayLackTool reports whether a usual tool may be missing. It is taken to be there, except by a script that has a plan without it.
func (s *shell) mayLackTool(name string, program vfs.Place) bool {
	return s.guarded && program.Exists() != vfs.Yes && model(name) != nil
}

// isStandard reports whether a program is what its name says: /opt/cni/bin/install is not install.
func (s *shell) isStandard(name string, program vfs.Place) bool {
	if program.Node != nil && program.Node.Program().BusyBox {
		return true
	}
	if program.Exists() == vfs.Yes && (program.Node.Origin != nil || !program.InImage()) {
		return false
	}
	return !strings.Contains(name, "/") || slices.Contains(defaultPath, path.Dir(name)) || isInit(path.Base(name))
}

// runUnknown runs a program of which nothing is known.
func (s *shell) runUnknown(c *Call) status {
	s.pauses++
	s.result.Unfollowed = append(s.result.Unfollowed, UnfollowedCall{c, s.dir})
	s.inspect(c)
	s.disturb()
	s.print(Unknown)
	s.consumeInput()
	return unsure
}

// executeText runs a file whose text is known.
func (s *shell) executeText(c *Call, program vfs.Place) status {
	interpreter := shebang(program.Node)
	if len(interpreter) == 2 && (path.Base(interpreter[0]) == "env" || isInit(path.Base(interpreter[0]))) {
		interpreter = interpreter[1:]
	}
	if len(interpreter) == 0 && c.isFromRuntime() && s.runnable(program) == vfs.Yes {
		return s.fail(Fault{Kind: NoInterpreter, Call: c, Word: c.Words[0], Place: program})
	}
	if len(interpreter) == 0 || len(interpreter) > 2 || !IsShell(interpreter[0]) {
		return s.launch(c, program)
	}
	var words []Word
	for _, text := range interpreter {
		words = append(words, c.Words[0].part(text))
	}
	before, sure := s.fs, s.runnable(program) == vfs.Yes
	if program.Node.Content.InImage {
		s.recordLaunch(c, program, true)
	}
	words = append(words, c.Words[0].part(s.pathOf(c.Words[0].Text, program)))
	st := s.execute(c.with(append(words, c.Words[1:]...)))
	if !sure {
		return s.perhaps(before, st)
	}
	return st
}

// startShell runs sh -c SCRIPT, sh FILE, or sh with a script on its input.
func (s *shell) startShell(c *Call, dialect Dialect) status {
	child := s.child(dialect)
	child.posix = c.Name() == "sh"
	args, inline, st := child.shellOptions(c, c.Words[1:])
	var text Word
	var file string
	switch {
	case child.stopped():
		return st
	case anyMaySplit(args[:min(len(args), 2)]) && inline, inline && len(args) == 0:
		return s.runUnknown(c)
	case inline:
		if len(args) > 1 {
			child.name = args[1].Text
		}
		text, args = args[0], args[min(2, len(args)):]
	case len(args) > 0:
		if text, st = s.scriptFile(c, args[0]); st.ok == vfs.No {
			return st
		}
		file, args = args[0].Text, args[1:]
		child.name, child.runsFile = file, true
	case c.Script == nil:
		return s.runUnknown(c) // The container may have a terminal.
	default:
		text, child.stdin = c.Words[0].part(s.stdin.text), &stream{text: Unknown}
	}
	// Unknown text within a script is taken to be data, like the value of a variable.
	if st.ok == vfs.Maybe || strings.HasPrefix(strings.TrimSpace(text.Text), Unknown) {
		return s.runUnknown(c)
	}
	if text.form == ofImage && child.readsStartupFile() {
		return s.runUnknown(c)
	}
	child.params, child.repeats = args, s.repeats || len(args) > 0
	return child.finish(child.runScript(child.load(text, file, c)))
}

// readsStartupFile reports whether bash first sources the file that BASH_ENV names, which may set anything.
func (s *shell) readsStartupFile() bool {
	return s.dialect == Bash && !s.posix && s.vars.get("BASH_ENV").text != ""
}

// scriptFile reads a script. The status is Maybe when its text is unknown.
func (s *shell) scriptFile(c *Call, name Word) (Word, status) {
	if !Known(name.Text) {
		return Word{}, unsure
	}
	place := s.withText(s.resolveProgram(s.absolute(name.Text)))
	switch {
	case place.Node == nil && !strings.Contains(name.Text, "/") && s.onPath(name):
		return Word{}, unsure // bash also looks on PATH.
	case place.Node == nil && !place.Barred:
		return Word{}, s.fail(Fault{Kind: NotFound, Call: c, Word: name, Place: place})
	case place.Barred || s.User.Can(vfs.Read, place.Node) == vfs.No:
		return Word{}, s.fail(Fault{Kind: Unreadable, Call: c, Word: name, Place: place})
	case place.Is(vfs.Dir) == vfs.Yes && s.dialect != Dash:
		// dash reads a directory as an empty script.
		s.fail(Fault{Kind: IsDirectory, Call: c, Word: name, Place: place})
		return Word{}, unsure
	case place.Exists() != vfs.Yes || place.Node.Content == nil || s.User.Can(vfs.Read, place.Node) != vfs.Yes:
		return Word{}, unsure
	}
	text := name.part(place.Node.Content.Text)
	if field := place.Node.Content.Field; field.Valid() {
		text = Item(field, text.Text, SameOffset)
	} else if place.Node.Content.InImage {
		text.form = ofImage
	}
	return text, success
}
