package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
)

var (
	sarifLevels = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "note"}

	// In a message, "[text](target)" is a link.
	sarifLinks = strings.NewReplacer("](", `\](`)
	// In every message string, "{0}" is a placeholder, and so braces are doubled (SARIF 2.1.0, 3.11.5).
	sarifBraces = strings.NewReplacer("{", "{{", "}", "}}")
)

// WriteSARIF writes the report as SARIF 2.1.0, naming podmend's version.
func (r *Report) WriteSARIF(w io.Writer, version string) error {
	run := sarifRun{
		Tool:        sarifTool{sarifDriver{"podmend", version, "https://github.com/podmend/podmend", sarifRules()}},
		Invocations: []sarifInvocation{{ExecutionSuccessful: true, Notifications: r.sarifNotifications()}},
		ColumnKind:  "unicodeCodePoints",
		Results:     []sarifResult{},
		Properties:  r.tally(),
	}
	for _, e := range r.condensed() {
		run.Results = append(run.Results, e.sarifResult())
	}
	return writeIndented(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func sarifRules() []sarifRule {
	described := []sarifRule{}
	for _, rule := range rules.All() {
		help := sarifBraces.Replace(rule.Doc.Markdown())
		described = append(described, sarifRule{
			ID:               rule.Name,
			ShortDescription: sarifMessage{Text: sarifBraces.Replace(rule.Doc.Finds)},
			FullDescription:  sarifMessage{Text: sarifBraces.Replace(strings.TrimSpace(rule.Doc.Why))},
			Help:             sarifMessage{Text: help, Markdown: help},
		})
	}
	return described
}

func (r *Report) sarifNotifications() []sarifNotification {
	notes := []sarifNotification{}
	if len(r.unknownImages) > 0 {
		notes = append(notes, sarifNotification{"note", newSARIFMessage(r.unknownImagesNote())})
	}
	for _, s := range r.skipped {
		notes = append(notes, sarifNotification{"note", newSARIFMessage("Skipped " + s.File + ": " + s.Reason + ".")})
	}
	return notes
}

func newSARIFMessage(text string) sarifMessage {
	return sarifMessage{Text: sarifBraces.Replace(sarifLinks.Replace(Plain(text)))}
}

func (e *entry) sarifResult() sarifResult {
	result := sarifResult{
		RuleID:    e.Rule,
		Level:     sarifLevels[e.Level()],
		Message:   newSARIFMessage(e.fullMessage()),
		Locations: []sarifLocation{e.sarifLocation(e.At)},
		Fixes:     e.sarifFixes(),
	}
	for i, related := range e.Related {
		location := e.sarifLocation(related.At)
		location.ID, location.Message = i+1, newSARIFMessage(related.Note)
		result.RelatedLocations = append(result.RelatedLocations, location)
	}
	return result
}

func (e *entry) sarifLocation(at manifest.Span) sarifLocation {
	p := e.filePosition(at)
	location := sarifLocation{
		Physical: sarifPhysicalLocation{Artifact: newSARIFArtifact(p.File)},
		Logical:  []sarifLogicalLocation{{strings.TrimSpace(e.describe(at.Resource()) + " " + e.field(at))}},
	}
	if p.Line > 0 {
		location.Physical.Region = sarifRegion{p.Line, p.Column, p.Line, p.Column + max(p.Width, 1)}
	}
	return location
}

func newSARIFArtifact(path string) sarifArtifact {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return sarifArtifact{uri.String()}
}

// sarifFixes gives a repair as replacements of text, which only a file that was read as it is can take.
func (e *entry) sarifFixes() []sarifFix {
	if e.Repair == nil || e.Build != nil {
		return nil
	}
	fix := sarifFix{Description: newSARIFMessage(e.Repair.Summary + " (" + e.Repair.Safety() + ")")}
	for _, c := range e.changes(e.Repair.Edits) {
		file := e.filePosition(manifest.Span{Value: c.resource.Original().Root()})
		if file.Line == 0 {
			return nil
		}
		// A file may appear only once in a fix.
		artifact := newSARIFArtifact(file.File)
		i := slices.IndexFunc(fix.Changes, func(other sarifArtifactChange) bool { return other.Artifact == artifact })
		if i < 0 {
			i, fix.Changes = len(fix.Changes), append(fix.Changes, sarifArtifactChange{Artifact: artifact})
		}
		replacement := sarifReplacement{sarifRegion{c.Line, c.Column, c.EndLine, c.EndColumn}, sarifMessage{Text: c.Text}}
		fix.Changes[i].Replacements = append(fix.Changes[i].Replacements, replacement)
	}
	if fix.Changes == nil {
		return nil
	}
	return []sarifFix{fix}
}
