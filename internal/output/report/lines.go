package report

import (
	"bufio"
	"fmt"
	"io"
)

// WriteLines writes one line for each finding, for the stderr of a host.
func (r *Report) WriteLines(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, e := range r.condensed() {
		fmt.Fprintln(out, Plain("podmend: "+e.line()))
	}
	if len(r.unknownImages) > 0 {
		fmt.Fprintln(out, Plain("podmend: info: "+r.unknownImagesNote()))
	}
	return out.Flush()
}

func (e *entry) line() string {
	place := e.field(e.At)
	if resource := e.At.Resource(); resource.Original() != e.Owner.Original() {
		place = e.describe(resource) + " " + place
	}
	file, _ := originOf(e.At.Resource())
	if e.Build != nil || e.Place != nil {
		file = e.position(e.At).File
	}
	if place != "" {
		place = ", at " + place
	}
	if file != "" {
		place += " in " + file
	}
	return fmt.Sprintf("%s[%s]: %s%s: %s", e.label(), e.Rule, e.describe(e.Owner), place, e.Message())
}

// label is the word that opens a finding.
func (e *entry) label() string {
	if e.Applied {
		return "repaired"
	}
	return e.Severity.String()
}
