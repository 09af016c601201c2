package manifest

import (
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

const notUTF8 = "the text is not valid UTF-8"

// plainWords rewords the parser's messages. Only the one about anchors quotes
// the input, and that may be a password that starts with an asterisk.
var plainWords = []struct{ clue, message string }{
	{"unknown anchor", "not valid YAML: an alias names no anchor; put a value that starts with * in quotes"},
	{"exceeded max depth", tooDeep},
	{"UTF-8", notUTF8},
	{"invalid Unicode character escape", "not valid YAML: an escape in double quotes names no character"},
	{"invalid Unicode character", notUTF8},
	{"control characters", "not valid YAML: the line holds a control character"},
	{"tab character", "not valid YAML: a tab indents the line; use spaces"},
	{"cannot start any token", "not valid YAML: a tab indents the line, or a value that starts with @, ` or % lacks quotes"},
	{"mapping values are not allowed", `not valid YAML: the line is wrongly indented, or a value with ": " in it lacks quotes`},
	{"expected key", "not valid YAML: the line is wrongly indented, or text follows the end of a value"},
	{"expected '-' indicator", "not valid YAML: the line does not line up with the list above it, or text follows the end of an item"},
	{"expected ':'", "not valid YAML: a key lacks its colon, or the line is wrongly indented"},
	{"expected ',' or ']'", "not valid YAML: a [ is not closed, or a comma is missing"},
	{"expected ',' or '}'", "not valid YAML: a { is not closed, or a comma is missing"},
	{"expected node content", "not valid YAML: a value is missing, or a bracket is not closed"},
	{"unexpected end of stream", "not valid YAML: a quote is not closed"},
	{"unknown escape", `not valid YAML: an unknown escape in double quotes; write a backslash as \\`},
	{"expected <document start>", "not valid YAML: text follows the end of the document; is a --- line missing?"},
}

var (
	parserMessage  = memo.Regexp(`^(?:yaml: )?(?:line (\d+): )?(.*)`)
	conflictMarker = memo.Regexp(`(?m)^(<{7}|>{7})(\s|$)`)
	// lineLead matches what stands before a value: indentation, dashes, and a key with the spaces after it.
	lineLead = memo.Regexp(`^[- \x{A0}]*([^\s:#]+:[ \x{A0}]+)?`)
)

// explain turns an error of parseYAML into an [*Error] in plain words.
func (s *source) explain(err error, e extent) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if marker := conflictMarker().FindStringIndex(s.text[e.start:e.end]); marker != nil {
		return s.errorAt(e.start+marker[0], "the file has the markers of a merge conflict; settle it first")
	}
	parts := parserMessage().FindStringSubmatch(err.Error())
	explained := s.errorAt(e.start, "not valid YAML: "+parts[2])
	for _, words := range plainWords {
		if strings.Contains(parts[2], words.clue) {
			explained.Message = words.message
			break
		}
	}
	text := s.text[e.start:e.end]
	// Each search parses the text a dozen times.
	const searchable = 128 << 10
	if len(text) > searchable {
		if line, err := strconv.Atoi(parts[1]); err == nil {
			explained.Line += line - 1
		}
		return explained
	}
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	line, found := faultyNoBreakSpace(lines)
	if found {
		explained.Message = "not valid YAML: the line has a no-break space (U+00A0) where YAML needs a plain one"
	} else {
		line = faultyLine(lines)
	}
	explained.Line += line
	return explained
}

// faultyLine returns the index of the line with which a text starts to fail as it
// does. The parser names the line of the enclosing map, or none at all.
func faultyLine(lines []string) int {
	whole := failure(lines)
	return sort.Search(len(lines)-1, func(i int) bool { return failure(lines[:i+1]) == whole })
}

// faultyNoBreakSpace returns the index of the first line in which plain spaces would end the
// failure. A no-break space is text to the parser, which so fails later, and for another reason.
func faultyNoBreakSpace(lines []string) (line int, found bool) {
	mended := make([]string, len(lines))
	for i, line := range lines {
		lead := lineLead().FindString(line)
		mended[i] = strings.ReplaceAll(lead, "\u00a0", " ") + line[len(lead):]
	}
	if slices.Equal(mended, lines) {
		return 0, false
	}
	whole := failure(lines)
	line = sort.Search(len(lines), func(i int) bool { return failure(slices.Concat(mended[:i+1], lines[i+1:])) != whole })
	return line, line < len(lines)
}

// failure returns the parser's message about a text, or "".
func failure(lines []string) string {
	// On the first line the parser reports other places than on the rest.
	if _, err := decodeYAML(strings.NewReader("\n" + strings.Join(lines, ""))); err != nil {
		return err.Error()
	}
	return ""
}
