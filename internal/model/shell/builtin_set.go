package shell

import (
	"slices"

	"github.com/podmend/podmend/internal/model/vfs"
)

func (s *shell) setBuiltin(c *Call) status {
	rest, _, st := s.shellOptions(c, c.Words[1:])
	if !s.stopped() && (len(rest) > 0 || c.Words[len(c.Words)-1].Text == "--") {
		s.params = rest
		return success
	}
	if len(c.Words) == 1 {
		s.print(Unknown)
	}
	return st
}

// shellOptions applies the options of set, or of a shell's command line. It
// returns the other arguments, and whether -c was among the options.
func (s *shell) shellOptions(c *Call, args []Word) (rest []Word, inline bool, st status) {
	for ; len(args) > 0 && !s.stopped(); args = args[1:] {
		option := args[0].Text
		if option == "--" || option == "-" {
			return args[1:], inline, success
		}
		if args[0].maySplit {
			return nil, inline, s.abandon()
		}
		if option == "" || option[0] != '-' && option[0] != '+' {
			return args, inline, success
		}
		for _, letter := range option[1:] {
			name := Word{Text: string(letter)}
			if letter == 'o' && len(args) > 1 {
				args = args[1:]
				name = args[0]
			}
			if letter == 'c' && c.Name() != "set" {
				inline = true
			} else if !s.stopped() {
				s.setOption(c, name, option[0] == '-')
			}
		}
	}
	if s.stopped() {
		return nil, inline, s.last
	}
	return nil, inline, success
}

func (s *shell) setOption(c *Call, name Word, on bool) {
	switch name.Text {
	case "e", "errexit":
		s.errexit = vfs.Is(on)
	case "u", "nounset":
		s.nounset = on
	case "f", "noglob":
		s.noglob = on
	case "a", "allexport":
		s.allexport = on
	case "x", "xtrace", "v", "verbose", "m", "monitor":
	case "E", "errtrace":
		s.assumedSuccess = s.assumedSuccess || s.dialect != Bash
		if s.dialect == Dash {
			s.abort(Fault{Kind: Unsupported, Call: c, Word: c.Words[0], Detail: "set -E"})
		}
	case "pipefail":
		has := s.hasPipefail()
		s.pipefail, s.assumedSuccess = on, s.assumedSuccess || has == vfs.Maybe
		if has == vfs.No {
			s.abort(Fault{Kind: Unsupported, Call: c, Word: name, Detail: "set -o pipefail"})
		}
	default:
		s.abandon()
	}
}

// shopt follows the options that change how patterns match, and passes over some that do not matter to the model.
func (s *shell) shopt(c *Call) status {
	if s.dialect != Bash || len(c.Words) < 3 || !slices.Contains([]string{"-s", "-u"}, c.Words[1].Text) {
		return s.abandon()
	}
	for _, option := range c.Words[2:] {
		switch on := c.Words[1].Text == "-s"; option.Text {
		case "nullglob":
			s.nullglob = on
		case "nocasematch":
			s.nocasematch = on
		case "extglob", "inherit_errexit", "checkwinsize":
		default:
			return s.abandon()
		}
	}
	return success
}
