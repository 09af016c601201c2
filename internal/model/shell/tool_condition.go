package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// test is test and [.
func (t *tool) test() {
	args := t.call.Words[1:]
	if t.call.Name() == "[" {
		if len(args) == 0 || args[len(args)-1].Text != "]" {
			t.doubt()
			return
		}
		args = args[:len(args)-1]
	}
	t.decideTest(args)
}

// doubleEquals returns the == that stands between two operands of a test. dash refuses it, however those are split.
func doubleEquals(args []Word) (operator Word, found bool) {
	for i := 1; i+1 < len(args); i++ {
		if args[i].Text == "==" && beginsComparison(args[:i-1]) {
			return args[i], true
		}
	}
	return Word{}, false
}

// beginsComparison reports whether an operand may follow these arguments of a test.
func beginsComparison(before []Word) bool {
	return len(before) == 0 || slices.Contains([]string{"!", "(", "-a", "-o"}, before[len(before)-1].Text)
}

func (t *tool) decideTest(args []Word) {
	if operator, found := doubleEquals(args); found && t.dialect == Dash && !t.external {
		guarded := t.guarded
		t.guarded = false // Nobody means a comparison to be always false.
		t.report(Fault{Kind: Unsupported, Word: operator, Detail: "== in a test", Equivalent: []string{"="}})
		t.guarded = guarded
		return
	}
	if len(args) > 4 && !anyMaySplit(args) {
		answer := t.joinedTests(args)
		t.failing, t.doubted = answer == vfs.No, answer == vfs.Maybe
		return
	}
	comparesTexts := len(args) == 3 && (args[1].Text == "=" || args[1].Text == "!=")
	negated := len(args) > 1 && args[0].Text == "!" && !comparesTexts
	if negated {
		args = args[1:]
	}
	answer, fault := vfs.Maybe, (*Fault)(nil)
	switch {
	case anyMaySplit(args):
	case len(args) == 0:
		answer = vfs.No
	case len(args) == 1:
		answer = nonEmpty(args[0].Text)
	case len(args) == 2:
		answer, fault = t.unary(args[0].Text, args[1])
	case len(args) == 3 && (args[1].Text != "==" || t.dialect != ""):
		answer = compare(args[0].Text, args[1].Text, args[2].Text)
	}
	if negated {
		answer = answer.Not()
	}
	t.failing, t.doubted, t.fault = answer == vfs.No, answer == vfs.Maybe, fault
}

// joinedTests answers plain tests that are all joined by -a, or all by -o.
func (t *tool) joinedTests(args []Word) vfs.Truth {
	joiner := "-a"
	if slices.ContainsFunc(args, func(w Word) bool { return w.Text == "-o" }) {
		joiner = "-o"
	}
	var answers []vfs.Truth
	for len(args) > 0 {
		end := slices.IndexFunc(args, func(w Word) bool { return w.Text == joiner })
		if end < 0 {
			end = len(args)
		}
		if end < 2 || end > 4 || end == len(args)-1 {
			return vfs.Maybe
		}
		part := t.newTool(t.call)
		part.external = t.external
		part.decideTest(args[:end])
		answers, args = append(answers, part.finish().ok), args[min(end+1, len(args)):]
		if part.fault.is(Unsupported) {
			t.fault = part.fault
			return vfs.No
		}
	}
	switch {
	case joiner == "-a" && slices.Contains(answers, vfs.No):
		return vfs.No
	case slices.Contains(answers, vfs.Maybe):
		return vfs.Maybe // A part that is an error fails the whole test.
	}
	return vfs.Is(slices.Contains(answers, vfs.Yes))
}

// unary answers a test of one operand. A file that fails it is recorded, in case the script then gives up.
func (t *tool) unary(op string, w Word) (vfs.Truth, *Fault) {
	place := t.look(w, op != "-L" && op != "-h")
	answer, kind := place.Exists(), NoSource
	switch op {
	case "-n":
		return nonEmpty(w.Text), nil
	case "-z":
		return nonEmpty(w.Text).Not(), nil
	case "-e":
	case "-f":
		answer = place.Is(vfs.File)
	case "-d":
		answer = place.Is(vfs.Dir)
	case "-L", "-h":
		answer = place.Is(vfs.Link)
	case "-s":
		answer = holdsText(place)
	case "-r":
		answer, kind = t.permits(vfs.Read, place), Unreadable
	case "-w":
		answer, kind = t.permits(vfs.Write, place), Denied
	case "-x":
		answer, kind = t.permits(vfs.Execute, place), NotExecutable
	default:
		return vfs.Maybe, nil
	}
	switch {
	case answer != vfs.No:
		return answer, nil
	case place.Node == nil:
		kind = NoSource
	case kind == NoSource && place.Node.Kind != vfs.Dir:
		return answer, nil
	case kind == NoSource:
		kind = IsDirectory
	}
	return answer, t.fail(Fault{Kind: kind, Call: t.call, Word: w, Place: place, Guarded: true}).fault
}

