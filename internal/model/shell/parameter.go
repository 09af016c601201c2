package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

func (x *expansion) parameter(p *syntax.ParamExp, quoted bool) {
	if feature := x.dialect.lacksExpansion(p); feature != "" {
		x.abort(Fault{Kind: Unsupported, Word: x.script.WordOf(p), Detail: feature})
		return
	}
	if !isPOSIX(p) {
		x.add(Unknown, quoted)
		return
	}
	name := p.Param.Value
	if isAll := name == "@" || name == "*"; isAll && p.Exp == nil && !p.Length {
		x.allParams(name == "@" || !quoted, quoted)
		return
	}
	value, set := x.lookup(name)
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull {
		x.fallback(p, value, set, quoted)
		return
	}
	x.noteUnset(p, set)
	switch {
	case !Known(value) && (p.Length || p.Exp != nil):
		value = Unknown
	case p.Length:
		value = strconv.Itoa(len(value))
	case p.Exp != nil:
		value = x.trim(value, p.Exp.Op, x.pattern(p.Exp.Word))
	}
	x.add(value, quoted)
}

// isPOSIX reports whether an expansion uses none of bash's additions.
func isPOSIX(p *syntax.ParamExp) bool {
	takesPart := p.Index != nil || p.Slice != nil || p.Repl != nil
	return p.Param != nil && !p.Excl && !takesPart
}

func (x *expansion) noteUnset(p *syntax.ParamExp, set vfs.Truth) {
	if indirect := x.vars.get(p.Param.Value).lacks; indirect != "" {
		x.unset = append(x.unset, indirect)
	}
	if set == vfs.No {
		if x.unset = append(x.unset, p.Param.Value); x.nounset {
			x.insist(p)
		}
	}
}

func (x *expansion) allParams(apart, quoted bool) {
	for i, param := range x.params {
		if i > 0 && !apart {
			x.add(" ", true)
		}
		x.push(piece{text: param.Text, quoted: quoted, split: !quoted, boundary: i > 0 && apart})
	}
	if !apart {
		x.add("", true)
	}
}

func (x *expansion) insist(p *syntax.ParamExp) {
	w := x.script.WordOf(p)
	w.Unset = []string{p.Param.Value}
	x.abort(Fault{Kind: UnsetVariable, Word: w, Detail: p.Param.Value})
}

// fallback expands ${name:-word} and its kin.
func (x *expansion) fallback(p *syntax.ParamExp, value string, has vfs.Truth, quoted bool) {
	op := p.Exp.Op
	if strings.HasPrefix(op.String(), ":") {
		has = has.And(nonEmpty(value))
	}
	insists := op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull
	assigns := op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull
	alternate := op == syntax.AlternateUnset || op == syntax.AlternateUnsetOrNull
	switch onlyExpands := !insists && !assigns; {
	case has == vfs.Maybe && onlyExpands && !x.runsCommands(p.Exp.Word):
		x.add(Unknown, quoted)
	case x.settle(has) != alternate:
		x.add(value, quoted)
	case insists && has == vfs.Maybe:
		x.jump, x.last = exiting, status{ok: vfs.No}
	case insists:
		x.insist(p)
	case assigns:
		x.set(p.Param.Value, x.text(p.Exp.Word))
		x.add(x.vars.get(p.Param.Value).text, quoted)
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

// trim expands ${name#pattern} and its kin.
func (s *shell) trim(value string, op syntax.ParExpOperator, glob string) string {
	const longest = 1024
	matcher := s.compile(glob)
	affordable := matcher != nil && len(value) <= longest && s.spend(len(value)*len(value)*len(glob)/longest)
	if !affordable || op < syntax.RemSmallSuffix || op > syntax.RemLargePrefix {
		return Unknown
	}
	for n := range len(value) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			n = len(value) - n
		}
		removed, kept := value[:n], value[n:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			removed, kept = value[len(value)-n:], value[:len(value)-n]
		}
		if matcher.MatchString(removed) {
			return kept
		}
	}
	return value
}

// arithmetic knows the sums that scripts count with. Anything that could assign ends the path.
func (s *shell) arithmetic(expr syntax.ArithmExpr) string {
	if !s.spend(1) {
		s.abandon()
		return Unknown
	}
	switch expr := expr.(type) {
	case *syntax.ParenArithm:
		return s.arithmetic(expr.X)
	case *syntax.Word:
		text := s.text(expr)
		if syntax.ValidName(text) {
			text, _ = s.lookup(text)
		}
		if _, ok := integer(text); ok {
			return text
		}
	case *syntax.BinaryArithm:
		left, leftOK := integer(s.arithmetic(expr.X))
		right, rightOK := integer(s.arithmetic(expr.Y))
		switch op := expr.Op.String(); {
		case strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op):
			s.abandon()
		case leftOK && rightOK && op == "+":
			return strconv.FormatInt(left+right, 10)
		case leftOK && rightOK && op == "-":
			return strconv.FormatInt(left-right, 10)
		}
	default:
		s.abandon()
	}
	// A bad operand may end the shell.
	s.assumedSuccess = true
	return Unknown
}

// integer reads a plain decimal number, on which all shells agree.
func integer(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 48)
	return n, err == nil && strconv.FormatInt(n, 10) == text
}
