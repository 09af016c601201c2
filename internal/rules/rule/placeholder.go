package rule

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// marker matches what sed scripts and release tools replace, as in __TAG__, and references such as ko://path.
var marker = memo.Regexp(`\b__\w+__\b|%%?\w+%|@\w+@|\(\(.+\)\)|\[\[.+\]\]|^(ko|op|ref\+\w+)://|^(>>)?vault:\S+#`)

// HasMarker reports whether a text awaits a tool whose placeholders [workload.IsPlaceholder] does not know.
func HasMarker(text string) bool {
	return (strings.ContainsAny(text, "%@([:") || strings.Contains(text, "__")) && marker().MatchString(text)
}

// allowForPlaceholders drops the errors in a field that is yet to be filled in. Where a whole
// list or map of the pod is, any other finding may be wrong, and is at most a warning.
func allowForPlaceholders(world *World, resource *manifest.Resource, findings []finding.Finding) []finding.Finding {
	for _, pod := range world.Inventory.Pods(resource) {
		for i := range findings {
			f := &findings[i]
			if f.Severity != finding.Error || f.YieldsAt != nil || f.Step == finding.Admit {
				continue
			}
			if open := openCollection(pod, f.Container); open != "" {
				doubt(f)
				f.Advice = strings.TrimSpace(f.Advice + " What is later filled in for " + open + " may settle it.")
			}
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		// A finding of the walk may point at a whole script, of which a marker is only one word.
		isAboutValue := f.Turn == 0 && f.At.End == 0 && !strings.Contains(f.At.Text(), "\n")
		return f.Severity == finding.Error && f.YieldsAt == nil && isAboutValue && HasMarker(f.At.Text())
	})
}

// openCollection returns the key of a list or map, in a pod's spec or one of its containers, that is a placeholder.
func openCollection(pod *workload.Pod, container string) string {
	spec := apiserver.KindNamed("Pod").Shape().Field("spec").Shape
	key := openKey(pod.Spec, spec)
	for _, c := range pod.Containers {
		if key == "" && c.Name == container {
			key = openKey(c.Field, spec.Field("containers").Shape.Elem)
		}
	}
	return key
}

func openKey(object manifest.Value, shape *apiserver.Shape) string {
	for key, text := range object.Texts() {
		first, _, _ := strings.Cut(text, " ")
		if f := shape.Field(key); f != nil && f.Shape.IsCollection() && (workload.IsPlaceholder(first) || HasMarker(first)) {
			return key
		}
	}
	return ""
}
