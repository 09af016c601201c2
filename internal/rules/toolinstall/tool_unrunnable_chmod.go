package toolinstall

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// addChmod makes a file executable after the step that writes it.
func addChmod(maker *startup.Container, w shell.Write, file *vfs.Node) *finding.Repair {
	mode := "+x"
	if file.Mode&0o444 != 0o444 {
		mode = "a+rx"
	}
	if !scriptedit.IsPlainWord(w.Place.Path) {
		return nil
	}
	chmod := fmt.Sprintf("chmod %s %s", mode, w.Place.Path)
	for _, later := range maker.Main().Writes {
		if words := later.Call.Words; later.Call.Name() == "chmod" && len(words) == 3 && later.Place.Path == w.Place.Path {
			return scriptedit.New().Word(words[1], "755").Repair("give it mode 755")
		}
	}
	if w.Call.Script == nil {
		return scriptedit.InShell(maker, maker.Main(), "", " && "+chmod).Repair("run %s after it", chmod)
	}
	if n := len(w.Call.Words); n > 0 && w.Call.Words[n-1].InScript() {
		last := w.Call.Words[n-1]
		if rest := strings.TrimLeft(last.TextAfter(), " "); endsCall(rest) {
			return scriptedit.New().Source(last, len(last.Source()), len(last.Source()), separatorAfter(w.Call, rest)+chmod).Repair("add %s", chmod)
		}
	}
	end := scriptedit.StatementEnd(w.Call.Statement())
	if strings.Contains(w.Call.Statement().Source(), "<<") {
		return nil
	}
	return scriptedit.New().Source(w.Call.Statement(), end, end, " && "+chmod).Repair("add %s", chmod)
}

// endsCall reports whether the rest of a script begins with no further word, pipe or redirection of the call before it.
func endsCall(rest string) bool {
	return rest == "" || strings.IndexAny(rest, "\n;") == 0 || strings.HasPrefix(rest, "&&")
}

// separatorAfter joins a new step to a call as the script joins its others. Within a
// list of && that keeps the status; elsewhere && would hide the call's failure from set -e.
func separatorAfter(call *shell.Call, rest string) string {
	statement, last := call.Statement(), call.Words[len(call.Words)-1]
	switch {
	case last.EndsLine() && statement.At.End == last.At.End && !strings.Contains(statement.Source(), "&&"):
		return "\n"
	case strings.HasPrefix(rest, ";"):
		return "; "
	default:
		return " && "
	}
}
