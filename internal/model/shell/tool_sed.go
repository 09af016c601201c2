package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// plainSubstitution is a sed command that replaces plain text, as scripts do to the name of an architecture.
var plainSubstitution = memo.Regexp(`^\s*s/(\^?[\w-]+\$?)/([\w-]*)/\s*$`)

// writesOrRuns matches where a sed script may have the command or flag w or e.
var writesOrRuns = memo.Regexp(`(^|[^\pL\\])[gpiImM]*([wW]|e(\s|;|$))`)

func (t *tool) sed() {
	args, ok := t.parse("e,expression= E,r,regexp-extended n i,in-place")
	scripts := args.values("e")
	if len(scripts) == 0 && len(args.operands) > 0 {
		scripts, args.operands = args.operands[:1], args.operands[1:]
	}
	if args.has("i") && ok {
		t.editInPlace(args.operands)
	}
	text, known := substituted(t.stdin.text, scripts)
	// Letters after -i are no options, but the ending of a backup.
	backsUp := slices.ContainsFunc(args.values("i"), func(ending Word) bool { return ending.Text != "" })
	switch {
	case t.failing:
	case !ok || backsUp || len(scripts) == 0 || slices.ContainsFunc(scripts, mayWriteOrRun):
		t.giveUp()
	case args.has("i"):
	case known && len(args.operands) == 0 && !args.has("n"):
		t.drain()
		t.print(text)
	default:
		t.filter(args.operands)
	}
}

// mayWriteOrRun takes unknown text within a script for data. It reads past one substitution, whose text may hold anything.
func mayWriteOrRun(script Word) bool {
	text := script.Text
	if len(text) > 1 && text[0] == 's' {
		if parts := strings.SplitN(text, text[1:2], 4); len(parts) == 4 {
			text = parts[3]
		}
	}
	return strings.HasPrefix(script.Text, Unknown) || writesOrRuns().MatchString(text)
}

// substituted applies scripts to one known line, if they only replace plain text.
func substituted(line string, scripts []Word) (result string, known bool) {
	if !Known(line) || strings.Count(line, "\n") != 1 {
		return "", false
	}
	for _, script := range scripts {
		for command := range strings.SplitSeq(script.Text, ";") {
			m := plainSubstitution().FindStringSubmatch(command)
			if m == nil {
				return "", false
			}
			if at := regexp.MustCompile("(?m)" + m[1]).FindStringIndex(line); at != nil {
				line = line[:at[0]] + m[2] + line[at[1]:]
			}
		}
	}
	return line, true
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