// holdsText is test -s. A download that worked is not empty.
func holdsText(place vfs.Place) vfs.Truth {
	switch n := place.Node; {
	case n == nil:
		return vfs.No
	case n.Content != nil:
		return place.Exists().And(nonEmpty(n.Content.Text))
	case n.Origin != nil && n.Origin.URL != "" && !n.Origin.Broken:
		return place.Exists()
	}
	return vfs.Maybe
}

// permits answers test -r, -w and -x. BusyBox goes by the mode alone: it takes root to be privileged, and no mount to be read-only.
func (t *tool) permits(access vfs.Access, place vfs.Place) vfs.Truth {
	if place.Node == nil {
		return vfs.No
	}
	privileged := *t.User
	privileged.Bounding = vfs.Capabilities{Held: linux.AllCapabilities, Possible: linux.AllCapabilities}
	byMode, byKernel := privileged.Can(access, place.Node), t.User.Can(access, place.Node)
	if access == vfs.Write && place.Mount.ReadOnly {
		byKernel = vfs.Is(place.HasKind(vfs.Special) || place.HasKind(vfs.Anything)).And(vfs.Maybe)
	}
	switch {
	case !t.external && t.dialect == Ash:
		return place.Exists().And(byMode)
	case !t.external && t.dialect != "":
		return place.Exists().And(byKernel)
	}
	return place.Exists().And(byMode.Either(byKernel))
}

func compare(left, op, right string) vfs.Truth {
	if !Known(left + right) {
		return vfs.Maybe
	}
	if slices.Contains([]string{"=", "==", "!="}, op) {
		return vfs.Is((left == right) != (op == "!="))
	}
	if !strings.HasPrefix(op, "-") {
		return vfs.Maybe
	}
	return compareNumbers(left, op, right)
}

var unquotedGroup = memo.Regexp(`=~ +[^'"]*[(|]`)

// testClause is bash's [[ ]].
func (s *shell) testClause(clause *syntax.TestClause) status {
	opening := int(clause.Left.Offset())
	w := s.script.Word(opening, opening+len("[["))
	c := s.newCall(w)
	// To any other shell, the parenthesis of a regular expression is a syntax error.
	mayNotParse := s.dialect != Bash && unquotedGroup().MatchString(s.script.WordOf(clause).Text)
	if s.dialect.lacksBuiltin("[[") {
		guarded := s.guarded
		defer func() { s.guarded = guarded }()
		s.guarded = false // Nobody means a condition to be always false.
		st := s.fail(Fault{Kind: Unsupported, Call: c, Word: w, Detail: "[["})
		if either, ok := clause.X.(*syntax.BinaryTest); ok && either.Op == syntax.OrTest || mayNotParse {
			return s.abandon() // dash runs what follows || as a command.
		}
		return st
	}
	if mayNotParse {
		return s.abandon()
	}
	answer := s.newTool(c).evaluate(clause.X)
	if s.stopped() {
		return s.last
	}
	if s.dialect != Bash {
		// BusyBox has it, as a command whose arguments are split like any other's.
		answer = vfs.Maybe
	}
	return statusOf(answer)
}

func (t *tool) evaluate(expr syntax.TestExpr) vfs.Truth {
	switch expr := expr.(type) {
	case *syntax.Word:
		return nonEmpty(t.text(expr))
	case *syntax.ParenTest:
		return t.evaluate(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return t.evaluate(expr.X).Not()
		}
		if operand, ok := expr.X.(*syntax.Word); ok {
			answer, _ := t.unary(expr.Op.String(), t.word(operand))
			return answer
		}
	case *syntax.BinaryTest:
		return t.evaluateBinary(expr)
	}
	return vfs.Maybe
}

func (t *tool) evaluateBinary(expr *syntax.BinaryTest) vfs.Truth {
	if expr.Op == syntax.AndTest || expr.Op == syntax.OrTest {
		// The right side is expanded only if it is needed.
		if left := t.settle(t.evaluate(expr.X)); left != (expr.Op == syntax.AndTest) {
			return vfs.Is(left)
		}
		return t.evaluate(expr.Y)
	}
	left, leftOK := expr.X.(*syntax.Word)
	right, rightOK := expr.Y.(*syntax.Word)
	switch op := expr.Op.String(); {
	case !leftOK || !rightOK:
		return vfs.Maybe
	case op == "=" || op == "==":
		return t.match(t.pattern(right), t.text(left))
	case op == "=~":
		return t.matchExpression(right, t.text(left))
	case op == "!=":
		return t.match(t.pattern(right), t.text(left)).Not()
	default:
		return compare(t.text(left), op, t.text(right))
	}
}

// matchExpression answers =~ for a regular expression that is written out, without quotes or escapes.
func (t *tool) matchExpression(node *syntax.Word, text string) vfs.Truth {
	expr := t.script.WordOf(node).Text
	if t.nocasematch {
		expr, text = strings.ToLower(expr), strings.ToLower(text)
	}
	if strings.ContainsAny(strings.TrimSuffix(expr, "$"), "$`'\"\\") || !isASCII(text) || !t.spend(len(expr)) {
		t.text(node)
		return vfs.Maybe
	}
	matcher, err := regexp.CompilePOSIX(expr)
	if err != nil || strings.Contains(text, "\n") {
		return vfs.Maybe
	}
	return vfs.Is(matcher.MatchString(text))
}
