package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// Dialect is the shell that runs a script. It is empty when unknown.
type Dialect string

// The shells that the model tells apart.
const (
	Dash Dialect = "dash"
	Ash  Dialect = "ash"
	Bash Dialect = "bash"
)

// mayBeBash reports whether the shell is bash, or unknown.
func (d Dialect) mayBeBash() bool { return d != Dash && d != Ash }

// IsShell reports whether a program's name is that of a shell which the model knows.
func IsShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash"}, path.Base(program))
}

// dialectOf tells which shell a program is, by where its links lead.
func (s *shell) dialectOf(name string, program vfs.Place) Dialect {
	known := program.Exists() == vfs.Yes && program.Node.Kind == vfs.File
	switch actual := Dialect(path.Base(program.Path)); {
	case known && program.Node.Program().BusyBox:
		return Ash
	case known && (actual == Dash || actual == Bash):
		return actual
	case name != "sh":
		return Dialect(name)
	case known && s.Facts != nil && program.Node.Origin == nil:
		return Dialect(s.Facts.Tools.Shell)
	}
	return ""
}

// rejection is syntax that a shell cannot parse.
type rejection struct {
	node    syntax.Node
	feature string
	// before is the first statement that does not run, since a shell parses a whole line before it runs any of it.
	before int
}

// rejection finds the first syntax that a shell lacks. Its node is nil if there is none.
func (sc *parsed) rejection(d Dialect) rejection {
	if d.mayBeBash() {
		return rejection{}
	}
	return sc.rejections.Get(d, func() rejection { return sc.findRejection(d) })
}

func (sc *parsed) findRejection(d Dialect) (found rejection) {
	for i := 0; i < len(sc.Stmts) && found.node == nil; i++ {
		if i > 0 && sc.Stmts[i].Pos().Line() != sc.Stmts[i-1].End().Line() {
			found.before = i
		}
		syntax.Walk(sc.Stmts[i], func(node syntax.Node) bool {
			if found.node == nil {
				found.node, found.feature = d.refuses(node)
			}
			// Backquotes may be parsed only when they run.
			subst, isSubst := node.(*syntax.CmdSubst)
			return found.node == nil && (!isSubst || !subst.Backquotes)
		})
	}
	return found
}

// leavesEarly matches a command that may end a script without failing it.
var leavesEarly = memo.Regexp(`\b(exec|exit|return)\b( *[^ 1-9]| *$)`)

// refuse ends the shell at syntax that it lacks.
func (s *shell) refuse(r rejection) status {
	fault := Fault{Kind: Unsupported, Word: s.script.WordOf(r.node), Detail: r.feature}
	decl, isFunction := r.node.(*syntax.FuncDecl)
	if !isFunction {
		return s.abort(fault)
	}
	fault.Word = s.script.WordOf(decl.Name)
	st := s.abort(fault)
	// dash takes "function f {" for a command, and runs the lines up to the brace that it then refuses.
	if body := s.script.WordOf(decl.Body).Text; !decl.Parens && strings.Contains(body, "\n") {
		s.disturb()
		if leavesEarly().MatchString(body) {
			return s.abandon()
		}
	}
	return st
}

func (d Dialect) refuses(node syntax.Node) (syntax.Node, string) {
	switch node := node.(type) {
	case *syntax.ArrayExpr:
		return node, "arrays"
	case *syntax.CStyleLoop:
		return node, "for ((...))"
	case *syntax.Redirect:
		if node.Op == syntax.WordHdoc {
			return node, "<<<"
		}
	case *syntax.ProcSubst:
		if d == Dash {
			return node, "process substitution"
		}
	case *syntax.FuncDecl:
		if d == Dash && node.RsrvWord && node.Name != nil {
			return node, "the function keyword"
		}
	}
	return nil, ""
}

// lacksExpansion names a parameter expansion that the shell refuses.
func (d Dialect) lacksExpansion(p *syntax.ParamExp) string {
	switch {
	case d.mayBeBash():
	case p.Index != nil:
		return "arrays"
	case p.Excl:
		return "${!name}"
	case p.Exp != nil && p.Exp.Op >= syntax.UpperFirst:
		return "${name" + p.Exp.Op.String() + "}"
	case d == Dash && p.Repl != nil:
		return "${name/old/new}"
	case d == Dash && p.Slice != nil:
		return "${name:offset}"
	}
	return ""
}

// lacksBuiltin reports whether a command is one of bash's own that this shell does not have.
func (d Dialect) lacksBuiltin(name string) bool {
	switch name {
	case "declare", "typeset", "shopt", "pushd", "popd", "mapfile", "readarray":
		return !d.mayBeBash()
	case "source", "[[":
		return d == Dash
	}
	return false
}

// hasPipefail reports whether `set -o pipefail` works. Newer builds of dash have it.
func (s *shell) hasPipefail() vfs.Truth {
	switch {
	case s.dialect == Bash || s.dialect == Ash:
		return vfs.Yes
	case s.dialect == Dash && s.Facts != nil && s.Facts.Tools.Shell == string(Dash):
		return vfs.Is(s.Facts.Tools.Pipefail)
	}
	return vfs.Maybe
}
