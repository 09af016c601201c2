package need

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// step is a need that is being tried.
type step struct {
	*trial
	need *profile.Need
	// at is the field that brought it about, if one did.
	at manifest.Span
}

// takeSteps goes on after a step that fails, as if it had worked, so that one run finds all that is missing.
func (t *trial) takeSteps() {
	for i := range t.Profile.Needs {
		need := &t.Profile.Needs[i]
		if need.Entrypoint && !t.viaEntrypoint {
			continue
		}
		taken, at := t.allHold(&need.When)
		if taken == vfs.No {
			continue
		}
		s := step{t, need, at}
		switch taken.And(t.anyHolds(&need.Unless).Not()) {
		case vfs.Yes:
			s.take()
		case vfs.Maybe:
			// Its effects may be there, but its failure is not claimed.
			unmet, ports := t.Unmet, t.Ports
			s.take()
			t.Unmet, t.Ports, t.otherPorts = unmet, ports, t.otherPorts || need.Listens != ""
		case vfs.No:
		}
	}
	t.Unmet = slices.Concat(t.settings().missing, t.Unmet)
	t.AllPorts = t.listened && !t.otherPorts
}

func (s step) take() {
	switch n := s.need; {
	case n.Writes != "":
		s.onPath(n.Writes, step.write)
	case n.WritesFile != "":
		s.onPath(n.WritesFile, step.writeFile)
	case n.Makes != "":
		s.onPath(n.Makes, step.makeDir)
	case n.Owns != "":
		s.onPath(n.Owns, step.own)
	case n.Empty != "":
		s.onPath(n.Empty, step.findEmpty)
	case n.Chowns != "":
		s.onPath(n.Chowns, step.chown)
	case n.StepsDown.Set != 0:
		s.stepDown()
	case n.FileCapabilities.Set != 0:
		s.execute()
	case n.Listens != "":
		s.listen()
	case n.Refuses != "":
		s.fail(Unmet{Kind: Refused, Mount: s.mountAt(s.at)})
	case n.Misreads != "":
		s.misread()
	}
}

// onPath takes a step on the path that a template names, if it names one that is known.
func (s step) onPath(template profile.Template, take func(step, string)) {
	values := s.expand(template)
	if len(values) == 0 {
		return
	}
	name, known := s.pathOf(values[0], s.base())
	if !known {
		return
	}
	if !s.at.Valid() {
		s.at = values[0].at
	}
	take(s, name)
	if s.need.Fills {
		s.fs = s.fs.Disturb(name, vfs.Anyone, nil)
	}
}

// fail records that the step fails, unless an earlier failure at or above its path explains that.
func (s step) fail(u Unmet) {
	explains := func(old Unmet) bool {
		isAbove := u.Path != "" && old.Path != "" && linux.Within(u.Path, old.Path)
		return isAbove && old.Kind != Unprivileged && old.Kind != OnClaim
	}
	if u.Kind != Unprivileged && slices.ContainsFunc(s.Unmet, explains) {
		return
	}
	u.Need, u.User, u.At = s.need, s.user, s.at
	if env := s.expand(s.need.Repair.Env); len(env) > 0 && shell.Known(env[0].text) {
		u.Env = env[0].text
	}
	s.Unmet = append(s.Unmet, u)
}

// lacking returns those of the capabilities that the container surely lacks.
func (s step) lacking(wanted linux.Capabilities) linux.Capabilities {
	return wanted &^ s.user.Bounding.Possible
}

func (s step) stepDown() {
	if s.user.Root == vfs.No {
		return
	}
	s.StepsDown = true
	if s.user.Root == vfs.Maybe {
		return
	}
	s.Wants |= s.lacking(s.need.StepsDown.Set | s.need.Also.Set)
	if lacks := s.lacking(s.need.StepsDown.Set); lacks != 0 {
		s.fail(Unmet{Kind: Unprivileged, Lacks: lacks})
	}
	s.user = accountUser(s.Profile, s.user)
}

func (s step) execute() {
	if lacks := s.lacking(s.need.FileCapabilities.Set); lacks != 0 {
		s.fail(Unmet{Kind: Unexecutable, Lacks: lacks})
	}
}

// FirstOpenPort is the lowest port that Linux lets any user open, unless a sysctl says otherwise.
const FirstOpenPort = 1024

func (s step) listen() {
	for _, address := range s.expand(s.need.Listens) {
		port, known := portOf(address.text)
		s.otherPorts = s.otherPorts || !known
		if port == 0 || slices.Contains(s.Ports, port) {
			continue
		}
		s.Ports, s.listened = append(slices.Clip(s.Ports), port), true
		s.at = address.at
		if port < FirstOpenPort && s.user.Has(linux.CapNetBindService) == vfs.No {
			s.fail(Unmet{Kind: LowPort, Port: port})
		}
	}
}

// portOf reads the first word that has a port, as 80, :80/tcp and [::]:80 do. The port is 0 for an address that is known to have none.
func portOf(address string) (port int, known bool) {
	if strings.HasPrefix(address, "unix:") {
		return 0, true
	}
	for word := range strings.FieldsSeq(address) {
		colon := strings.LastIndexByte(word, ':')
		digits, _, _ := strings.Cut(word[colon+1:], "/")
		if number, err := strconv.ParseUint(digits, 10, 16); err == nil && !mayBeRemote(word[:max(colon, 0)]) {
			return int(number), true
		}
	}
	return 0, false
}

var hostName = memo.Regexp(`^([a-z]+://.*|[a-zA-Z][\w.-]*)$`)

// mayBeRemote reports whether what stands before a port may name another server. A config can use one key for those and for its own addresses.
func mayBeRemote(host string) bool {
	return host != "localhost" && hostName().MatchString(host)
}

// misread notes a variable unless a script of the pod's sees to it.
func (s step) misread() {
	if s.Direct || !isNamedInScript(s.c, s.need.Misreads) {
		s.Misreads = append(s.Misreads, s.need.Misreads)
	}
}

// base returns the directory in which the program's relative paths start.
func (t *trial) base() string {
	if base := t.Profile.Config.Base; base != "" {
		return base
	}
	return t.dir
}

// pathOf makes a value absolute. One that the program would expand further, or that is a list, is not known.
func (t *trial) pathOf(v value, base string) (name string, known bool) {
	if name = path.Clean(v.text); !path.IsAbs(name) {
		name = path.Join(base, name)
	}
	return name, v.text != "" && shell.Known(name) && !strings.ContainsAny(name, "${,:%") && !linux.Within(name, shell.UnknownDir)
}
