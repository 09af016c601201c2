package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// rewrite collects the edits of one repair. If one cannot be written, there is no repair.
type rewrite struct {
	edits      []manifest.Edit
	impossible bool
}

func edit(edits ...manifest.Edit) *rewrite {
	return &rewrite{edits: edits}
}

func (r *rewrite) add(edits []manifest.Edit, possible bool) *rewrite {
	r.edits, r.impossible = append(r.edits, edits...), r.impossible || !possible
	return r
}

// word puts other arguments, or none, in the place of one.
func (r *rewrite) word(w shell.Word, texts ...string) *rewrite {
	return r.add(w.Rewrite(texts...))
}

// source puts shell code in the place of a stretch of a script, counted from the start of a word.
func (r *rewrite) source(w shell.Word, start, end int, code string) *rewrite {
	span := manifest.Span{Value: w.At.Value, Start: w.At.Start + start, End: w.At.Start + end}
	return r.add([]manifest.Edit{manifest.Replace(span, code)}, w.InScript())
}

// option gives a call short options, within its first group of plain ones if it has one.
func (r *rewrite) option(call *shell.Call, letters, plain string) *rewrite {
	for _, w := range call.Words[1:] {
		if group, ok := strings.CutPrefix(w.Text, "-"); ok && group != "" && strings.Trim(group, plain) == "" {
			return r.word(w, w.Text+letters)
		}
	}
	return r.add(call.Words[0].Follow("-" + letters))
}

// repair returns the unsafe repair that makes the edits, or nil.
func (r *rewrite) repair(summary string, args ...any) *finding.Repair {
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

// safeIf marks a repair, which may be nil.
func safeIf(safe bool, r *finding.Repair) *finding.Repair {
	if r != nil {
		r.Safe = safe
	}
	return r
}

// reportFor reports a finding whose repair suits this container's image and
// mounts. If that edits a ConfigMap, it must suit the ConfigMap's other users too.
func reportFor(p *rule.Pass, c *startup.Container, f finding.Finding) {
	if f.Repair != nil && f.Repair.Target().Kind == "ConfigMap" {
		configMap, steps := f.Repair.Target(), f.Repair.Edits[0].At().Steps()
		immutable, _ := configMap.Root().Get("immutable").Bool()
		f.Repair.Safe = f.Repair.Safe && !immutable
		for _, other := range p.Index.Mounters(configMap) {
			if other.Image == c.Image {
				// The same image, with another environment, may expand the word to something else.
				f.Repair.Safe = f.Repair.Safe && (other == c.Container || !strings.Contains(f.Repair.Edits[0].Before(), "$"))
				continue
			}
			f.Repair.Safe = false
			line := slices.Concat(other.Command.Items(), other.Args.Items())
			if slices.ContainsFunc(line, func(item manifest.Value) bool { return strings.Contains(item.Text(), steps[len(steps)-1].Key) }) {
				f.Otherwise = fmt.Sprintf("Container %s runs the same script in another image, so give this one a copy and %s there.", other.Name, f.Repair.Summary)
				f.Repair = nil
				break
			}
		}
	}
	p.Report(f)
}

// eachNode visits the nodes of one type in a script, in the order written.
func eachNode[N syntax.Node](sc *shell.Script, visit func(N)) {
	for _, stmt := range sc.Stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if n, ok := node.(N); ok {
				visit(n)
			}
			return true
		})
	}
}

// mention replaces a path wherever a command line has it as a word, or as the start of one.
func (r *rewrite) mention(run *startup.Run, old, replacement string) *rewrite {
	replace := func(w shell.Word) {
		if rest, ok := strings.CutPrefix(w.Text, old); ok && (rest == "" || rest[0] == '/') {
			r.word(w, replacement+rest)
		}
	}
	for _, w := range run.Argv[1:] {
		replace(w)
	}
	for _, sc := range run.Scripts {
		eachNode(sc, func(node *syntax.Word) {
			w := sc.WordOf(node)
			if w.Text = strings.Trim(w.Text, `"'`); !strings.ContainsAny(w.Text, "$`*?\\\"'") {
				replace(w)
			}
		})
	}
	return r
}

// statementEnd is the length of a statement without its closing semicolon.
func statementEnd(statement shell.Word) int {
	return len(strings.TrimRight(statement.Source(), "; \t"))
}

func mountItem(volume, mountPath string, more ...manifest.Pair) manifest.Literal {
	pairs := []manifest.Pair{{Key: "name", Value: manifest.String(volume)}, {Key: "mountPath", Value: manifest.String(mountPath)}}
	return manifest.Map(append(pairs, more...)...)
}

func stringItems(texts []string) []manifest.Literal {
	var items []manifest.Literal
	for _, text := range texts {
		items = append(items, manifest.String(text))
	}
	return items
}

// dropCall removes a simple command together with what joins it to the next.
func dropCall(r *rewrite, call *shell.Call) *rewrite {
	first, last := call.Words[0], call.Words[len(call.Words)-1]
	if !first.InScript() || last.At.End == 0 {
		return r.add(nil, false)
	}
	rest := strings.TrimLeft(textAfter(last), " ")
	for _, separator := range []string{"&&", ";", "\n"} {
		if next, ok := strings.CutPrefix(rest, separator); ok {
			return r.source(first, 0, len(first.At.Text())-len(strings.TrimLeft(next, " \n"))-first.At.Start, "")
		}
	}
	return r.add(nil, false)
}

func textAfter(w shell.Word) string {
	return w.At.Text()[w.At.End:]
}

// pointAt makes the word at fault name another file. It reports whether that is right each time that the step runs.
func (f failure) pointAt(name string) (r *rewrite, exact bool) {
	source := f.Word.Source()
	if !f.Word.InScript() || !strings.ContainsAny(source, "$`") {
		return edit().word(f.Word, name), true
	}
	repeats := false
	within := func(node syntax.Node) {
		span := f.Call.Script.WordOf(node).At
		repeats = repeats || span.Start <= f.Word.At.Start && f.Word.At.End <= span.End
	}
	eachNode(f.Call.Script, func(loop *syntax.ForClause) { within(loop) })
	eachNode(f.Call.Script, func(loop *syntax.WhileClause) { within(loop) })
	eachNode(f.Call.Script, func(function *syntax.FuncDecl) { within(function) })

	// Where only the directory is wrong, the variables after it stay.
	oldDir, base := path.Split(f.Word.Text)
	quote := len(source) - len(strings.TrimLeft(source, `"`))
	if dir, ok := strings.CutSuffix(name, base); ok && oldDir != "" && isPlainWord(dir) && strings.HasPrefix(source[quote:], oldDir) {
		return edit().source(f.Word, quote, quote+len(oldDir), dir), !repeats
	}
	return edit().word(f.Word, name).add(nil, !repeats), !repeats
}
