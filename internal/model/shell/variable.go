package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

type variable struct {
	text            string
	unset, exported bool
	// lacks names an unset variable that its text was made from.
	lacks string
}

// presence says whether the variable is set.
func (v variable) presence() vfs.Truth {
	return vfs.Is(!v.unset)
}

// variables are those of one shell. They lie over the process's environment, which is not copied.
type variables struct {
	environment map[string]string
	changed     map[string]variable
	// borrowed says that the map is shared, as with a subshell's parent, and must be copied before a change.
	borrowed bool
}

func (v *variables) find(name string) (variable, bool) {
	if changed, ok := v.changed[name]; ok {
		return changed, true
	}
	text, ok := v.environment[name]
	return variable{text: text, exported: ok}, ok
}

func (v *variables) get(name string) variable {
	found, _ := v.find(name)
	return found
}

// own returns the map of changes, ready for one more.
func (v *variables) own() map[string]variable {
	if v.changed == nil {
		v.changed = map[string]variable{}
	} else if v.borrowed {
		v.changed = maps.Clone(v.changed)
	}
	v.borrowed = false
	return v.changed
}

// exported returns the variables that a new shell inherits.
func (v *variables) exported() variables {
	inherited := variables{environment: v.environment}
	for name, changed := range v.changed {
		if _, hides := v.environment[name]; changed.exported || changed.unset {
			inherited.own()[name] = changed
		} else if hides {
			inherited.own()[name] = variable{unset: true}
		}
	}
	return inherited
}

// lookup returns a parameter's value, and whether it is set.
func (s *shell) lookup(name string) (string, vfs.Truth) {
	if v, ok := s.vars.find(name); ok {
		return v.text, vfs.Is(!v.unset)
	}
	switch {
	case name == "0":
		return s.name, vfs.Yes
	case strings.Trim(name, "0123456789") == "":
		if n, _ := integer(name); n > 0 && int(n) <= len(s.params) {
			return s.params[n-1].Text, vfs.Yes
		}
		return "", vfs.No
	case name == "#":
		return strconv.Itoa(len(s.params)), vfs.Yes
	case name == "?":
		return s.lastCode(), vfs.Yes
	case name == "PWD":
		return strings.Replace(s.dir, UnknownDir, Unknown, 1), vfs.Yes
	case name == "IFS":
		return defaultIFS, vfs.Yes
	case !syntax.ValidName(name), slices.Contains(lists().ShellVariables, name), strings.HasPrefix(name, "BASH"), s.Env.MayBeSet(name):
		return Unknown, vfs.Maybe
	}
	return "", vfs.No
}

func (s *shell) lastCode() string {
	if s.last.ok == vfs.No && s.last.fault != nil {
		s.last.fault.Guarded = true
	}
	switch {
	case s.last.ok == vfs.Yes:
		return "0"
	case s.last.code != 0:
		return strconv.Itoa(s.last.code)
	}
	return Unknown
}

func (s *shell) set(name, text string) {
	if len(text) > maxText {
		text = Unknown
	}
	old, known := s.vars.find(name)
	// A variable that may have come from the environment may be exported.
	s.vars.own()[name] = variable{text: text, exported: old.exported || !known && s.Env.MayBeSet(name)}
}

func (s *shell) assign(a *syntax.Assign) {
	name, value := a.Name.Value, s.word(a.Value)
	if a.Append && s.dialect != Bash {
		s.abandon()
	}
	if a.Append || a.Array != nil || a.Index != nil {
		value.Text = Unknown
	}
	if s.set(name, value.Text); len(value.Unset) > 0 {
		v := s.vars.get(name)
		v.lacks = value.Unset[0]
		s.vars.own()[name] = v
	}
}

func (s *shell) export(name string) {
	text, set := s.lookup(name)
	if set != vfs.Maybe {
		s.vars.own()[name] = variable{text: text, unset: set == vfs.No, exported: true, lacks: s.vars.get(name).lacks}
	}
}

func (s *shell) saved(name string) *variable {
	if v, ok := s.vars.find(name); ok {
		return &v
	}
	return nil
}

func (s *shell) restore(name string, saved *variable) {
	if delete(s.vars.own(), name); saved != nil {
		s.vars.own()[name] = *saved
	}
}

// declare is export, local and their kin.
func (s *shell) declare(clause *syntax.DeclClause) status {
	verb := clause.Variant.Value
	if s.dialect.lacksBuiltin(verb) {
		word := s.script.WordOf(clause.Variant)
		return s.fail(Fault{Kind: Unsupported, Call: &Call{Words: []Word{word}, Script: s.script}, Word: word, Detail: verb})
	}
	if isLocal := verb == "local" && s.shadowed != nil; !isLocal && verb != "export" && verb != "readonly" {
		return s.abandon()
	}
	for _, a := range clause.Args {
		if a.Name == nil {
			return s.abandon()
		}
		name := a.Name.Value
		if _, hidden := s.shadowed[name]; verb == "local" && !hidden {
			s.shadowed[name] = s.saved(name)
		}
		switch {
		case !a.Naked:
			s.assign(a)
		case verb == "local":
			s.set(name, Unknown) // bash unsets it, and dash keeps its value.
		}
		// Old versions of dash split the value.
		if s.dialect != Bash && strings.ContainsAny(s.vars.get(name).text, defaultIFS) && startsUnquoted(a.Value) {
			s.set(name, Unknown)
		}
		if verb == "export" {
			s.export(name)
		}
	}
	// Assigning to a read-only variable would end the shell.
	s.assumedSuccess = s.assumedSuccess || verb == "readonly"
	return success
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
