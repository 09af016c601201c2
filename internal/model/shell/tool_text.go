package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// readsOnly reports whether a program is known to write no file.
func readsOnly(name string) bool {
	return slices.Contains(lists().Observers, name) || slices.Contains(lists().Readers, name)
}

// textModel returns the model of a program that prints, copies text or waits, or else that of [queryModel].
func textModel(name string) func(*tool) {
	switch name {
	case "true":
		return func(*tool) {}
	case "false":
		return func(t *tool) { t.failing = true }
	case "echo":
		return (*tool).echo
	case "printf":
		return (*tool).printf
	case "pwd":
		return func(t *tool) { t.print(t.pwd() + "\n") }
	case "cat":
		return (*tool).cat
	case "tee":
		return (*tool).tee
	case "ls":
		return (*tool).ls
	case "sleep":
		return (*tool).sleep
	case "basename", "dirname":
		return (*tool).pathPart
	}
	return queryModel(name)
}

// queryModel returns the model of a program whose answer a script may branch on, or nil.
func queryModel(name string) func(*tool) {
	switch name {
	case "uname", "arch":
		return (*tool).uname
	case "id", "whoami":
		return (*tool).identity
	case "getent":
		return (*tool).getent
	case "stat":
		return (*tool).stat
	case "mountpoint":
		return (*tool).mountpoint
	case "expr":
		return (*tool).expr
	case "sort":
		return (*tool).sort
	case "tr":
		return (*tool).tr
	case "which":
		return (*tool).which
	case "sed":
		return (*tool).sed
	case "awk":
		return (*tool).mostlyObserve
	}
	if slices.Contains(lists().Observers, name) {
		return (*tool).observe
	}
	return nil
}

var followsFile = memo.Regexp(`^-(\w*[fF]|-follow)`)

// observe runs any program that writes no file.
func (t *tool) observe() {
	t.inspect(t.call)
	t.blocked = t.blocked || t.call.Name() == "tail" && slices.ContainsFunc(t.texts(), followsFile().MatchString)
	if file, ok := t.observedFile(); ok && path.IsAbs(file.Text) && !isDevice(file.Text) {
		t.present(file, t.look(file, t.call.Name() != "stat"))
	}
	t.print(Unknown)
	t.consumeInput()
	t.doubt()
}

// observedFile returns the last argument, if it is the one file that the program fails without.
func (t *tool) observedFile() (file Word, ok bool) {
	args, isGrep := t.call.Words[1:], t.call.Name() == "grep"
	if !isGrep && !slices.Contains(lists().FileReaders, t.call.Name()) {
		return Word{}, false
	}
	operands := slices.DeleteFunc(slices.Clone(args), Word.IsOption)
	ok = len(operands) == 1
	if isGrep {
		ok = len(operands) == 2 && !path.IsAbs(operands[0].Text) && !mayBeGrepPattern(args)
	}
	if !ok {
		return Word{}, false
	}
	return args[len(args)-1], args[len(args)-1].Text == operands[len(operands)-1].Text
}

// valuedGrepOption matches an option that takes the next argument for something other than a pattern.
var valuedGrepOption = memo.Regexp(`^-(\w*[ABCDdm]|-([\w-]*context|max-count|(in|ex)clude[\w-]*|binary-files|devices|directories|label))$`)

// mayBeGrepPattern reports whether the last argument may be a pattern though another stands before it, as in grep -m 1 /data.
func mayBeGrepPattern(args []Word) bool {
	before := args[:len(args)-1]
	if anyMaySplit(before) || before[len(before)-1].IsOption() {
		return true
	}
	return slices.ContainsFunc(before, func(w Word) bool { return w.IsOption() && valuedGrepOption().MatchString(w.Text) })
}

// mostlyObserve is a program that writes files only when told to.
func (t *tool) mostlyObserve() {
	for _, text := range t.texts() {
		for _, sign := range []string{">", "|", "system", "-f", "-o", "-i", Unknown} {
			if strings.Contains(text, sign) {
				t.giveUp()
			}
		}
	}
	t.observe()
}

