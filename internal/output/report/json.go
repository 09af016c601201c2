package report

import (
	"encoding/json"
	"io"

	"github.com/podmend/podmend/internal/manifest"
)

// The JSON format is public: docs/output.md describes it, and keys may only be added.
type jsonReport struct {
	Version       int           `json:"version"`
	Findings      []jsonFinding `json:"findings"`
	UnknownImages []string      `json:"unknownImages"`
	Skipped       []skippedFile `json:"skipped"`
	Summary       tally         `json:"summary"`
}

type jsonFinding struct {
	Rule             string       `json:"rule"`
	Severity         string       `json:"severity"`
	OriginalSeverity string       `json:"originalSeverity"`
	Message          string       `json:"message"`
	Resource         jsonResource `json:"resource"`
	Container        string       `json:"container,omitempty"`
	App              string       `json:"app,omitempty"`
	DeployedBy       string       `json:"deployedBy,omitempty"`
	jsonPlace
	Related []jsonRelated `json:"related,omitempty"`
	Repair  jsonRepair    `json:"repair"`
}

type jsonResource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

type jsonPlace struct {
	Field  string `json:"field"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

type jsonRelated struct {
	Note string `json:"note"`
	jsonPlace
}

type jsonRepair struct {
	Status        string `json:"status"`
	Safety        string `json:"safety,omitempty"`
	Summary       string `json:"summary,omitempty"`
	CurrentValue  string `json:"currentValue,omitempty"`
	ProposedValue string `json:"proposedValue,omitempty"`
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	out := jsonReport{
		Version:       1,
		Findings:      make([]jsonFinding, len(r.entries)),
		UnknownImages: append([]string{}, r.unknownImages...),
		Skipped:       append([]skippedFile{}, r.skipped...),
		Summary:       r.tally(),
	}
	for i := range r.entries {
		out.Findings[i] = r.entries[i].jsonFinding()
	}
	return writeIndented(w, out)
}

func (e *entry) jsonFinding() jsonFinding {
	resource := e.At.Resource()
	f := jsonFinding{
		Rule:             e.Rule,
		Severity:         e.Level().String(),
		OriginalSeverity: e.Severity.String(),
		Message:          e.Message(),
		Resource:         jsonResource{resource.APIVersion, resource.Kind, e.Secrets.Hide(resource.Namespace), e.Secrets.Hide(resource.Name)},
		Container:        e.Container,
		jsonPlace:        e.jsonPlace(e.At),
		Repair:           jsonRepair{Status: e.Status()},
	}
	if f.DeployedBy = e.By; e.Build != nil {
		f.App = e.Build.Name()
	}
	for _, related := range e.Related {
		f.Related = append(f.Related, jsonRelated{related.Note, e.jsonPlace(related.At)})
	}
	if e.Repair != nil {
		f.Repair.Safety, f.Repair.Summary = e.Repair.Safety(), e.Repair.Summary
		f.Repair.CurrentValue, f.Repair.ProposedValue = e.changedWords()
	}
	return f
}

func (e *entry) jsonPlace(at manifest.Span) jsonPlace {
	p := e.filePosition(at)
	if p.Line == 0 {
		p.Column = 0
	}
	return jsonPlace{e.field(at), p.File, p.Line, p.Column}
}

func writeIndented[T jsonReport | sarifLog](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
