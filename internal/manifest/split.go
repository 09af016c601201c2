package manifest

import (
	"encoding/binary"
	"iter"
	"strings"
)

// This file cuts text into parts that can be parsed side by side.

// section is the text from one document marker to the next.
type section struct {
	whole extent // the text to remove when the document is dropped
	body  extent // what is parsed
}

// lines yields each line of a range, with its line feed, and its offset.
func (s *source) lines(e extent) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := e.start
		for line := range strings.Lines(s.text[e.start:e.end]) {
			if !yield(at, line) {
				return
			}
			at += len(line)
		}
	}
}

// unindentedLines is lines, less those that start with a space. It is several times as fast, and only one core can work until the text is cut.
func (s *source) unindentedLines(e extent) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		text := s.text[:e.end]
		for at := e.start; at < len(text); {
			if text[at] == ' ' {
				at = skipIndented(text, at)
			}
			end := len(text)
			if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
				end = at + i + 1
			}
			if startsLine := at == e.start || text[at-1] == '\n'; startsLine && text[at] != ' ' && !yield(at, text[at:end]) {
				return
			}
			at = end
		}
	}
}

// skipIndented moves eight bytes at a time while a space follows each line feed among them.
func skipIndented(text string, at int) int {
	for at+8 < len(text) && bytesEqualTo('\n', text[at:])&^bytesEqualTo(' ', text[at+1:]) == 0 {
		at += 8
	}
	return at
}

// bytesEqualTo returns a word with the top bit set in each of the text's first eight bytes that is c.
func bytesEqualTo(c byte, text string) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	differences := binary.LittleEndian.Uint64([]byte(text[:8])) ^ ones*uint64(c)
	return ^(differences&low + low | differences | low)
}

// isBlankOrComment reports whether the rest of a line is empty or a comment.
func isBlankOrComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line == "" || line == "\n" || line == "\r\n" ||
		line[0] == '#' && !strings.ContainsAny(strings.TrimRight(line, "\r\n"), "\r\u0085\u2028\u2029")
}

// sections splits at `---` and `...`, which end a document wherever they start a line.
func (s *source) sections() []section {
	var sections []section
	start := s.skipBOM(0)
	current := section{extent{start: start}, extent{start: start}}
	for at, line := range s.unindentedLines(extent{start, len(s.text)}) {
		next := at + len(line)
		switch line = strings.TrimPrefix(line, bom); {
		case isMarker(line, "---"):
			current.whole.end, current.body.end = at, at
			sections = append(sections, current)
			current = section{extent{start: at}, extent{start: next - len(line)}}
			if isBlankOrComment(line[len("---"):]) {
				current.body.start = s.skipBOM(next)
			}
		case isMarker(line, "...") && isBlankOrComment(line[len("..."):]):
			// The next document may have no marker, so this one's has to stay.
			sections = append(sections, section{extent{current.body.start, next}, extent{current.body.start, at}})
			current = section{extent{start: next}, extent{start: s.skipBOM(next)}}
		}
		current.body.start = min(current.body.start, len(s.text))
	}
	current.whole.end, current.body.end = len(s.text), len(s.text)
	sections = append(sections, current)
	for i := range sections {
		sections[i].body.start = min(sections[i].body.start, sections[i].body.end)
	}
	return sections
}

func (s *source) skipBOM(at int) int { return len(s.text) - len(strings.TrimPrefix(s.text[at:], bom)) }

// isPreamble reports whether a range holds nothing but comments and directives.
func (s *source) isPreamble(e extent) bool {
	for _, line := range s.lines(e) {
		if !isBlankOrComment(line) && !strings.HasPrefix(line, "%YAML ") {
			return false
		}
	}
	return true
}

// helmTemplate returns the file that Helm names in a comment above a document.
func (s *source) helmTemplate(body extent) string {
	for _, line := range s.lines(body) {
		if file, found := strings.CutPrefix(line, "# Source: "); found && !strings.Contains(file, "://") {
			return strings.TrimSpace(file)
		}
		if !isBlankOrComment(line) {
			break
		}
	}
	return ""
}

// listParts is a document with a block list under its key `items`. The cut is a
// guess, since a quoted string may hold any line; parsing the parts proves it.
type listParts struct {
	head  extent // up to the first item
	items []extent
	tail  extent
}

func (s *source) splitList(body extent) (parts listParts, ok bool) {
	// A capital L is rare, which makes this a quick search.
	if !strings.Contains(s.text[body.start:body.end], "List") {
		return parts, false
	}
	const unknown = -1
	keyIndent, dashIndent, inItems := unknown, unknown, false
	var starts []int
	var withinItem string // the indentation that an item's further lines have at least
	end, lines := body.end, s.lines
	// Hosts write neither the keys nor the dashes with any indentation.
	if strings.Contains(s.text[body.start:min(body.end, body.start+1024)], "\nitems:\n- ") {
		lines = s.unindentedLines
	}
scan:
	for at, line := range lines(body) {
		if dashIndent != unknown && strings.HasPrefix(line, withinItem) {
			continue
		}
		content := strings.TrimLeft(line, " ")
		switch indent := len(line) - len(content); {
		case isBlankOrComment(content):
		case !inItems:
			if keyIndent == unknown {
				keyIndent = indent
			}
			inItems = indent == keyIndent && isMarker(content, "items:") && isBlankOrComment(content[len("items:"):])
		case isMarker(content, "-") && (indent == dashIndent || dashIndent == unknown && indent >= keyIndent):
			dashIndent, starts, withinItem = indent, append(starts, at), line[:indent]+" "
		case indent == keyIndent:
			end = at
			break scan
		default:
			return parts, false
		}
	}
	if len(starts) == 0 {
		return parts, false
	}
	parts.head, parts.tail = extent{body.start, starts[0]}, extent{end, body.end}
	starts = append(starts, end)
	for i, start := range starts[:len(starts)-1] {
		parts.items = append(parts.items, extent{start, starts[i+1]})
	}
	return parts, true
}
