package shell

import (
	"regexp"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

// interpreters tells, by program, how the files that it runs end, and which
// options leave the first operand to be that file.
var interpreters = map[string]struct {
	ending  string
	options func() *regexp.Regexp
}{
	"java":   {".jar", memo.Regexp(`^-(jar|server|ea|[DX].+)$`)},
	"python": {".py", memo.Regexp(`^-[uBO]+$`)},
	"node":   {ending: ".js"},
	"perl":   {ending: ".pl"},
	"php":    {ending: ".php"},
	"ruby":   {ending: ".rb"},
}

// interpreted returns the file that a call such as python3 app.py cannot run without.
func interpreted(c *Call) (file Word, ok bool) {
	interpreter, ok := interpreters[strings.TrimRight(c.Name(), "0123456789.")]
	if !ok {
		return Word{}, false
	}
	for _, w := range c.Words[1:] {
		if interpreter.options == nil || !interpreter.options().MatchString(w.Text) {
			return w, Known(w.Text) && strings.HasSuffix(w.Text, interpreter.ending) && !strings.HasPrefix(w.Text, "-") && !strings.Contains(w.Text, "://")
		}
	}
	return Word{}, false
}
