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
	// text is the value, or that of an array's first item.
	text            string
	unset, exported bool
	// maybe is set when it may also be unset.
	maybe bool
	// items is nil, except for an array whose length is known.
	items *[]string
	// lacks names an unset variable that its text was made from.
	lacks string
	// from is the input that its value came from, or else the one that led to its assignment.
	from Input
}

// unknownVariable may be unset, an array, or any text.
var unknownVariable = variable{text: Unknown, maybe: true}

// presence says whether the variable is set.
func (v variable) presence() vfs.Truth {
	if v.maybe {
		return vfs.Maybe
	}
	return vfs.Is(!v.unset)
}

func (v variable) equals(other variable) bool {
	if v.items != nil && other.items != nil && slices.Equal(*v.items, *other.items) {
		other.items = v.items
	}
	other.lacks, other.from = v.lacks, v.from
	return v == other
}

// join returns what holds of a variable whichever of two paths was taken.
func (v variable) join(other variable) variable {
	if v.unset && other.unset {
		return v
	}
	isArray, isSet := v.items != nil || other.items != nil, v.presence().And(other.presence()) == vfs.Yes
	joined := variable{text: agreed(v.text, other.text), exported: v.exported || other.exported, maybe: !isSet || v.exported != other.exported}
	if isArray {
		joined.text = Unknown
	}
	return joined
}

// local is a function's own variable.
type local struct {
	name string
	// hides is the variable of that name outside the function, or nil.
	hides *variable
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

// names returns, sorted, the variables that the shell knows of, set or not.
func (v *variables) names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(v.environment)), maps.Keys(v.changed))
	slices.Sort(names)
	return slices.Compact(names)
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

// variableIn returns a variable, also one that only the process's environment may have.
func (s *shell) variableIn(vars variables, name string) variable {
	if v, ok := vars.find(name); ok {
		return v
	}
	switch {
	case name == "IFS":
		return variable{text: defaultIFS}
	case slices.Contains(lists().ShellVariables, name), strings.HasPrefix(name, "BASH"), s.Env.MayBeSet(name):
		return variable{text: Unknown, maybe: true, exported: s.Env.MayBeSet(name)}
	}
	return variable{unset: true}
}

// lookup returns a parameter's value, and whether it is set.
func (s *shell) lookup(name string) (string, vfs.Truth) {
	if _, assigned := s.vars.find(name); !assigned {
		if text, set, special := s.specialParameter(name); special {
			return text, set
		}
	}
	v := s.variableIn(s.vars, name)
	return v.text, v.presence()
}

func isPositional(name string) bool {
	return name == "@" || name == "*" || name != "0" && strings.Trim(name, "#0123456789") == ""
}

// specialParameter returns a parameter that the shell sets by itself, as far as the model knows its value.
func (s *shell) specialParameter(name string) (text string, set vfs.Truth, special bool) {
	switch {
	case name == "0":
		return s.name, vfs.Yes, true
	case strings.Trim(name, "0123456789") == "":
		text, set = s.positional(name)
		return text, set, true
	case name == "#" && !anyMaySplit(s.params):
		return strconv.Itoa(len(s.params)), vfs.Yes, true
	case name == "?":
		return s.lastCode(), vfs.Yes, true
	case name == "PWD":
		return s.pwd(), vfs.Yes, true
	case s.dialect == Bash && s.bashParameter(name) != "":
		return s.bashParameter(name), vfs.Yes, true
	}
	return Unknown, vfs.Maybe, !syntax.ValidName(name)
}

func (s *shell) positional(number string) (string, vfs.Truth) {
	n, _ := integer(number)
	switch {
	case anyMaySplit(s.params[:min(int(n), len(s.params))]):
		return Unknown, vfs.Maybe
	case n > 0 && int(n) <= len(s.params):
		return s.params[n-1].Text, vfs.Yes
	}
	return "", vfs.No
}

