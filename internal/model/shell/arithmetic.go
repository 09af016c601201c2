package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// arithmetic returns the value of the sums and comparisons that scripts count with, or Unknown.
func (s *shell) arithmetic(expr syntax.ArithmExpr) string {
	if !s.spend(1) {
		s.abandon()
		return Unknown
	}
	value := Unknown
	switch expr := expr.(type) {
	case *syntax.ParenArithm:
		value = s.arithmetic(expr.X)
	case *syntax.Word:
		value = s.text(expr)
		if syntax.ValidName(value) {
			value, _ = s.lookup(value)
		}
	case *syntax.BinaryArithm:
		value = s.binaryArithmetic(expr)
	case *syntax.UnaryArithm:
		value = s.unaryArithmetic(expr)
	default:
		s.abandon()
	}
	if _, ok := integer(value); !ok {
		s.assumedSuccess = true // A bad operand may end the shell.
		return Unknown
	}
	return value
}

func (s *shell) binaryArithmetic(expr *syntax.BinaryArithm) string {
	switch op := expr.Op.String(); {
	case op == "=":
		return s.assignNumber(expr.X, s.arithmetic(expr.Y))
	case op == "+=" || op == "-=":
		return s.assignNumber(expr.X, calculate(s.arithmetic(expr.X), op[:1], s.arithmetic(expr.Y)))
	case comparisons[op] == nil && strings.ContainsAny(op, "=&|?"):
		s.abandon() // These assign, or may leave an operand out.
		return Unknown
	default:
		return calculate(s.arithmetic(expr.X), op, s.arithmetic(expr.Y))
	}
}

func (s *shell) unaryArithmetic(expr *syntax.UnaryArithm) string {
	old := s.arithmetic(expr.X)
	switch {
	case expr.Op == syntax.Minus:
		return calculate("0", "-", old)
	case expr.Op != syntax.Inc && expr.Op != syntax.Dec:
		return Unknown
	case s.dialect != Bash:
		s.abandon()
	}
	if changed := s.assignNumber(expr.X, calculate(old, expr.Op.String()[:1], "1")); !expr.Post {
		return changed
	}
	return old
}

func (s *shell) assignNumber(target syntax.ArithmExpr, value string) string {
	if name, ok := target.(*syntax.Word); ok && syntax.ValidName(name.Lit()) {
		s.set(name.Lit(), value)
	} else {
		s.abandon()
	}
	return value
}

// comparisons holds, for the operators of test and of arithmetic, the results of cmp.Compare that make each true.
var comparisons = map[string][]int{
	"-eq": {0}, "-ne": {-1, 1}, "-lt": {-1}, "-le": {-1, 0}, "-gt": {1}, "-ge": {0, 1},
	"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1},
}

// compareNumbers is Maybe if an operand is no plain number, or the operator no comparison.
func compareNumbers(left, op, right string) vfs.Truth {
	a, aOK := integer(left)
	b, bOK := integer(right)
	if !aOK || !bOK || comparisons[op] == nil {
		return vfs.Maybe
	}
	return vfs.Is(slices.Contains(comparisons[op], cmp.Compare(a, b)))
}

func calculate(left, op, right string) string {
	a, aOK := integer(left)
	b, bOK := integer(right)
	switch holds := compareNumbers(left, op, right); {
	case !aOK || !bOK:
		return Unknown
	case op == "+":
		return strconv.FormatInt(a+b, 10)
	case op == "-":
		return strconv.FormatInt(a-b, 10)
	case holds == vfs.Yes:
		return "1"
	case holds == vfs.No:
		return "0"
	}
	return Unknown
}

// arithmeticCommand runs bash's (( )). Other shells take it for two subshells.
func (s *shell) arithmeticCommand(cmd *syntax.ArithmCmd) status {
	if s.dialect != Bash {
		return s.abandon()
	}
	return statusOf(compareNumbers(s.arithmetic(cmd.X), "!=", "0"))
}

// integer reads a plain decimal number, on which all shells agree.
func integer(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 48)
	return n, err == nil && strconv.FormatInt(n, 10) == text
}
