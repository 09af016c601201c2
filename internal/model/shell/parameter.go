package shell

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

func (x *expansion) parameter(p *syntax.ParamExp, quoted bool) {
	if feature := x.dialect.lacksExpansion(p); feature != "" {
		x.abort(Fault{Kind: Unsupported, Word: x.script.WordOf(p), Detail: feature})
		return
	}
	name, known := x.nameOf(p)
	switch selector := selectorOf(name, p); {
	case p.Names != 0:
		x.push(piece{text: p.Param.Value + Unknown, quoted: true, many: true})
	case !known:
		x.push(piece{text: Unknown, quoted: quoted, split: !quoted, many: selector == "@"})
	case selector != "":
		x.list(p, name, selector == "@" || !quoted, quoted)
	default:
		x.scalar(p, name, quoted)
	}
}

// nameOf returns the parameter that an expansion reads, which ${!name} takes from another.
func (x *expansion) nameOf(p *syntax.ParamExp) (name string, known bool) {
	switch {
	case p.Param == nil || x.dialect == "" && !isPOSIX(p):
		return "", false
	case !p.Excl:
		return p.Param.Value, true
	}
	name, _ = x.lookup(p.Param.Value)
	known = p.Index == nil && syntax.ValidName(name)
	x.assumedSuccess = x.assumedSuccess || !known // bash refuses what is no name.
	return name, known
}

// selectorOf returns the @ or * of an expansion of all parameters or all of an array, and else "".
func selectorOf(name string, p *syntax.ParamExp) string {
	if index, ok := p.Index.(*syntax.Word); ok {
		name = index.Lit()
	}
	if name == "@" || name == "*" {
		return name
	}
	return ""
}

func (x *expansion) scalar(p *syntax.ParamExp, name string, quoted bool) {
	value, set := x.item(name, p.Index)
	x.noteRead(name, value)
	if hasFallback(p) {
		x.fallback(p, name, value, set, quoted)
		return
	}
	x.noteUnset(p, name, set)
	switch {
	case p.Slice != nil:
		value = x.substring(value, p.Slice)
	case !p.Length && p.Exp == nil && p.Repl == nil:
	case !Known(value):
		value = Unknown
	case p.Length:
		value = strconv.Itoa(len(value))
	case p.Repl != nil:
		value = x.withReplacement(value, p.Repl)
	default:
		value = x.transformed(value, p.Exp)
	}
	x.add(value, quoted)
}

func hasFallback(p *syntax.ParamExp) bool {
	return p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull
}

// item returns a parameter or, with an index, one item of an array.
func (x *expansion) item(name string, index syntax.ArithmExpr) (string, vfs.Truth) {
	if index == nil {
		return x.lookup(name)
	}
	items, known := x.elements(name)
	i, isNumber := integer(x.arithmetic(index))
	switch {
	case isNumber && i == 0 && (known || name == "BASH_SOURCE"):
		return x.lookup(name)
	case !isNumber || !known || i < 0:
		return Unknown, vfs.Maybe
	case int(i) < len(items):
		return items[i], vfs.Yes
	}
	return "", vfs.No
}

// list expands all parameters, or all of an array. They become words of their own if apart.
func (x *expansion) list(p *syntax.ParamExp, name string, apart, quoted bool) {
	words, known := x.listed(name)
	x.noteRead(name, Unknown)
	switch joined := joinTexts(words); {
	case p.Length && known:
		x.add(strconv.Itoa(len(words)), quoted)
	case p.Length:
		x.add(Unknown, quoted)
	case hasFallback(p) && known && (joined == "" || isAlternate(p.Exp.Op)):
		x.fallback(p, name, joined, vfs.Is(len(words) > 0), quoted)
	case p.Slice != nil || p.Repl != nil || p.Exp != nil && (!hasFallback(p) || !known):
		x.addWords(x.sliced(p, words, known), apart, quoted)
	default:
		x.addWords(words, apart, quoted)
	}
}

// anyWords stands for any number of unknown words.
var anyWords = []Word{{Text: Unknown, maySplit: true}}