// bashParameter returns one of bash's own variables, or "" if its value is not known.
func (s *shell) bashParameter(name string) string {
	switch {
	case name == "BASH_SOURCE" && s.script != nil:
		return s.script.path
	case name == "FUNCNAME" && s.inFunction():
		return s.callers[len(s.callers)-1]
	case (name == "EUID" || name == "UID") && s.User.UID != vfs.Unknown:
		return strconv.FormatInt(s.User.UID, 10)
	}
	return ""
}

// elements returns the items of an array, and whether their number is known. Any other variable is an array of one.
func (s *shell) elements(name string) (items []string, known bool) {
	text, set := s.lookup(name)
	switch v, assigned := s.vars.find(name); {
	case v.items != nil:
		return *v.items, true
	case name == "FUNCNAME" && !assigned && set == vfs.Yes:
		items = slices.Clone(s.callers)
		slices.Reverse(items)
		if s.runsFile {
			items = append(items, "main")
		}
		return items, true
	case set == vfs.No:
		return nil, true
	}
	return []string{text}, set == vfs.Yes && Known(text) && name != "BASH_SOURCE"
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
	s.vars.own()[name] = variable{text: text, exported: old.exported || s.allexport || !known && s.Env.MayBeSet(name)}
}

// forget leaves it unknown whether a variable is set, and to what.
func (s *shell) forget(name string) {
	v := unknownVariable
	v.exported = s.variableIn(s.vars, name).exported
	s.vars.own()[name] = v
}

func (s *shell) assign(a *syntax.Assign) {
	name := a.Name.Value
	switch {
	case a.Append && s.dialect != Bash:
		s.abandon()
	case a.Array != nil:
		s.assignArray(name, a)
	case a.Index != nil:
		s.word(a.Value)
		s.forget(name)
	default:
		inputs := len(s.inputs)
		value := s.assignedWord(a.Value)
		if old, _ := s.lookup(name); a.Append {
			value.Text = old + value.Text
		}
		s.assignText(name, value, s.inputs[inputs:])
	}
}

// assignText sets a variable to a value that was made from some inputs.
func (s *shell) assignText(name string, value Word, inputs []Input) {
	if s.vars.get(name).items != nil {
		s.forget(name) // The array keeps its other items.
		return
	}
	s.set(name, value.Text)
	v := s.vars.get(name)
	if len(value.Unset) > 0 {
		v.lacks = value.Unset[0]
	}
	if len(inputs) == 0 {
		inputs = s.reason.inputs
	}
	if len(inputs) > 0 {
		v.from = inputs[0]
	}
	s.vars.own()[name] = v
}

func (s *shell) assignArray(name string, a *syntax.Assign) {
	items, known := []string{}, s.dialect == Bash
	if a.Append {
		items, known = s.elements(name)
	}
	items = slices.Clip(items)
	for _, element := range a.Array.Elems {
		if element.Index != nil || element.Value == nil {
			known = false
			continue
		}
		words, _ := s.words([]*syntax.Word{element.Value})
		for _, w := range words {
			items, known = append(items, w.Text), known && !w.maySplit
		}
	}
	switch {
	case !known || len(items) > maxEntries:
		s.forget(name)
	case len(items) == 0:
		s.vars.own()[name] = variable{unset: true, items: &items}
	default:
		s.vars.own()[name] = variable{text: items[0], items: &items}
	}
}

func (s *shell) export(name string) {
	if _, assigned := s.vars.find(name); !assigned {
		if _, set := s.lookup(name); set != vfs.No {
			return
		}
	}
	v := s.variableIn(s.vars, name)
	v.exported = true
	s.vars.own()[name] = v
}

func (s *shell) saved(name string) *variable {
	if v, ok := s.vars.find(name); ok {
		return &v
	}
	return nil
}

func (s *shell) restore(name string, saved *variable) {
	delete(s.vars.own(), name)
	if saved != nil {
		s.vars.own()[name] = *saved
	}
}
