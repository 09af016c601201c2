package scriptedit

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// PointAt makes the word at fault name another file. It reports whether that is right each time that the step runs.
func PointAt(f *shell.Fault, name string) (r *Rewrite, exact bool) {
	source := f.Word.Source()
	if !f.Word.InScript() || !strings.ContainsAny(source, "$`") {
		return New().Word(f.Word, name), true
	}
	once := !mayRepeat(f.Call.Script, f.Word)

	// Where only the directory is wrong, the variables after it stay.
	oldDir, base := path.Split(f.Word.Text)
	quote := len(source) - len(strings.TrimLeft(source, `"`))
	dirIsLiteral := oldDir != "" && strings.HasPrefix(source[quote:], oldDir)
	if dir, sameBase := strings.CutSuffix(name, base); sameBase && dirIsLiteral && IsPlainWord(dir) {
		return New().Source(f.Word, quote, quote+len(oldDir), dir), once
	}
	return New().Word(f.Word, name).Require(once), once
}

// mayRepeat reports whether a word stands in a loop or function.
func mayRepeat(sc *shell.Script, w shell.Word) (repeats bool) {
	shell.EachNode(sc, func(cmd syntax.Command) {
		switch cmd.(type) {
		case *syntax.ForClause, *syntax.WhileClause, *syntax.FuncDecl:
			span := sc.WordOf(cmd).At
			repeats = repeats || span.Start <= w.At.Start && w.At.End <= span.End
		}
	})
	return repeats
}

// RunInstead returns the repair that has a failed step run another program, or nil.
func RunInstead(f *shell.Fault, program string) *finding.Repair {
	r, _ := PointAt(f, program)
	return r.Repair("run %s", rule.Show(program))
}
