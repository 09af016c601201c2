package shell

import (
	"regexp"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// plainSubstitution is a sed command that replaces plain text, as scripts do to the name of an architecture.
var plainSubstitution = memo.Regexp(`^\s*s/(\^?[\w-]+\$?)/([\w-]*)/\s*$`)

// anySubstitution is a sed command that writes no file and runs no program.
var anySubstitution = memo.Regexp(`^s(/[^/\n]*/[^/\n]*/|#[^#\n]*#[^#\n]*#|\|[^|\n]*\|[^|\n]*\|)[gp]?$`)

func (t *tool) sed() {
	args, ok := t.parse("e,expression= E,r n i")
	scripts := args.values("e")
	if len(scripts) == 0 && len(args.operands) > 0 {
		scripts, args.operands = args.operands[:1], args.operands[1:]
	}
	text, plain := t.stdin.text, len(args.operands) == 0 && !args.has("n") && strings.Count(t.stdin.text, "\n") == 1
	for _, script := range scripts {
		commands := []string{script.Text}
		if !anySubstitution().MatchString(script.Text) {
			commands = strings.Split(script.Text, ";")
		}
		for _, command := range commands {
			m := plainSubstitution().FindStringSubmatch(command)
			ok = ok && (m != nil || anySubstitution().MatchString(command))
			if plain = plain && m != nil && Known(text); plain {
				if at := regexp.MustCompile("(?m)" + m[1]).FindStringIndex(text); at != nil {
					text = text[:at[0]] + m[2] + text[at[1]:]
				}
			}
		}
	}
	switch {
	case !ok || len(scripts) == 0:
		t.giveUp()
	case args.has("i"):
		t.editInPlace(args.operands)
	case plain:
		t.drain()
		t.print(text)
	default:
		t.filter(args.operands)
	}
}

// editInPlace is sed -i, which writes a new file beside the old and renames it.
func (t *tool) editInPlace(files []Word) {
	t.doubt()
	for _, w := range files {
		if entry, known := t.entry(w); known && t.present(w, t.look(w, true)) && t.mayRemove(w, entry) {
			t.put(w, entry, vfs.Something(vfs.File, entry.Node.Origin))
		}
	}
}

// filter reads files, and prints what is not known.
func (t *tool) filter(files []Word) {
	for _, w := range files {
		if w.Text != "-" && !isDevice(w.Text) {
			t.readable(w, t.look(w, true))
		}
	}
	t.observe()
}
