// Package report shows findings: as KRM results, as lines for a host's stderr,
// and as text, JSON, SARIF or GitHub annotations.
//
// Every format keeps users' text from acting on whatever displays it, and none
// shows the data of a Secret.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Report gathers the outcomes of one command. The zero value is empty and ready.
type Report struct {
	// Pulled says that the registries were asked already for the images that are unknown.
	Pulled bool

	entries       []entry
	resources     int
	coverage      engine.Coverage
	unknownImages []string
	skipped       []skippedFile
}

// Build leads from resources that were built back to the files that people edit.
type Build interface {
	// Name is the folder that was built.
	Name() string
	// Locate returns the place in the source files that a span comes from.
	Locate(manifest.Span) manifest.Position
	// InSource returns an edit of a built resource as an edit of a source file, if it can.
	InSource(manifest.Edit) (manifest.Edit, bool)
}

// Origin tells how the resources of an outcome came about. It is zero for those that were read as they are.
type Origin struct {
	Build Build
	// By names the Flux or Argo CD object that deploys them.
	By string
	// Secrets are the values that a build copied out of Secrets.
	Secrets redact.Secrets
	// Place is set where there are no resources, since something could not be opened. It is where the finding stands.
	Place *manifest.Position
}

// entry is a finding with what is needed to show it.
type entry struct {
	finding.Finding
	Origin
}

type skippedFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Add appends an outcome.
func (r *Report) Add(outcome *engine.Outcome, origin Origin) {
	r.entries = slices.Grow(r.entries, len(outcome.Findings))
	for _, f := range outcome.Findings {
		// Apps that share a config each report what is wrong with it.
		inConfig := config.IsOwn(f.Owner)
		if !inConfig || !slices.ContainsFunc(r.entries, func(e entry) bool { return e.Owner == f.Owner && e.Problem == f.Problem }) {
			r.entries = append(r.entries, entry{withoutSecrets(f, origin.Secrets), origin})
		}
	}
	r.coverage.Pods += outcome.Pods
	r.coverage.NotAnalysed += outcome.NotAnalysed
	for _, resource := range outcome.Resources {
		if resource.APIVersion != "" && !config.IsOwn(resource) {
			r.resources++
		}
	}
	for _, name := range outcome.UnknownImages {
		name = origin.Secrets.Hide(name)
		if i, listed := slices.BinarySearch(r.unknownImages, name); !listed {
			r.unknownImages = slices.Insert(r.unknownImages, i, name)
		}
	}
}

// IsEmpty reports whether no resource was judged.
func (r *Report) IsEmpty() bool {
	return r.resources == 0
}

// Skip records a file that was not judged.
func (r *Report) Skip(file, reason string) {
	r.skipped = append(r.skipped, skippedFile{file, reason})
}

// Fails reports whether a finding is left at or above a level.
func Fails(findings []finding.Finding, level config.FailOn) bool {
	least := finding.Error
	if level == config.FailOnWarning {
		least = finding.Warning
	}
	return level != config.FailOnNever && slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Level() >= least })
}

// tally is the summary of a report.
type tally struct {
	Resources     int `json:"resources"`
	Errors        int `json:"errors"`
	Warnings      int `json:"warnings"`
	Infos         int `json:"infos"`
	Repaired      int `json:"repaired"`
	UnknownImages int `json:"unknownImages"`
	Pods          int `json:"pods"`
	NotAnalysed   int `json:"notAnalysed"`
}

func (r *Report) tally() tally {
	t := tally{Resources: r.resources, UnknownImages: len(r.unknownImages), Pods: r.coverage.Pods, NotAnalysed: r.coverage.NotAnalysed}
	for i := range r.entries {
		switch e := &r.entries[i]; {
		case e.Applied:
			t.Repaired++
		case e.Severity == finding.Error:
			t.Errors++
		case e.Severity == finding.Warning:
			t.Warnings++
		default:
			t.Infos++
		}
	}
	return t
}

// unknownImagesNote keeps silence from being taken for health.
func (r *Report) unknownImagesNote() string {
	note := fmt.Sprintf("Nothing is known about %s (%s), so faults that depend on an image's contents may be missed.",
		Count(len(r.unknownImages), "image"), FirstFew(r.unknownImages))
	if r.Pulled {
		return note
	}
	return note + " To read images from their registries, run `podmend lock`, or add `--pull`."
}

// FirstFew names the first items of a list, and counts the rest.
func FirstFew(items []string) string {
	const named = 3
	if len(items) <= named {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:named], ", "), len(items)-named)
}

// Count spells a number of things, such as "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// subject names the resource and the container of a finding.
func (e *entry) subject() string {
	subject := e.describe(e.Owner)
	if e.Container != "" {
		subject += ", container " + e.Container
	}
	return subject
}

// Describe names a resource, as in "Deployment shop/web", or else its file.
func Describe(r *manifest.Resource) string {
	name := cmp.Or(r.Name, r.Root().TextOf("metadata", "generateName"))
	if r.Namespace != "" {
		name = r.Namespace + "/" + name
	}
	file, _ := r.File()
	return cmp.Or(strings.TrimSpace(r.Kind+" "+name), file)
}
