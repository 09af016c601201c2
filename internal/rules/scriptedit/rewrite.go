// Package scriptedit writes the repairs of command lines and scripts, so that only the repaired words change.
package scriptedit

import (
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Rewrite collects the edits of one repair. If one cannot be written, there is no repair.
type Rewrite struct {
	Edits      []manifest.Edit
	Impossible bool
}

func New(edits ...manifest.Edit) *Rewrite {
	return &Rewrite{Edits: edits}
}

func (r *Rewrite) Add(edits []manifest.Edit, possible bool) *Rewrite {
	r.Edits, r.Impossible = append(r.Edits, edits...), r.Impossible || !possible
	return r
}

// Word puts other arguments, or none, in the place of one.
func (r *Rewrite) Word(w shell.Word, texts ...string) *Rewrite {
	return r.Add(w.Rewrite(texts...))
}

// Source puts shell code in the place of a stretch of a script, counted from the start of a word.
func (r *Rewrite) Source(w shell.Word, start, end int, code string) *Rewrite {
	span := manifest.Span{Value: w.At.Value, Start: w.At.Start + start, End: w.At.Start + end}
	return r.Add([]manifest.Edit{manifest.Replace(span, code)}, w.InScript())
}

// Option gives a call short options, within its first group of plain ones if it has one.
func (r *Rewrite) Option(call *shell.Call, letters, plain string) *Rewrite {
	for _, w := range call.Words[1:] {
		if group, ok := strings.CutPrefix(w.Text, "-"); ok && group != "" && strings.Trim(group, plain) == "" {
			return r.Word(w, w.Text+letters)
		}
	}
	return r.Add(call.Words[0].Follow("-" + letters))
}

// Repair returns the unsafe repair that makes the edits, or nil.
func (r *Rewrite) Repair(summary string, args ...any) *finding.Repair {
	if r.Impossible || len(r.Edits) == 0 {
		return nil
	}
	for _, e := range r.Edits {
		if !e.At().Valid() || e.At().Resource() != r.Edits[0].At().Resource() {
			return nil
		}
	}
	return rule.UnsafeRepair(fmt.Sprintf(summary, args...), r.Edits...)
}

// Mention replaces a path wherever a command line has it as a word, or as the start of one.
func (r *Rewrite) Mention(run *startup.Run, old, replacement string) *Rewrite {
	replace := func(w shell.Word) {
		if rest, ok := strings.CutPrefix(w.Text, old); ok && (rest == "" || rest[0] == '/') {
			r.Word(w, replacement+rest)
		}
	}
	for _, w := range run.Argv[1:] {
		replace(w)
	}
	for _, sc := range run.Scripts {
		shell.EachNode(sc, func(node *syntax.Word) {
			w := sc.WordOf(node)
			if w.Text = strings.Trim(w.Text, `"'`); !strings.ContainsAny(w.Text, "$`*?\\\"'") {
				replace(w)
			}
		})
	}
	return r
}

// StatementEnd is the length of a statement without its closing semicolon.
func StatementEnd(statement shell.Word) int {
	return len(strings.TrimRight(statement.Source(), "; \t"))
}

func StringItems(texts []string) []manifest.Literal {
	var items []manifest.Literal
	for _, text := range texts {
		items = append(items, manifest.String(text))
	}
	return items
}

// DropCall removes a simple command together with what joins it to the next.
func DropCall(r *Rewrite, call *shell.Call) *Rewrite {
	first, last := call.Words[0], call.Words[len(call.Words)-1]
	if !first.InScript() || last.At.End == 0 {
		return r.Add(nil, false)
	}
	rest := strings.TrimLeft(last.TextAfter(), " ")
	for _, separator := range []string{"&&", ";", "\n"} {
		if next, ok := strings.CutPrefix(rest, separator); ok {
			return r.Source(first, 0, len(first.At.Text())-len(strings.TrimLeft(next, " \n"))-first.At.Start, "")
		}
	}
	return r.Add(nil, false)
}

// PointAt makes the word at fault name another file. It reports whether that is right each time that the step runs.
func PointAt(f *shell.Fault, name string) (r *Rewrite, exact bool) {
	source := f.Word.Source()
	if !f.Word.InScript() || !strings.ContainsAny(source, "$`") {
		return New().Word(f.Word, name), true
	}
	repeats := false
	within := func(node syntax.Node) {
		span := f.Call.Script.WordOf(node).At
		repeats = repeats || span.Start <= f.Word.At.Start && f.Word.At.End <= span.End
	}
	shell.EachNode(f.Call.Script, func(loop *syntax.ForClause) { within(loop) })
	shell.EachNode(f.Call.Script, func(loop *syntax.WhileClause) { within(loop) })
	shell.EachNode(f.Call.Script, func(function *syntax.FuncDecl) { within(function) })

	// Where only the directory is wrong, the variables after it stay.
	oldDir, base := path.Split(f.Word.Text)
	quote := len(source) - len(strings.TrimLeft(source, `"`))
	if dir, ok := strings.CutSuffix(name, base); ok && oldDir != "" && IsPlainWord(dir) && strings.HasPrefix(source[quote:], oldDir) {
		return New().Source(f.Word, quote, quote+len(oldDir), dir), !repeats
	}
	return New().Word(f.Word, name).Add(nil, !repeats), !repeats
}

// RunInstead returns the repair that has a failed step run another program, or nil.
func RunInstead(f *shell.Fault, program string) *finding.Repair {
	r, _ := PointAt(f, program)
	return r.Repair("run %s", rule.Show(program))
}

func DropCarriageReturns(field manifest.Value) *finding.Repair {
	return New(manifest.Set(field, manifest.String(strings.ReplaceAll(field.Text(), "\r\n", "\n")))).Repair("remove the carriage returns")
}