func (x *expansion) listed(name string) (words []Word, known bool) {
	if isPositional(name) {
		return x.params, !anyMaySplit(x.params)
	}
	items, known := x.elements(name)
	if !known {
		return anyWords, false
	}
	for _, item := range items {
		words = append(words, Word{Text: item})
	}
	return words, true
}

// sliced expands ${@:offset}. Any other operation on a list gives unknown words.
func (x *expansion) sliced(p *syntax.ParamExp, words []Word, known bool) []Word {
	if p.Slice == nil || p.Slice.Length != nil || !known {
		return anyWords
	}
	offset, ok := integer(x.arithmetic(p.Slice.Offset))
	if p.Index == nil {
		offset-- // The parameters count from 1.
	}
	if !ok || offset < 0 || x.dialect != Bash {
		return anyWords
	}
	return words[min(int(offset), len(words)):]
}

// isPOSIX reports whether an expansion uses none of bash's additions.
func isPOSIX(p *syntax.ParamExp) bool {
	takesPart := p.Index != nil || p.Slice != nil || p.Repl != nil
	return p.Param != nil && !p.Excl && !takesPart
}

func (x *expansion) noteUnset(p *syntax.ParamExp, name string, set vfs.Truth) {
	if indirect := x.vars.get(name).lacks; indirect != "" {
		x.unset = append(x.unset, indirect)
	}
	if set == vfs.No {
		x.unset = append(x.unset, name)
		if x.nounset {
			x.insist(p, name)
		}
	}
}

func (x *expansion) addWords(words []Word, apart, quoted bool) {
	separator, _ := x.lookup("IFS")
	if _, size := utf8.DecodeRuneInString(separator); size < len(separator) {
		separator = separator[:size]
	}
	for i, w := range words {
		if i > 0 && !apart {
			x.add(separator, true)
		}
		x.push(piece{text: w.Text, quoted: quoted, split: !quoted, boundary: i > 0 && apart, many: apart && w.maySplit})
	}
	if !apart {
		x.add("", true)
	}
}

func (x *expansion) insist(p *syntax.ParamExp, name string) {
	w := x.script.WordOf(p)
	w.Unset = []string{name}
	x.abort(Fault{Kind: UnsetVariable, Word: w, Detail: name})
}

func isAlternate(op syntax.ParExpOperator) bool {
	return op == syntax.AlternateUnset || op == syntax.AlternateUnsetOrNull
}

// fallback expands ${name:-word} and its kin.
func (x *expansion) fallback(p *syntax.ParamExp, name, value string, has vfs.Truth, quoted bool) {
	op := p.Exp.Op
	if strings.HasPrefix(op.String(), ":") {
		has = has.And(nonEmpty(value))
	}
	insists := op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull
	assigns := op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull
	switch onlyExpands := !insists && !assigns; {
	case has == vfs.Maybe && onlyExpands && !x.runsCommands(p.Exp.Word):
		x.add(Unknown, quoted)
	case x.settle(has) != isAlternate(op):
		x.add(value, quoted)
	case insists && has == vfs.Maybe:
		x.jump, x.last = exiting, status{ok: vfs.No}
	case insists:
		x.insist(p, name)
	case assigns:
		x.set(name, x.text(p.Exp.Word))
		x.add(x.vars.get(name).text, quoted)
	default:
		x.add("", quoted)
		if first := len(x.pieces); p.Exp.Word != nil {
			x.parts(p.Exp.Word.Parts, quoted)
			for i := first; i < len(x.pieces); i++ {
				x.pieces[i].split = !x.pieces[i].quoted
			}
		}
	}
}

func (s *shell) runsCommands(word *syntax.Word) bool {
	if word == nil {
		return false
	}
	for node := range syntax.Preorder(word) {
		if _, ok := node.(*syntax.CmdSubst); ok || !s.spend(1) {
			return true
		}
	}
	return false
}

func nonEmpty(text string) vfs.Truth {
	if text != "" && strings.ReplaceAll(text, Unknown, "") == "" {
		return vfs.Maybe
	}
	return vfs.Is(text != "")
}
