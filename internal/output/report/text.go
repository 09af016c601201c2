package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/rules/finding"
)

const indent = "  "

var severityInks = map[finding.Severity]ink{finding.Error: red, finding.Warning: yellow, finding.Info: cyan}

// WriteText writes the findings for people, and closes with a summary, the notes, and
// the unknown images. The notes are never wrapped, since they may hold a command.
func (r *Report) WriteText(w io.Writer, style Style, notes ...string) error {
	p := printer{bufio.NewWriter(w), style}
	p.findings(r)
	t := r.tally()
	p.line(p.paint(bold, t.checked()))
	p.line(t.followed())
	for _, note := range notes {
		p.line(Plain(note))
	}
	if t.UnknownImages > 0 {
		p.prose("", "", "", r.unknownImagesNote())
	}
	return p.Flush()
}

// WriteFindings is WriteText without the summary.
func (r *Report) WriteFindings(w io.Writer, style Style) error {
	p := printer{bufio.NewWriter(w), style}
	p.findings(r)
	return p.Flush()
}

// WriteUnopened writes the findings about what could not be opened, and the count of pods.
func (r *Report) WriteUnopened(w io.Writer, style Style) error {
	p := printer{bufio.NewWriter(w), style}
	p.findings(&Report{entries: slices.DeleteFunc(slices.Clone(r.entries), func(e entry) bool { return e.Place == nil })})
	p.line(r.tally().followed())
	return p.Flush()
}

func (t tally) checked() string {
	return fmt.Sprintf("Checked %s: %s.", Count(t.Resources, "resource"), t.verdict())
}

// followed keeps silence from being taken for health.
func (t tally) followed() string {
	return fmt.Sprintf("Followed %s; %d not analysed.", Count(t.Pods, "pod"), t.NotAnalysed)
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

// fullSubject also tells where the resource comes from.
func (e *entry) fullSubject() string {
	subject := e.subject()
	if file, _ := originOf(e.At.Resource()); e.Build == nil && file != "" && file != e.At.Position().File {
		subject += ", from " + file
	} else if e.Build != nil && e.Place == nil {
		subject += ", built from " + e.Build.Name()
	}
	if e.By != "" {
		subject += ", deployed by " + e.By
	}
	return subject
}

func (p printer) heading(e *entry, color ink) {
	subject := e.fullSubject()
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
	if e.Place == nil {
		p.excerpts(e, color)
	}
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
