package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// declaration is what export, local, declare or readonly does to each variable that it names.
type declaration struct {
	local, exported, readOnly bool
	// associative arrays are not followed.
	associative bool
}

// declare runs export, local and their kin.
func (s *shell) declare(clause *syntax.DeclClause) status {
	verb := clause.Variant.Value
	if s.dialect.lacksBuiltin(verb) {
		word := s.script.WordOf(clause.Variant)
		return s.fail(Fault{Kind: Unsupported, Call: s.newCall(word), Word: word, Detail: verb})
	}
	d, ok := s.declarationOf(verb)
	for i, a := range clause.Args {
		switch {
		case !ok || s.stopped():
		case a.Name != nil:
			s.declareOne(d, a.Name.Value, a.Naked, func() { s.assignDeclared(a, clause.Args[:i]) })
		default:
			ok = s.declareWords(&d, a.Value)
		}
	}
	if !ok {
		return s.abandon()
	}
	// Assigning to a read-only variable would end the shell.
	s.assumedSuccess = s.assumedSuccess || d.readOnly
	return success
}

func (s *shell) declarationOf(verb string) (d declaration, followed bool) {
	switch verb {
	case "export":
		return declaration{exported: true}, true
	case "readonly":
		return declaration{readOnly: true}, true
	case "local":
		return declaration{local: true}, s.inFunction()
	}
	return declaration{local: s.inFunction()}, s.dialect == Bash && verb != "nameref"
}

// declareWords reads an argument that is an option, or that names its variable only once it is expanded.
func (s *shell) declareWords(d *declaration, node *syntax.Word) (followed bool) {
	inputs := len(s.inputs)
	words, _ := s.words([]*syntax.Word{node})
	for _, w := range words {
		name, text, assigns := strings.Cut(w.Text, "=")
		switch {
		case w.IsOption() && s.dialect == Bash && strings.Trim(w.Text, "-aAgrx") == "":
			d.local, d.associative = d.local && !strings.Contains(w.Text, "g"), d.associative || strings.Contains(w.Text, "A")
			d.exported, d.readOnly = d.exported || strings.Contains(w.Text, "x"), d.readOnly || strings.Contains(w.Text, "r")
		case syntax.ValidName(name):
			s.declareOne(*d, name, !assigns, func() { s.assignText(name, Word{Text: text}, s.inputs[inputs:]) })
		default:
			return false
		}
	}
	return true
}

func (s *shell) declareOne(d declaration, name string, naked bool, assign func()) {
	isNew := d.local && !slices.ContainsFunc(s.locals, func(v local) bool { return v.name == name })
	if isNew {
		s.locals = append(s.locals, local{name, s.saved(name)})
	}
	switch {
	case !naked:
		assign()
	case isNew && s.dialect == Bash:
		s.vars.own()[name] = variable{unset: true, exported: s.vars.get(name).exported}
	case isNew:
		s.forget(name) // BusyBox unsets it, and dash keeps its value.
	}
	if d.associative {
		s.forget(name)
	}
	if d.exported {
		s.export(name)
	}
}

func (s *shell) assignDeclared(a *syntax.Assign, earlier []*syntax.Assign) {
	s.assign(a)
	// A shell expands all the arguments before it assigns any, so B in export A=new B=$A has the old value.
	isRead := func(other *syntax.Assign) bool {
		value := s.script.WordOf(a).Text
		return other.Name != nil && (strings.Contains(value, "$"+other.Name.Value) || strings.Contains(value, "${"+other.Name.Value))
	}
	if slices.ContainsFunc(earlier, isRead) {
		s.set(a.Name.Value, Unknown)
	}
	// Old versions of dash split the value.
	if name := a.Name.Value; s.dialect != Bash && strings.ContainsAny(s.vars.get(name).text, defaultIFS) && startsUnquoted(a.Value) {
		s.set(name, Unknown)
	}
}

func startsUnquoted(word *syntax.Word) bool {
	if word == nil || len(word.Parts) == 0 {
		return false
	}
	switch word.Parts[0].(type) {
	case *syntax.SglQuoted, *syntax.DblQuoted:
		return false
	}
	return true
}
