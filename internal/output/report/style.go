package report

import (
	"bufio"
	"strings"

	"golang.org/x/text/width"

	"github.com/podmend/podmend/internal/rules/finding"
)

// Style says what the reader's terminal can do. The zero value is for a file or a pipe.
type Style struct {
	Color bool
	// Width is the column at which prose wraps and source lines are cut; 0 leaves each paragraph on one line.
	Width int
}

// Wrap breaks each line of prose at the style's width.
func (s Style) Wrap(text string) string {
	var out strings.Builder
	p := printer{bufio.NewWriter(&out), s}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			p.line()
		}
		p.prose("", "", "", line)
	}
	_ = p.Flush() // into memory
	return strings.TrimSuffix(out.String(), "\n")
}

// Bold returns text, which must be plain already, in bold.
func (s Style) Bold(text string) string {
	return s.paint(bold, text)
}

// Marked returns text, which must be plain already, in the colour of a severity. The zero severity has none.
func (s Style) Marked(severity finding.Severity, text string) string {
	return s.paint(severityInks[severity], text)
}

func (s Style) fits(line string) bool {
	return s.Width == 0 || cells(line) <= s.Width
}

// ink is the parameter of a terminal's "select graphic rendition".
type ink string

const (
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "31"
	green  ink = "32"
	yellow ink = "33"
	blue   ink = "34"
	cyan   ink = "36"
)

// printer writes styled lines. The buffer keeps the first error for Flush.
type printer struct {
	*bufio.Writer
	Style
}

// paint colours text, which must be plain already.
func (s Style) paint(color ink, text string) string {
	if !s.Color || color == "" || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

func (p printer) line(parts ...string) {
	_, _ = p.WriteString(strings.TrimRight(inert(strings.Join(parts, "")), " ") + "\n")
}

// prose writes a paragraph, opened by a label that may be empty.
func (p printer) prose(indent string, color ink, label, text string) {
	if text == "" {
		return
	}
	line, used := p.paint(color, label), cells(label)
	for i, word := range strings.Split(spellUnseen(text, ""), " ") {
		switch {
		case i == 0 && label == "":
		case p.Width > 0 && len(indent)+used+1+cells(word) > p.Width:
			p.line(indent, line)
			line, used = "", 0
		default:
			word = " " + word
		}
		line, used = line+word, used+cells(word)
	}
	p.line(indent, line)
}

// cells counts the columns that text takes in a terminal.
func cells(text string) int {
	n := 0
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