func (t *tool) echo() {
	texts, end := t.texts(), "\n"
	if len(texts) > 0 && texts[0] == "-n" {
		texts, end = texts[1:], ""
	}
	// Shells differ on options and backslashes.
	if line := strings.Join(texts, " "); strings.HasPrefix(line, "-") || strings.Contains(line, `\`) {
		t.print(Unknown)
	} else {
		t.print(line + end)
	}
}

func (t *tool) printf() {
	texts := t.texts()
	if len(texts) == 0 || strings.HasPrefix(texts[0], "-") {
		t.abandon() // bash's -v sets a variable.
		return
	}
	format := strings.ReplaceAll(texts[0], `\n`, "\n")
	parts := strings.Split(format, "%s")
	if len(parts) != len(texts) || strings.ContainsAny(strings.Join(parts, ""), `%\`+Unknown) || anyMaySplit(t.call.Words) {
		t.print(Unknown)
		t.doubt()
		return
	}
	for i, part := range parts {
		if i > 0 {
			t.print(texts[i])
		}
		t.print(part)
	}
}

func (t *tool) cat() {
	args, ok := t.parse("")
	if !ok {
		return
	}
	if len(args.operands) == 0 {
		args.operands = []Word{{Text: "-"}}
	}
	for _, w := range args.operands {
		if w.Text == "-" {
			t.emit(t.drain())
			continue
		}
		t.emit(t.read(w))
	}
}

func (t *tool) tee() {
	args, ok := t.parse("a,append")
	if !ok {
		return
	}
	for _, w := range args.operands {
		if place, known := t.place(w); known && !isDevice(w.Text) {
			t.write(w, place, *t.stdin, args.has("a"))
		}
	}
	t.emit(t.drain())
}

func (t *tool) ls() {
	t.print(t.listing())
	for _, w := range t.call.Words[1:] {
		place := t.look(w, false)
		switch {
		case w.IsOption():
			if strings.Trim(w.Text, "-lahA1d") != "" {
				t.doubt()
				return
			}
		case t.present(w, place) && !t.canList(place):
			t.doubt()
		}
	}
}

func (t *tool) canList(place vfs.Place) bool {
	enters := t.User.Can(vfs.Execute, place.Node).Or(place.Is(vfs.File))
	return !place.HasKind(vfs.Link) && t.User.Can(vfs.Read, place.Node).And(enters) == vfs.Yes
}

func (t *tool) pathPart() {
	texts, suffix := t.texts(), ""
	if len(texts) == 2 && t.call.Name() == "basename" && t.call.Words[2].isOperand() {
		texts, suffix = texts[:1], texts[1]
	}
	if len(texts) != 1 || !isPlainPath(t.call.Words[1]) {
		t.observe()
		return
	}
	dir, base := path.Split(texts[0])
	switch {
	case t.call.Name() == "basename":
		t.print(cmp.Or(strings.TrimSuffix(base, suffix), base) + "\n")
	case dir == "":
		t.print(".\n")
	default:
		t.print(dir[:max(1, len(dir)-1)] + "\n")
	}
}

func isPlainPath(w Word) bool {
	return w.isOperand() && !w.hasFinalSlash() && !strings.Contains(w.Text, "//")
}

func (t *tool) uname() {
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64", "s390x": "s390x", "ppc64le": "ppc64le"}[t.Arch]
	switch asked := strings.Join(append([]string{t.call.Name()}, t.texts()...), " "); {
	case asked == "uname" || asked == "uname -s":
		t.print("Linux\n")
	case asked != "arch" && asked != "uname -m":
		t.observe()
	case machine == "":
		t.print(Unknown)
	default:
		t.print(machine + "\n")
	}
}

func (t *tool) which() {
	if len(t.call.Words) != 2 || t.call.Words[1].IsOption() {
		t.observe()
		return
	}
	st := t.locate(t.call, t.call.Words[1], false)
	t.failing, t.fault, t.doubted = st.ok == vfs.No, st.fault, st.ok == vfs.Maybe
}
