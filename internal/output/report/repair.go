package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/podmend/podmend/internal/manifest"
)

// maxDiffLines bounds each side of a repair's diff.
const maxDiffLines = 12

// hunk is the lines that a change removes and adds.
type hunk struct {
	// caption says whose lines they are, where that is not plain.
	caption string
	// context is the line above, where nothing is removed that would show the place.
	context, removed, added []string
}

// hunks returns the lines that a proposed repair changes or, where those may not be shown, the words.
func (e *entry) hunks() []hunk {
	var hunks []hunk
	for _, target := range e.Repair.Targets() {
		edits := slices.DeleteFunc(slices.Clone(e.Repair.Edits), func(edit manifest.Edit) bool { return edit.At().Resource() != target })
		more, asBuilt := e.hunksOf(edits)
		if len(more) == 0 {
			before, after := e.changedWords()
			return []hunk{{removed: []string{before}, added: []string{after}}}
		}
		if asBuilt {
			more[0].caption = "in " + e.describe(target) + ", as it is built:"
		} else if len(e.Repair.Targets()) > 1 {
			more[0].caption = "in " + e.describe(target) + ":"
		}
		hunks = append(hunks, more...)
	}
	return hunks
}

// hunksOf shows the edits of one resource on the lines that people wrote, or else on the lines that were built.
func (e *entry) hunksOf(edits []manifest.Edit) (hunks []hunk, asBuilt bool) {
	changes := e.changes(edits)
	if e.Build != nil && changes != nil {
		if hunks, ok := e.hunksOfWords(edits); ok {
			return hunks, false
		}
		inSources := e.changes(e.inSources(edits))
		if asBuilt = inSources == nil; !asBuilt {
			changes = inSources
		}
	}
	for _, c := range changes {
		hunks = append(hunks, hunkOf(c.TextChange))
	}
	return hunks, asBuilt
}

// inSources moves edits to the files of the build. It returns nil unless it can move them all.
func (e *entry) inSources(edits []manifest.Edit) []manifest.Edit {
	moved := make([]manifest.Edit, len(edits))
	for i, edit := range edits {
		var ok bool
		if moved[i], ok = e.Build.InSource(edit); !ok {
			return nil
		}
	}
	return moved
}

// change is a change to the text that a resource was read from.
type change struct {
	manifest.TextChange
	resource *manifest.Resource
}

// changes returns what edits do to the text, or nil if some of its lines may not be shown.
func (e *entry) changes(edits []manifest.Edit) []change {
	if slices.ContainsFunc(edits, func(edit manifest.Edit) bool { return edit.At().Position().Source == "" }) {
		return nil
	}
	edited, _ := manifest.ApplyAll(edits) // Edits that cannot be made change nothing.
	var changes []change
	for _, r := range edited {
		for _, c := range r.Changes() {
			if lines := c.OldLines + c.NewLines; lines == "" || e.Secrets.In(lines) {
				return nil
			}
			changes = append(changes, change{c, r})
		}
	}
	return changes
}

// hunksOfWords shows edits that only replace words which stand in the sources as they were built.
// That also serves for sources that are not YAML, such as a template or a generator's script.
func (e *entry) hunksOfWords(edits []manifest.Edit) ([]hunk, bool) {
	type replacement struct {
		manifest.Position
		words string
	}
	var lines [][]replacement
	for _, edit := range edits {
		r := replacement{e.position(edit.At()), edit.After()}
		source, end := []rune(r.Source), r.Column-1+r.Width
		isMarked := r.Line > 0 && r.Width > 0 && end <= len(source)
		staysInLine := r.words != "" && !strings.Contains(r.words, "\n")
		onlyQuotes := r.words == edit.Before()
		if !isMarked || !staysInLine || onlyQuotes || string(source[r.Column-1:end]) != edit.Before() {
			return nil, false
		}
		i := slices.IndexFunc(lines, func(line []replacement) bool { return line[0].File == r.File && line[0].Line == r.Line })
		if i < 0 {
			i, lines = len(lines), append(lines, nil)
		}
		lines[i] = append(lines[i], r)
	}
	hunks := make([]hunk, len(lines))
	for i, line := range lines {
		slices.SortFunc(line, func(a, b replacement) int { return b.Column - a.Column })
		text := []rune(line[0].Source)
		for _, r := range line {
			text = slices.Replace(text, r.Column-1, min(r.Column-1+r.Width, len(text)), []rune(r.words)...)
		}
		hunks[i] = hunk{removed: []string{line[0].Source}, added: []string{string(text)}}
	}
	return hunks, true
}

func hunkOf(c manifest.TextChange) hunk {
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	}
	before, after := split(c.OldLines), split(c.NewLines)
	head, tail := sharedEnds(before, after)
	h := hunk{removed: before[head : len(before)-tail], added: after[head : len(after)-tail]}
	if len(h.removed) == 0 && head > 0 {
		h.context = before[head-1 : head]
	}
	return h
}

// sharedEnds counts the items that two lists share at their start and, of the rest, at their end.
func sharedEnds[T comparable](a, b []T) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

func (p printer) hunk(h hunk) {
	p.prose(strings.Repeat(" ", gutterWidth-len("- ")), faint, "", h.caption)
	margin := commonIndent(slices.Concat(h.context, h.removed, h.added))
	p.hunkSide(" ", faint, h.context, nil, margin)
	p.hunkSide("-", red, h.removed, h.added, margin)
	p.hunkSide("+", green, h.added, h.removed, margin)
}

// hunkSide shows one side's lines. Where each has a counterpart, the words that differ are bold and stay in view.
func (p printer) hunkSide(sign string, color ink, lines, counterparts []string, margin int) {
	lead := strings.Repeat(" ", gutterWidth-len("- "))
	for i, line := range lines {
		if i == maxDiffLines {
			p.line(lead, p.paint(faint, fmt.Sprintf("%s and %s", ellipsis, Count(len(lines)-i, "more line"))))
			return
		}
		start, end := margin, margin
		if i < len(counterparts) && (i == 0 || len(lines) == len(counterparts)) {
			start, end = differingWords([]rune(line), []rune(counterparts[i]))
		}
		if before, changed, after := p.cut(line, margin, start, end); line != "" {
			p.line(lead, p.paint(color, sign+" "+before), p.paint(bold+";"+color, changed), p.paint(color, after))
		}
	}
}

// differingWords returns the span of whole words in which a line differs from another.
func differingWords(line, other []rune) (start, end int) {
	inWord := func(i int) bool { return unicode.IsLetter(line[i]) || unicode.IsDigit(line[i]) }
	start, tail := sharedEnds(line, other)
	end = len(line) - tail
	for start > 0 && inWord(start-1) {
		start--
	}
	for end < len(line) && inWord(end) {
		end++
	}
	return start, end
}
