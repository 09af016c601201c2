package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

// userChange is what a program such as gosu or su is told to do.
type userChange struct {
	// to has the ids that the command gets.
	to *vfs.User
	// needs holds the capabilities that the change takes.
	needs linux.Capabilities
	// command is nil if the model cannot tell what runs.
	command *Call
	// viaShell is set when command is sh -c, and stands for the user's own shell.
	viaShell bool
	// inRoot is set when the command starts in /.
	inRoot bool
	// resets names the variables whose values are no longer known.
	resets []string
}

const setIDs = linux.CapSetuid | linux.CapSetgid

// userChanger returns the reader of a program's arguments, or nil if the program changes no user.
func userChanger(name string) func(*tool) userChange {
	switch {
	case name == "su" || name == "runuser":
		return (*tool).su
	case name == "setpriv":
		return (*tool).setpriv
	case name == "chroot":
		return (*tool).chroot
	case name == "sudo":
		return func(t *tool) userChange { return userChange{to: t.anyUser(), needs: setIDs} }
	case slices.Contains(lists().StepDowns, name):
		return (*tool).stepDown
	case slices.Contains(lists().OtherUserChangers, name):
		return func(t *tool) userChange { return userChange{to: t.anyUser()} }
	}
	return nil
}

// NamesUserChanger reports whether any word within a command line names a program that is there to change the user.
func NamesUserChanger(argv []Word) bool {
	changesUser := func(word string) bool {
		name := path.Base(strings.Trim(word, `"'();&|`))
		return name != "chroot" && userChanger(name) != nil
	}
	return slices.ContainsFunc(argv, func(item Word) bool { return slices.ContainsFunc(strings.Fields(item.Text), changesUser) })
}

// changeUser runs a program that runs a command as another user.
func (s *shell) changeUser(c *Call, program vfs.Place) status {
	t := s.newTool(c)
	t.program = program
	change := userChanger(c.Name())(t)
	s.result.ChangesUser = s.result.ChangesUser || change.to != s.User
	switch allowed := t.mayHave(change.needs); {
	case allowed == vfs.No:
		return s.fail(Fault{Kind: Unprivileged, Call: c, Word: c.Words[0], Lacks: change.needs})
	case t.lacksPassword():
		return s.fail(Fault{Kind: Unprivileged, Call: c, Word: c.Words[0], Lacks: change.needs, Likely: true})
	case (allowed == vfs.Maybe || t.doubted) && !s.survives():
		return status{ok: vfs.No}
	}
	sub := s.wrapper()
	sub.User = change.to
	if change.inRoot {
		sub.dir = "/"
	}
	for _, name := range change.resets {
		sub.vars.own()[name] = variable{text: Unknown, exported: true}
	}
	switch {
	case change.command == nil:
		return sub.runUnknown(c)
	case change.viaShell:
		return sub.startShell(change.command, "")
	}
	return sub.executeFromWrapper(change.command)
}

// mayHave reports whether the running program has some capabilities.
func (t *tool) mayHave(needs linux.Capabilities) vfs.Truth {
	if needs == 0 {
		return vfs.Yes
	}
	return t.User.Root.Or(t.mayEscalate()).And(t.User.Bounding.Has(needs))
}

// lacksPassword reports whether su asks for a password that nothing gives it. An account without one would let it pass.
func (t *tool) lacksPassword() bool {
	asks := t.call.Name() == "su" && t.program.Exists() == vfs.Yes && t.User.Root == vfs.No
	return asks && t.stdin == t.terminal
}

// mayEscalate reports whether the running program may gain privileges that its user lacks.
func (t *tool) mayEscalate() vfs.Truth {
	name, file := t.call.Name(), t.program.Node
	switch {
	case t.User.NoNewPrivileges == vfs.Yes:
		return vfs.No
	case name == "gosu" || name == "runuser":
		return vfs.No // These refuse to run set-user-ID.
	case name == "sudo":
		return vfs.Maybe
	}
	return vfs.Is(mayBeSetuid(file)).And(vfs.Maybe)
}

// mayBeSetuid reports whether a program may run with more privileges than its user.
func mayBeSetuid(file *vfs.Node) bool {
	if file == nil || file.Mode == vfs.Unknown {
		return true
	}
	return file.Mode&linux.Setuid != 0 || file.Program().Capabilities.Permitted != 0
}

// anyUser is whoever the container's processes can become.
func (s *shell) anyUser() *vfs.User {
	anyone := *vfs.Anyone
	anyone.Bounding, anyone.NoNewPrivileges = s.User.Bounding, s.User.NoNewPrivileges
	return &anyone
}

