package shell

import (
	"slices"
	"strings"
)

// arguments is a command line, read as getopt would.
type arguments struct {
	options  []option
	operands []Word
}

type option struct {
	// name is the first of its spellings.
	name string
	// word is the argument that it stands in.
	word  *Word
	value Word
}

// parse reads the call's arguments. spec lists the options that the model follows,
// separated by spaces. Commas separate the spellings of one option, and a final =
// says that it takes a value. Any other option makes the program unknown.
func (t *tool) parse(spec string) (arguments, bool) {
	return t.parseWords(spec, t.call.Words[1:])
}

// parseOperands is parse for a tool that does nothing sensible without an operand.
func (t *tool) parseOperands(spec string) (arguments, bool) {
	args, ok := t.parse(spec)
	if len(args.operands) == 0 {
		t.giveUp()
	}
	return args, ok && !t.unknown
}

// parseLeading reads the options before the first operand, and returns the call that starts there.
// That is nil if there is none, or if an option is not in spec.
func (t *tool) parseLeading(spec string) (args arguments, rest *Call) {
	for i, words := 1, t.call.Words; i < len(words) && !t.unknown && !words[i].maySplit; i++ {
		switch w := &words[i]; {
		case w.Text == "--" && i+1 < len(words):
			return args, t.call.from(i + 1)
		case !w.IsOption():
			return args, t.call.from(i)
		case t.parseOption(&args, spec, w) && i+1 < len(words):
			i++
			args.options[len(args.options)-1].value = words[i]
		}
	}
	return args, nil
}

// parseWords returns the operands even of a call that the model does not follow.
func (t *tool) parseWords(spec string, words []Word) (args arguments, ok bool) {
	defer func() { t.call.args = args }()
	if len(words) > maxEntries {
		t.giveUp()
		return args, false
	}
	for ; len(words) > 0; words = words[1:] {
		w := &words[0]
		switch {
		case w.maySplit && strings.HasPrefix(w.Text, Unknown):
			args.operands = append(args.operands, *w)
			t.giveUp()
		case w.Text == "--":
			args.operands = append(args.operands, words[1:]...)
			return args, !t.unknown
		case w.Text == "-" || !w.IsOption():
			args.operands = append(args.operands, *w)
		default:
			wantsNext := t.parseOption(&args, spec, w)
			if wantsNext && (len(words) == 1 || words[1].isUnknownGlob()) {
				t.giveUp()
			} else if wantsNext {
				words = words[1:]
				args.options[len(args.options)-1].value = words[0]
			}
		}
	}
	return args, !t.unknown
}

// parseOption reads one argument that starts with a dash, and reports whether its value is the next one.
func (t *tool) parseOption(args *arguments, spec string, w *Word) (wantsNext bool) {
	if long, isLong := strings.CutPrefix(w.Text, "--"); isLong {
		long, value, attached := strings.Cut(long, "=")
		name, valued := lookupOption(spec, long)
		if isLongOption := name != "" && len(long) > 1; !isLongOption || attached && !valued {
			t.giveUp()
			return false
		}
		args.options = append(args.options, option{name, w, w.part(value)})
		return valued && !attached
	}
	for i := 1; i < len(w.Text); i++ {
		name, valued := lookupOption(spec, w.Text[i:i+1])
		if name == "" || !t.spend(1) {
			t.giveUp()
			return false
		}
		args.options = append(args.options, option{name, w, w.part(w.Text[i+1:])})
		if valued {
			return i == len(w.Text)-1
		}
	}
	return false
}

func lookupOption(spec, spelling string) (name string, valued bool) {
	for entry := range strings.SplitSeq(spec, " ") {
		entry, valued = strings.CutSuffix(entry, "=")
		for each := range strings.SplitSeq(entry, ",") {
			if each == spelling {
				name, _, _ = strings.Cut(entry, ",")
				return name, valued
			}
		}
	}
	return "", false
}

func (a arguments) has(names ...string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return slices.Contains(names, o.name) })
}

func (a arguments) values(name string) (values []Word) {
	for _, o := range a.options {
		if o.name == name {
			values = append(values, o.value)
		}
	}
	return values
}

// value returns the last value given for an option.
func (a arguments) value(name string) (Word, bool) {
	values := a.values(name)
	if len(values) == 0 {
		return Word{}, false
	}
	return values[len(values)-1], true
}
