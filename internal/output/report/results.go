package report

import (
	"maps"
	"slices"
	"strconv"

	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Result is a KRM result. It stands in for kyaml's framework.Result, whose
// package would add a tenth to the time of a usual run just by being linked.
type Result struct {
	Message  string
	Severity finding.Severity
	// Resource is nil for a result about the whole run.
	Resource *ResourceRef
	// Field is the path of a field in the resource, if it is about one.
	Field, CurrentValue, ProposedValue string
	// File is where the host read the resource, if it says so, and Index its place there.
	File  string
	Index int
	Tags  map[string]string
}

// ResourceRef names a resource.
type ResourceRef struct {
	APIVersion, Kind, Name, Namespace string
}

// Results returns a result for each finding, in order. If any image is
// unknown, a last one of severity info counts them; it belongs to no rule.
func (r *Report) Results() []Result {
	results := parallel.Map(r.entries, func(e entry) Result { return e.result() })
	if n := len(r.unknownImages); n > 0 {
		results = append(results, Result{
			Message:  Plain(r.unknownImagesNote()),
			Severity: finding.Info,
			Tags:     map[string]string{"unknownImages": strconv.Itoa(n)},
		})
	}
	return results
}

func (e *entry) result() Result {
	resource := e.At.Resource()
	result := Result{
		Message:  Plain(e.Message()),
		Severity: e.Level(),
		Resource: &ResourceRef{Plain(resource.APIVersion), Plain(resource.Kind), Plain(e.Secrets.Hide(resource.Name)), Plain(e.Secrets.Hide(resource.Namespace))},
		Field:    Plain(e.field(e.At)),
		Tags:     map[string]string{"rule": e.Rule, "repair": e.Status(), "originalSeverity": e.Severity.String()},
	}
	if e.Repair != nil {
		result.Tags["safety"] = e.Repair.Safety()
	}
	result.File, result.Index = originOf(resource)
	if result.Field != "" {
		result.CurrentValue, result.ProposedValue = e.changedWords()
	}
	return result
}

// ResultsYAML returns Results in the form that a stream writes.
func (r *Report) ResultsYAML() manifest.Literal {
	return manifest.List(parallel.Map(r.Results(), Result.yaml)...)
}

func (r Result) yaml() manifest.Literal {
	all := fields{}.text("message", r.Message).text("severity", r.Severity.String())
	if ref := r.Resource; ref != nil {
		all = all.nest("resourceRef", fields{}.text("apiVersion", ref.APIVersion).text("kind", ref.Kind).text("name", ref.Name).text("namespace", ref.Namespace))
	}
	if r.Field != "" {
		all = all.nest("field", fields{}.text("path", r.Field).text("currentValue", r.CurrentValue).text("proposedValue", r.ProposedValue))
	}
	if r.File != "" {
		place := fields{}.text("path", r.File)
		if r.Index > 0 {
			place = append(place, manifest.Pair{Key: "index", Value: manifest.Int(int64(r.Index))})
		}
		all = all.nest("file", place)
	}
	var tags fields
	for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
		tags = tags.text(key, r.Tags[key])
	}
	return manifest.Map(all.nest("tags", tags)...)
}

// fields are the entries of a map.
type fields []manifest.Pair

func (f fields) nest(key string, inner fields) fields {
	return append(f, manifest.Pair{Key: key, Value: manifest.Map(inner...)})
}

// text adds a string, unless it is empty.
func (f fields) text(key, value string) fields {
	if value == "" {
		return f
	}
	return append(f, manifest.Pair{Key: key, Value: manifest.String(value)})
}
