package toolinstall

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
)

// copyStep is one source of a cp, mv or install, and its target, as a script writes them.
type copyStep struct {
	source, target string
}

func copySteps(run *startup.Run) []copyStep {
	var steps []copyStep
	for _, sc := range run.Scripts {
		shell.EachNode(sc, func(node *syntax.CallExpr) {
			call := &shell.Call{}
			for _, arg := range node.Args {
				w := sc.WordOf(arg)
				w.Text = unquoted(w.Text)
				call.Words = append(call.Words, w)
			}
			if len(call.Words) < 3 || !diagnosis.IsCopy(call) {
				return
			}
			words := call.Words[1:]
			target := len(words) - 1
			if i := slices.IndexFunc(words[:target], func(w shell.Word) bool { return w.Text == "-t" }); i >= 0 {
				target = i + 1
			}
			for i, w := range words {
				if i != target && !w.IsOption() {
					steps = append(steps, copyStep{path.Clean(w.Text), path.Clean(words[target].Text)})
				}
			}
		})
	}
	return steps
}

var unquoted = strings.NewReplacer(`"`, "", "'", "").Replace

// copiesOnward reports whether a step may copy the named file, by that name or through a variable that holds it.
func copiesOnward(run *startup.Run, name string) bool {
	assigned := false
	for _, sc := range run.Scripts {
		shell.EachNode(sc, func(a *syntax.Assign) {
			assigned = assigned || a.Value != nil && unquoted(sc.WordOf(a.Value).Text) == name
		})
	}
	return slices.ContainsFunc(copySteps(run), func(s copyStep) bool {
		return s.source == name || assigned && strings.HasPrefix(s.source, "$")
	})
}

// copiesOntoItselfIn reports whether a step may copy a file onto itself if dir is the working directory.
func copiesOntoItselfIn(run *startup.Run, dir string) bool {
	return slices.ContainsFunc(copySteps(run), func(s copyStep) bool {
		if strings.ContainsAny(s.target, "$`") {
			return !strings.Contains(s.source, "/")
		}
		source := path.Join(dir, s.source)
		return !path.IsAbs(s.source) && (s.target == source || s.target == path.Dir(source))
	})
}
