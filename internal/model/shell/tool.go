package shell

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

// tool is one run of a modelled program. A model describes a run that works.
// Where the run may also fail, the model calls doubt, and each file is then
// either as it was before or as the model left it.
type tool struct {
	*shell
	call    *Call
	program vfs.Place
	before  vfs.FS
	// targets are the files that the step at hand is meant to write.
	targets []vfs.Location
	manner  Manner
	work    Work
	// lacks is the capability that lets root do the step at hand, if that is not DAC_OVERRIDE.
	lacks linux.Capabilities

	// external is set when a file runs, and not the shell's builtin of that name.
	external bool

	fault                     *Fault
	failing, doubted, unknown bool
}

// model returns the model of a program, or nil.
func model(name string) func(*tool) {
	switch name {
	case "cp":
		return (*tool).cp
	case "mv":
		return (*tool).mv
	case "install":
		return (*tool).install
	case "ln":
		return (*tool).ln
	case "mkdir":
		return (*tool).mkdir
	case "rm":
		return (*tool).rm
	case "touch":
		return (*tool).touch
	case "mktemp":
		return (*tool).mktemp
	case "chmod":
		return (*tool).chmod
	case "chown", "chgrp":
		return (*tool).chown
	case "tar":
		return (*tool).tar
	case "unzip":
		return (*tool).unzip
	case "gunzip", "gzip":
		return (*tool).gunzip
	case "curl":
		return (*tool).curl
	case "wget":
		return (*tool).wget
	case "find":
		return (*tool).findFiles
	case "git":
		return (*tool).git
	case "apk", "apt", "apt-get", "yum", "dnf", "microdnf", "zypper":
		return (*tool).packageManager
	case "test", "[":
		return (*tool).test
	}
	return textModel(name)
}

// toolModel is model, and also returns the checks for programs that are unknown but for the privileges that they need.
func toolModel(name string) func(*tool) {
	switch {
	case name == "setcap":
		return (*tool).setcap
	case slices.Contains(lists().AccountTools, name):
		return (*tool).changeAccounts
	}
	return model(name)
}

// IsCommon reports whether a name is that of a shell's own command or a usual tool.
func IsCommon(name string) bool {
	return model(name) != nil || IsBuiltin(name)
}

func (s *shell) newTool(c *Call) *tool {
	return &tool{shell: s, call: c, before: s.fs}
}

func (t *tool) run(model func(*tool)) status {
	switch {
	case t.refusesOption():
	case t.mayDropSlash():
		t.giveUp()
	default:
		model(t)
	}
	if t.unknown {
		t.fs = t.before
		return t.runUnknown(t.call)
	}
	return t.finish()
}

func (t *tool) finish() status {
	st := status{ok: vfs.Is(!t.failing), fault: t.fault}
	if t.doubted {
		return t.perhaps(t.before, st)
	}
	return st
}

func (t *tool) doubt() { t.doubted = true }

// giveUp treats the program as an unknown one.
func (t *tool) giveUp() { t.unknown = true }

// lacksOperand follows a tool that has too few operands. That is a fault if an unset variable stood for one.
func (t *tool) lacksOperand(kind FaultKind) {
	if w := t.call.vanished; w != nil {
		t.need(vfs.No, kind, *w, t.look(*w, true))
	} else {
		t.giveUp()
	}
}

// isBusyBox reports whether the running tool is BusyBox's applet.
func (t *tool) isBusyBox() vfs.Truth {
	switch {
	case t.program.Exists() != vfs.Yes || t.program.Node.Kind != vfs.File:
		return vfs.Maybe
	case t.program.Node.Program().BusyBox:
		return vfs.Yes
	case t.Facts != nil && t.Facts.Tools.GNU && t.dialect != Ash:
		return vfs.No
	}
	return vfs.Maybe
}

func (t *tool) mayBeBusyBox() bool { return t.isBusyBox() != vfs.No }

// report records a fault of the step at hand.
func (t *tool) report(f Fault) {
	if t.unknown {
		return
	}
	f.Call, f.Targets, f.Work = t.call, t.targets, t.work
	if f.Kind == Denied {
		f.Lacks = t.lacks
	}
	if st := t.fail(f); t.fault == nil {
		t.fault = st.fault
	}
	t.failing = true
}

// need reports a fault if the answer is no. It returns whether the step may go on.
func (t *tool) need(answer vfs.Truth, otherwise FaultKind, w Word, place vfs.Place) bool {
	switch answer {
	case vfs.No:
		t.report(Fault{Kind: otherwise, Word: w, Place: place})
	case vfs.Maybe:
		t.doubt()
	case vfs.Yes:
	}
	return answer != vfs.No
}

// aim says which file the step at hand is meant to write.
func (t *tool) aim(place vfs.Place) {
	t.targets = []vfs.Location{place.Location()}
}

// emit writes a stream to the tool's output.
func (t *tool) emit(content stream) {
	t.print(content.text)
	if content.origin != nil && t.stdout.origin != discarded {
		t.stdout.origin = content.origin
	}
}

// texts returns the arguments.
func (t *tool) texts() []string {
	var texts []string
	for _, w := range t.call.Words[1:] {
		texts = append(texts, w.Text)
	}
	return texts
}