// account returns the user of a name or number, with the groups that the image gives it.
func (t *tool) account(name string) *vfs.User {
	user := t.anyUser()
	if user.UID = t.id(name, true); user.UID != vfs.Unknown {
		user.Root = vfs.Is(user.UID == 0)
	}
	if entry, presence := t.userEntry(name); presence == image.Present {
		user.GID, user.Groups, user.MoreGroups = entry.GID, entry.Groups, false
	}
	return user
}

// accountOf reads USER[:GROUP]. A group that is named replaces all others.
func (t *tool) accountOf(spec string) *vfs.User {
	name, group, _ := strings.Cut(spec, ":")
	user := t.account(name)
	if group != "" {
		user.GID, user.Groups, user.MoreGroups = t.id(group, false), nil, false
	}
	return user
}

// becoming returns the capabilities that it takes to set the groups and become a user.
// Setting the groups takes SETGID even if they stay as they are.
func (t *tool) becoming(user *vfs.User) linux.Capabilities {
	if t.User.Owns(&vfs.Node{UID: user.UID}) == vfs.No {
		return setIDs
	}
	if t.User.Has(linux.CapSetuid) != vfs.Yes && t.User.Owns(&vfs.Node{UID: user.UID}) == vfs.Maybe {
		t.doubt()
	}
	return linux.CapSetgid
}

// stepDown reads the arguments of gosu and its like.
func (t *tool) stepDown() userChange {
	words := t.call.Words
	if len(words) < 3 || words[1].IsOption() || words[1].maySplit {
		return userChange{to: t.anyUser()}
	}
	to := t.accountOf(words[1].Text)
	return userChange{to: to, needs: t.becoming(to), command: t.call.from(2), resets: []string{"HOME"}}
}

// su reads the arguments of su and runuser.
func (t *tool) su() userChange {
	args, ok := t.parse("c,command= s,shell= l,login m,p,preserve-environment u,user=")
	if !ok {
		return userChange{to: t.anyUser()}
	}
	operands, login := args.operands, args.has("l")
	if len(operands) > 0 && operands[0].Text == "-" {
		operands, login = operands[1:], true
	}
	name, direct := args.value("u")
	if !direct && len(operands) > 0 {
		name, operands = operands[0], operands[1:]
	}
	to := t.account(cmp.Or(name.Text, "0"))
	// PAM, or a shell such as nologin, may still refuse.
	t.doubt()
	change := userChange{to: to, needs: t.becoming(to), resets: []string{"HOME", "LOGNAME", "PATH", "SHELL", "USER"}}
	switch script, inline := args.value("c"); {
	case login:
	case direct && len(operands) > 0:
		change.command = t.call.with(operands)
	case inline && len(operands) == 0 && runsShell(args):
		first := t.call.Words[0]
		change.command, change.viaShell = t.call.with([]Word{first.part("sh"), first.part("-c"), script}), true
	}
	return change
}

func runsShell(args arguments) bool {
	program, given := args.value("s")
	return !given || IsShell(program.Text)
}

// setpriv reads the arguments of util-linux's setpriv. BusyBox's has none of these options.
func (t *tool) setpriv() userChange {
	args, command := t.parseLeading("reuid= regid= groups= clear-groups keep-groups init-groups nnp,no-new-privs inh-caps=")
	if t.dialect == Ash {
		t.doubt() // Some builds of BusyBox's shell run their own applet, whatever PATH holds.
	}
	name, changesUID := args.value("reuid")
	if command == nil || !changesUID || t.isBusyBox() == vfs.Yes {
		return userChange{to: t.anyUser()}
	}
	to := t.account(name.Text)
	to.GID = t.User.GID
	if args.has("regid") {
		group, _ := args.value("regid")
		to.GID = t.id(group.Text, false)
	}
	change := userChange{to: to, command: command}
	switch {
	case args.has("clear-groups"):
		to.Groups, to.MoreGroups = nil, false
	case args.has("groups"):
		to.Groups, to.MoreGroups = nil, true
	case !args.has("init-groups"):
		to.Groups, to.MoreGroups = t.User.Groups, t.User.MoreGroups
		t.doubt() // It refuses --regid without a word on the groups.
		change.needs = t.becoming(to) &^ linux.CapSetgid
		return change
	}
	change.needs = t.becoming(to)
	if args.has("inh-caps") {
		t.doubt()
	}
	return change
}

// chroot reads the arguments of chroot. The command is followed only if the new root is the old one.
func (t *tool) chroot() userChange {
	args, rest := t.parseLeading("userspec= skip-chdir")
	change := userChange{to: t.User}
	if rest == nil {
		return change
	}
	spec, changes := args.value("userspec")
	change.needs = linux.CapSysChroot
	if changes {
		change.to = t.accountOf(spec.Text)
		change.needs |= t.becoming(change.to)
	}
	if rest.Words[0].Text == "/" && len(rest.Words) > 1 {
		change.command, change.inRoot = rest.from(1), !args.has("skip-chdir")
	}
	return change
}
