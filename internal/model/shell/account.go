package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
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

// lacksUser reports whether a look-up of a name is sure to fail. A preloaded library such as
// nss_wrapper may answer it, and CRI-O adds a user who is named by a number.
func (s *shell) lacksUser(name string) bool {
	_, isNumber := integer(name)
	_, preloads := s.lookup("LD_PRELOAD")
	if name == "" || !Known(name) || isNumber || preloads != vfs.No || s.result.RanUnknown || !s.knowsAccounts() {
		return false
	}
	_, presence := s.Facts.User(name)
	return presence == image.Absent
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

// changeAccounts runs useradd and its kin, which replace the files in /etc.
func (t *tool) changeAccounts() {
	w, name := t.call.Words[0], "/etc/passwd"
	if strings.Contains(t.call.Name(), "group") {
		name = "/etc/group"
	}
	file := t.fs.Resolve(name, nil)
	switch {
	case t.mayLeaveAccounts() || file.Parent == nil:
	case t.User.Root == vfs.No && t.User.Can(vfs.Write, file.Parent) == vfs.No && t.mayEscalate() == vfs.No:
		t.report(Fault{Kind: Unprivileged, Word: w})
		return
	case !t.onWritableMount(w, file):
		return
	}
	t.changed = append(t.changed, "/etc/passwd", "/etc/group")
	t.giveUp()
}

// mayLeaveAccounts reports whether the call may succeed without a change: it only asks, or finds things as it wants them.
func (t *tool) mayLeaveAccounts() bool {
	args := t.texts()
	if len(args) == 0 || slices.Contains(args, "--help") {
		return true
	}
	switch t.call.Name() {
	case "useradd":
		return slices.Contains(args, "-D")
	case "usermod":
		return !t.surelyModifies(args[:len(args)-1], args[len(args)-1])
	case "groupadd":
		return slices.Contains(args, "-f") || slices.Contains(args, "--force")
	case "adduser", "addgroup":
		// Debian's, which are scripts, accept a system account that is there.
		return t.User.Root != vfs.No && t.mayBeScript()
	}
	return false
}

// surelyModifies reports whether usermod is told to set a user's groups, or a uid that it does not have yet.
func (t *tool) surelyModifies(options []string, name string) bool {
	entry, presence := t.userEntry(name)
	for i, option := range options[:max(0, len(options)-1)] {
		switch option {
		case "-G", "-aG", "--groups":
			return true
		case "-u", "-ou", "--uid":
			return presence == image.Present && compareNumbers(options[i+1], "-ne", strconv.FormatInt(entry.UID, 10)) == vfs.Yes
		}
	}
	return false
}

func (t *tool) mayBeScript() bool {
	return t.program.Node == nil || !t.program.Node.Program().ELF
}

// setcap needs SETFCAP, except to verify.
func (t *tool) setcap() {
	if t.mayHave(linux.CapSetfcap) == vfs.No && !slices.Contains(t.texts(), "-v") {
		t.report(Fault{Kind: Unprivileged, Word: t.call.Words[0], Lacks: linux.CapSetfcap})
		return
	}
	t.giveUp()
}

// identity runs id and whoami.
func (t *tool) identity() {
	args, ok := t.parse("u,user g,group n,name G r")
	isWhoami := t.call.Name() == "whoami"
	user, subject := t.User, strconv.FormatInt(t.User.UID, 10)
	if len(args.operands) > 0 {
		subject = args.operands[0].Text
	} else {
		t.inputs = append(t.inputs, Input{Name: UserID})
	}
	entry, presence := t.userEntry(subject)
	if len(args.operands) > 0 {
		user = &vfs.User{UID: entry.UID, GID: entry.GID}
	}
	id, wantsName := user.UID, isWhoami || args.has("n")
	if args.has("g") {
		id = user.GID
	}
	needsEntry := wantsName || len(args.operands) > 0
	asksOne := isWhoami || args.has("u") != args.has("g")
	t.unknown = false
	switch {
	case !ok || args.has("G", "r"), !asksOne && !needsEntry, len(args.operands) > 1:
		t.observe()
	case len(args.operands) == 1 && t.lacksUser(subject):
		t.failing = true
	case needsEntry && (presence != image.Present || !asksOne && wantsName), wantsName && args.has("g"):
		t.observe()
	case !asksOne || id == vfs.Unknown:
		t.print(Unknown)
	case wantsName:
		t.print(entry.Name + "\n")
	default:
		t.print(strconv.FormatInt(id, 10) + "\n")
	}
}

// getent knows that the image's accounts are there.
func (t *tool) getent() {
	args := t.texts()
	if len(args) == 2 && args[0] == "passwd" {
		if entry, presence := t.userEntry(args[1]); presence == image.Present {
			t.print(entry.Name + ":" + Unknown + "\n")
			return
		}
		if t.failing = t.lacksUser(args[1]); t.failing {
			return
		}
	}
	t.observe()
}
