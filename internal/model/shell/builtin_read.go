package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// readBuiltin takes a line from the shell's input, and splits it over variables.
func (s *shell) readBuiltin(c *Call) status {
	var names []string
	raw, followed := false, true
	for _, w := range c.Words[1:] {
		switch {
		case w.Text == "-r":
			raw = true
		case syntax.ValidName(w.Text):
			names = append(names, w.Text)
		default:
			followed = false
		}
	}
	line, rest, whole := strings.Cut(s.stdin.text, "\n")
	if mayBeEscaped := !raw && strings.Contains(line, `\`); !followed || len(names) == 0 || mayBeEscaped {
		return s.readUnknown(append(names, "REPLY"))
	}
	if !Known(line) {
		if !whole || strings.HasPrefix(line, Unknown) {
			return s.readUnknown(names)
		}
		rest = strings.TrimSuffix(rest, Unknown) + Unknown // The unknown part may hold more lines.
	}
	separators, _ := s.lookup("IFS")
	for i, name := range names {
		var field string
		field, line = cutField(line, separators, i == len(names)-1)
		s.set(name, field)
	}
	*s.stdin = stream{text: rest, drained: rest == "", byLine: true}
	return statusOf(vfs.Is(whole))
}

func (s *shell) readUnknown(names []string) status {
	for _, name := range names {
		s.set(name, Unknown)
	}
	s.stdin.text, s.stdin.origin = Unknown, nil
	return unsure
}

// cutField takes a variable's part off a line. The last variable gets all that is left.
func cutField(line, separators string, last bool) (field, rest string) {
	blanks := strings.Trim(separators, defaultIFS) == ""
	if blanks {
		line = strings.Trim(line, separators)
	}
	i := strings.IndexAny(line, separators)
	switch {
	case !blanks && (len(separators) > 1 || last && strings.HasSuffix(line, separators)):
		return Unknown, Unknown
	case last:
		return line, ""
	case i >= 0 && Known(line[:i]):
		return line[:i], line[i+1:]
	case !Known(line):
		return Unknown, Unknown
	}
	return line, ""
}
