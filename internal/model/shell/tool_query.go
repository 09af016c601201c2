package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file holds the tools whose output a script branches or loops on.

// stat knows the formats for a file's owner and mode.
func (t *tool) stat() {
	args := t.call.Words[1:]
	if len(args) != 3 || args[0].Text != "-c" || !args[2].isOperand() {
		t.observe()
		return
	}
	place := t.look(args[2], false)
	if place.Exists() != vfs.Yes {
		t.observe()
		return
	}
	number := func(n int64, base int) string {
		if n == vfs.Unknown {
			return Unknown
		}
		return strconv.FormatInt(n, base)
	}
	n, mode, owner := place.Node, Unknown, Unknown
	if entry, presence := t.userEntry(number(n.UID, 10)); presence == image.Present {
		owner = entry.Name
	}
	if !n.MaySetgid {
		mode = number(n.Mode, 8)
	}
	text := strings.NewReplacer("%u", number(n.UID, 10), "%g", number(n.GID, 10), "%a", mode, "%U", owner).Replace(args[1].Text)
	if strings.ContainsAny(text, `%\`) {
		text = Unknown
	}
	t.print(text + "\n")
}

// mountpoint knows the pod's mounts. The runtime may make others.
func (t *tool) mountpoint() {
	args := slices.DeleteFunc(slices.Clone(t.call.Words[1:]), func(w Word) bool { return w.Text == "-q" })
	if len(args) == 1 && args[0].isOperand() {
		place := t.look(args[0], true)
		// BusyBox compares devices, and a volume may share one with what lies above it.
		if isMount := place.Is(vfs.Dir) == vfs.Yes && place.Path == place.Mount.Path; isMount && !t.mayBeBusyBox() {
			t.print(Unknown)
			return
		}
	}
	t.observe()
}

// listing returns what ls prints, as far as to tell whether that is anything.
func (t *tool) listing() string {
	args := t.call.Words[1:]
	if len(args) != 2 || args[0].Text != "-A" || !args[1].isOperand() {
		return Unknown
	}
	dir := t.look(args[1], false)
	if dir.Is(vfs.Dir) != vfs.Yes || !t.canList(dir) {
		return Unknown
	}
	names, complete := t.list(dir)
	if complete && len(names) == 0 {
		return ""
	}
	for _, name := range names {
		if t.fs.ResolveLink(dir.Path+"/"+name, nil).Exists() == vfs.Yes {
			return Unknown + name + Unknown
		}
	}
	return Unknown
}

// environment runs env without a command. The variables that may be set too come last.
func (s *shell) environment() status {
	for _, name := range s.vars.names() {
		if v := s.vars.get(name); v.exported && v.presence() == vfs.Yes {
			s.print(name + "=" + v.text + "\n")
		}
	}
	s.print(Unknown)
	return success
}

var sortsIntoFile = memo.Regexp(`^-\w*o`)

// sort orders known lines, where every locale and each of these options give one order.
func (t *tool) sort() {
	args := t.texts()
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && sortsIntoFile().MatchString(arg) }) {
		t.giveUp()
		return
	}
	lines := slices.Sorted(strings.Lines(t.stdin.text))
	known := Known(t.stdin.text) && (len(lines) == 0 || strings.HasSuffix(t.stdin.text, "\n")) && t.spend(len(lines))
	for i := 1; i < len(lines); i++ {
		known = known && sortsFirstEverywhere(lines[i-1], lines[i])
	}
	if plain := len(args) == 0 || len(args) == 1 && args[0] == "-V"; !known || !plain {
		t.mostlyObserve()
		return
	}
	t.drain()
	t.print(strings.Join(lines, ""))
}

// sortsFirstEverywhere reports whether two lines first differ in a small letter, or in a digit of numbers of one length.
func sortsFirstEverywhere(a, b string) bool {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	run := func(text, of string) int { return len(text) - len(strings.TrimLeft(text, of)) }
	byLetter := run(a, letters) > 0 && run(b, letters) > 0
	return byLetter || run(a, digits) > 0 && run(a, digits) == run(b, digits)
}

// expr knows whether a text starts with plain letters.
func (t *tool) expr() {
	args := t.texts()
	if len(args) != 3 || args[1] != ":" || !plainWords().MatchString(args[0]+" "+args[2]) {
		t.observe()
		return
	}
	t.print(Unknown)
	t.failing = !strings.HasPrefix(args[0], args[2])
}

var plainWords = memo.Regexp(`^\w[\w-]* \w[\w-]*$`)

// tr knows how to change the case of a known text.
func (t *tool) tr() {
	change := map[string]func(string) string{
		"[:upper:] [:lower:]": strings.ToLower, "A-Z a-z": strings.ToLower,
		"[:lower:] [:upper:]": strings.ToUpper, "a-z A-Z": strings.ToUpper,
	}[strings.Join(t.texts(), " ")]
	if change == nil || !isASCII(t.stdin.text) {
		t.observe()
		return
	}
	t.print(change(t.drain().text))
}
