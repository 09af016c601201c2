package shell

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
)

// Parse reads a text as bash would, with its comments, within the model's bounds on size and nesting.
func Parse(text string) (*syntax.File, error) {
	if len(text) > maxScript {
		return nil, errors.New("the script is too long")
	}
	return syntax.NewParser(syntax.KeepComments(true)).Parse(readerOf(text), "")
}

// parsed is what a script's text says, wherever it stands and whichever shell runs it.
type parsed struct {
	Text string
	// Stmts are the statements that the shell runs before it meets a syntax error.
	Stmts []*syntax.Stmt
	// Invalid is set when no shell could parse the script.
	Invalid *syntax.ParseError
	// unread is set when the parser gave up on what a real shell may accept.
	unread     bool
	rejections memo.Map[Dialect, rejection]
}

// IsWhole reports whether the model could read all of the script.
func (sc *parsed) IsWhole() bool {
	return sc.Invalid == nil && !sc.unread
}

// parsers are reused, since one is larger than most scripts' trees.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

// parseScript reads a script as bash would; what other shells lack is found when it runs.
func parseScript(text string) *parsed {
	sc := &parsed{Text: text}
	// The parser skips NULs and carriage returns, which a shell does not.
	if len(sc.Text) > maxScript || strings.ContainsAny(sc.Text, "\x00\r") {
		sc.unread = true
		return sc
	}
	parser := parsers.Get().(*syntax.Parser)
	for stmt, err := range parser.StmtsSeq(readerOf(sc.Text)) {
		if err != nil {
			sc.reject(err)
			return sc
		}
		sc.Stmts = append(sc.Stmts, stmt)
	}
	parsers.Put(parser)
	return sc
}

func (sc *parsed) reject(err error) {
	// A shell parses a whole line before it runs any of it.
	for n := len(sc.Stmts); n > 0 && sc.continuesLine(sc.Stmts[n-1]); n-- {
		sc.Stmts = sc.Stmts[:n-1]
	}
	var invalid syntax.ParseError
	_, posixErr := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(readerOf(sc.Text), "")
	bothRefuse := errors.As(err, &invalid) && posixErr != nil
	if bothRefuse && Known(sc.Text) && refusedByShells(sc.Text, invalid) {
		sc.Invalid = &invalid
		return
	}
	sc.unread = true
}

// continuesLine reports whether more follows a statement on its line, or the statement is not whole.
func (sc *parsed) continuesLine(stmt *syntax.Stmt) bool {
	end := int(stmt.End().Offset())
	if !stmt.End().IsValid() || end > len(sc.Text) {
		return true
	}
	line, _, more := strings.Cut(sc.Text[end:], "\n")
	line = strings.TrimSpace(line)
	if !more || line != "" && line[0] != '#' {
		return true
	}
	_, err := syntax.NewParser().Parse(strings.NewReader(sc.Text[stmt.Pos().Offset():end]), "")
	return err != nil
}

// These are parts of the parser's complaints. Every shell shares them, unless the parser misread what came before.
var (
	misplacedKeyword = []string{"statement must end with", "can only be used"}
	misplacedToken   = []string{
		"without closing quote", "without matching `(`", "without matching `$(`", "without matching `{`", "without matching `${`",
		"can only immediately follow", "must be followed by a statement", "must be followed by a word",
		"must be followed by `then`", "must be followed by `do`", "must be followed by `in`", "`foo(` must be followed by `)`",
		"a command can only contain words and redirects", "statements must be separated by",
	}
)

var (
	// misread matches what the parser and some shell split into different tokens.
	misread = memo.Regexp(`\$\{([^}]*('|\$\()|\w*\s[^}]*\})|(?s:\bcase\b.*['")}]#)|\balias `)
	// afterRedirection matches the text before a word that the parser may take for a keyword, and a shell does not.
	afterRedirection = memo.Regexp(`[<>][ \t]*\S+[ \t]+$`)
)

// refusedByShells tells the parser's complaints that every shell shares from its own strictness.
func refusedByShells(text string, invalid syntax.ParseError) bool {
	says := func(part string) bool { return strings.Contains(invalid.Text, part) }
	before := text[:min(len(text), int(invalid.Pos.Offset()))]
	_, document, hasOne := strings.Cut(text, "<<")
	switch {
	case misread().MatchString(text) || afterRedirection().MatchString(before) && says("can only be used"):
		return false
	case says("matching `${`") && strings.Contains(text[len(before):], "}"):
		return false
	case !hasOne && !strings.Contains(text, "`") && !strings.Contains(text, "(("):
		return slices.ContainsFunc(misplacedKeyword, says) || slices.ContainsFunc(misplacedToken, says)
	}
	// Shells may parse what is in backquotes, arithmetic or a here-document only when they get there.
	outsideBackquotes := strings.Count(text, "`")%2 == 0 && strings.Count(before, "`")%2 == 0
	plainDocument := !strings.Contains(document, "$(") && !strings.Contains(document, "`")
	return outsideBackquotes && plainDocument && slices.ContainsFunc(misplacedKeyword, says)
}
