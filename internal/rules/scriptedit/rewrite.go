// Package scriptedit writes the repairs of command lines and scripts, so that only the repaired words change.
package scriptedit

import (
	"fmt"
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
	edits      []manifest.Edit
	impossible bool
}

// New starts a repair with edits that are sure to be possible.
func New(edits ...manifest.Edit) *Rewrite {
	return &Rewrite{edits: edits}
}

// Add takes further edits, or notes that they are not possible.
func (r *Rewrite) Add(edits []manifest.Edit, possible bool) *Rewrite {
	r.edits = append(r.edits, edits...)
	return r.Require(possible)
}

// Then takes the edits of another Rewrite.
func (r *Rewrite) Then(other *Rewrite) *Rewrite {
	return r.Add(other.edits, !other.impossible)
}

// Require gives up the repair unless the condition holds.
func (r *Rewrite) Require(condition bool) *Rewrite {
	r.impossible = r.impossible || !condition
	return r
}

// IsEmpty reports whether there is no edit so far.
func (r *Rewrite) IsEmpty() bool {
	return len(r.edits) == 0
}

// Text replaces a stretch of a field's text.
func (r *Rewrite) Text(field manifest.Value, start, end int, text string) *Rewrite {
	return r.Add([]manifest.Edit{manifest.Replace(manifest.Span{Value: field, Start: start, End: end}, text)}, true)
}

// Word puts other arguments, or none, in the place of one.
func (r *Rewrite) Word(w shell.Word, texts ...string) *Rewrite {
	return r.Add(w.Rewrite(texts...))
}

// Source puts shell code in the place of a stretch of a script, counted from the start of a word.
func (r *Rewrite) Source(w shell.Word, start, end int, code string) *Rewrite {
	return r.Text(w.At.Value, w.At.Start+start, w.At.Start+end, code).Require(w.InScript())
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
	if r.impossible || len(r.edits) == 0 {
		return nil
	}
	for _, e := range r.edits {
		if !e.At().Valid() || e.At().Resource() != r.edits[0].At().Resource() {
			return nil
		}
	}
	return rule.UnsafeRepair(fmt.Sprintf(summary, args...), r.edits...)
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

// DropCall removes a simple command together with what joins it to the next.
func (r *Rewrite) DropCall(call *shell.Call) *Rewrite {
	first, last := call.Words[0], call.Words[len(call.Words)-1]
	if !first.InScript() || last.At.End == 0 {
		return r.Require(false)
	}
	rest := strings.TrimLeft(last.TextAfter(), " ")
	for _, separator := range []string{"&&", ";", "\n"} {
		if next, ok := strings.CutPrefix(rest, separator); ok {
			return r.Source(first, 0, len(first.At.Text())-len(strings.TrimLeft(next, " \n"))-first.At.Start, "")
		}
	}
	return r.Require(false)
}
