package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

const (
	// A longer line, as in minified JSON, is cut to the neighbourhood of what matters.
	maxExcerpt = 120
	ellipsis   = "..."
	// minExcerpt holds even in a window too narrow for it.
	minExcerpt  = 40
	gutterWidth = len(indent + "12345 | ")
)

// excerpts shows the cause, and then each place on the way to the symptom.
func (p printer) excerpts(e *entry, color ink) {
	steps := append([]finding.Related{{At: e.At}}, e.Related...)
	positions := make([]manifest.Position, len(steps))
	lines := make([]string, len(steps))
	for i, step := range steps {
		positions[i] = e.position(step.At)
		lines[i] = positions[i].Source
	}
	margin := commonIndent(lines)
	file, mark := positions[0].File, "^"
	for i, step := range steps {
		at := positions[i]
		if at.File != file {
			file = at.File
			p.line(p.gutter(0, "-"), "> ", Plain(address(at)))
		}
		if at.Source == "" { // it holds part of a Secret, or is very long
			p.line(p.gutter(at.Line, "|"), " ", p.paint(faint, "("+Plain(e.field(step.At))+")"), " ", p.paint(color, Plain(step.Note)))
		} else {
			p.excerpt(at, margin, mark, color, Plain(step.Note))
		}
		mark, color = "-", blue
	}
}

// excerpt shows a line with its span marked, and a note beside the marks or, where it does not fit, below them.
func (p printer) excerpt(at manifest.Position, margin int, mark string, color ink, note string) {
	before, marked, after := p.cut(at.Source, margin, at.Column-1, at.Column-1+at.Width)
	p.line(p.gutter(at.Line, "|"), " ", before, marked, after)
	lead, marks := strings.Repeat(" ", cells(before)), strings.Repeat(mark, max(cells(marked), 1))
	if beside := strings.TrimSpace(marks + " " + note); note == "" || p.fits(strings.Repeat(" ", gutterWidth)+lead+beside) {
		p.line(p.gutter(0, "|"), " ", lead, p.paint(color, beside))
		return
	}
	p.line(p.gutter(0, "|"), " ", lead, p.paint(color, marks))
	p.line(p.gutter(0, "|"), " ", p.paint(color, note))
}

func (p printer) gutter(line int, rule string) string {
	number := ""
	if line > 0 {
		number = strconv.Itoa(line)
	}
	return p.paint(faint, fmt.Sprintf("%s%5s %s", indent, number, rule))
}

// cut splits a line around the characters from start to end, less a margin, in a form fit to print.
func (p printer) cut(text string, margin, start, end int) (before, marked, after string) {
	line := []rune(strings.TrimRight(text, "\r"))
	start = min(max(start, 0), len(line))
	end = min(max(end, start), len(line))
	from, to := min(margin, start), len(line)
	limit := maxExcerpt
	if p.Width > 0 {
		limit = max(p.Width-gutterWidth, minExcerpt)
	}
	var opening, closing string
	if to-from > limit {
		// The span starts a third of the way in, or later where the line ends soon after it.
		if first := min(start-limit/3, to-limit+len(ellipsis)); first > from+len(ellipsis) {
			from, opening = first, ellipsis
		}
		if limit -= len(opening); to-from > limit {
			to, closing = from+limit-len(ellipsis), ellipsis
		}
	}
	end = min(end, to)
	return opening + printable(line[from:start]), printable(line[start:end]), printable(line[end:to]) + closing
}

func printable(text []rune) string {
	return strings.ReplaceAll(spellUnseen(strings.ReplaceAll(string(text), "\t", " "), ""), "##[", Plain("##["))
}

func commonIndent(lines []string) int {
	common := math.MaxInt
	for _, line := range lines {
		if text := strings.TrimLeft(line, " "); text != "" {
			common = min(common, len(line)-len(text))
		}
	}
	return common
}
