package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/podmend/podmend/internal/rules/finding"
)

const indent = "  "

var severityInks = map[finding.Severity]ink{finding.Error: red, finding.Warning: yellow, finding.Info: cyan}

// WriteText writes the findings for people, and closes with a summary and the
// notes. Those are never wrapped, since they may hold a command.
func (r *Report) WriteText(w io.Writer, style Style, notes ...string) error {
	p := printer{bufio.NewWriter(w), style}
	p.findings(r)
	t := r.tally()
	p.line(p.paint(bold, fmt.Sprintf("Checked %s: %s.", Count(t.Resources, "resource"), t.verdict())))
	if t.UnknownImages > 0 {
		p.prose("", "", "", r.unknownImagesNote())
	}
	for _, note := range notes {
		p.line(Plain(note))
	}
	return p.Flush()
}

// WriteFindings is WriteText without the summary.
func (r *Report) WriteFindings(w io.Writer, style Style) error {
	p := printer{bufio.NewWriter(w), style}
	p.findings(r)
	return p.Flush()
}

func (t tally) verdict() string {
	var counts []string
	if t.Repaired > 0 {
		counts = append(counts, fmt.Sprintf("%d repaired", t.Repaired))
	}
	counts = append(counts, Count(t.Errors, "error"), Count(t.Warnings, "warning"))
	if t.Infos > 0 {
		counts = append(counts, fmt.Sprintf("%d info", t.Infos))
	}
	return strings.Join(append(counts, Count(t.UnknownImages, "unknown image")), ", ")
}

func (p printer) findings(r *Report) {
	entries := r.condensed()
	for i := range entries {
		if e := &entries[i]; e.Applied {
			p.heading(e, green)
			p.prose(indent, "", "", e.Problem)
			p.prose(indent, green, "Repaired:", e.Repair.Summary+".")
			p.prose(indent, "", "", e.Advice)
		} else {
			p.finding(e)
		}
		p.line()
	}
}

func (p printer) heading(e *entry, color ink) {
	subject := e.subject()
	if file, _ := originOf(e.At.Resource()); e.Build == nil && file != "" && file != e.At.Position().File {
		subject += ", from " + file
	} else if e.Build != nil {
		subject += ", built from " + e.Build.Name()
	}
	if e.By != "" {
		subject += ", deployed by " + e.By
	}
	place, label := Plain(address(e.position(e.At)))+":", e.label()+"["+e.Rule+"]:"
	opening := p.paint(bold, place) + " " + p.paint(bold+";"+color, label)
	if p.fits(place + " " + label + " " + subject) {
		p.line(opening, " ", Plain(subject))
	} else {
		p.line(opening)
		p.prose(indent, "", "", subject)
	}
}

func (p printer) finding(e *entry) {
	color := severityInks[e.Severity]
	p.heading(e, color)
	p.prose(indent, "", "", e.Problem)
	p.excerpts(e, color)
	p.prose(indent, "", "", e.Symptom)
	if e.Repair != nil {
		p.prose(indent, green, "Repair ("+e.Repair.Safety()+"):", e.Repair.Summary+".")
		// What is harmless stays short, so that it does not bury the rest.
		if e.Severity != finding.Info {
			for _, h := range e.hunks() {
				p.hunk(h)
			}
		}
	}
	p.prose(indent, "", "", e.Advice)
}
