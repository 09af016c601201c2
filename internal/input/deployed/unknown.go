package deployed

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Sift returns the findings that do not rest on what was unknown when the app was rendered, with what the deployment adds to them.
func (a *App) Sift(findings []finding.Finding) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		owner := f.Owner.Original()
		if a.replaced[owner] || restsOnUnknown(&f) {
			continue
		}
		if r := a.renderings[owner]; r != nil && r.stands != nil {
			if !r.stands(f.At) {
				continue
			}
			f.Severity = min(f.Severity, finding.Warning)
			f.Advice = strings.TrimSpace(f.Advice + " The release also has values that podmend cannot know, which may make up for it.")
		}
		a.showImage(&f)
		kept = append(kept, f)
	}
	return kept
}

func restsOnUnknown(f *finding.Finding) bool {
	return holdsUnknown(f.Problem) || isUnknown(f.At) ||
		slices.ContainsFunc(f.Related, func(r finding.Related) bool { return isUnknown(r.At) }) ||
		f.Step >= finding.Schedule && hasUnknownSetting(f.Owner.Root(), f.Container, false)
}

// holdsUnknown reports whether a text has a stand-in, or what only the cluster can decrypt.
func holdsUnknown(text string) bool {
	return workload.HoldsUnknown(text) || strings.Contains(text, workload.CiphertextStart)
}

// isUnknown reports whether a span holds an unknown value. A field that is absent, a map or a list does if its neighbours or children do.
func isUnknown(at manifest.Span) bool {
	if at.IsScalar() {
		return holdsUnknown(source.Words(at)) || workload.IsCiphertext(at.Text())
	}
	v := at.Value
	if !v.Exists() {
		v = v.Parent()
	}
	for key, text := range v.Texts() {
		if key != "image" && holdsUnknown(text) {
			return true
		}
	}
	return slices.ContainsFunc(v.Items(), func(item manifest.Value) bool { return holdsUnknown(item.Text()) })
}

// settings are the fields that the walk reads as numbers, switches or places. It takes a stand-in there
// for an absent field, and may then fail at any other place. In commands and variables it knows stand-ins.
var settings = []string{"securityContext", "volumeMounts", "workingDir", "defaultMode", "items", "hostPath"}

// hasUnknownSetting looks at the pod, its init containers, and the container of that name.
func hasUnknownSetting(v manifest.Value, container string, inSetting bool) bool {
	for key, child := range v.Entries() {
		isOther := func(item manifest.Value) bool {
			return key == "containers" && container != "" && item.TextOf("name") != container
		}
		children := slices.DeleteFunc(child.Items(), isOther)
		if !child.IsList() {
			children = []manifest.Value{child}
		}
		for _, child := range children {
			if hasUnknownSetting(child, container, inSetting || slices.Contains(settings, key)) {
				return true
			}
		}
	}
	return inSetting && holdsUnknown(v.Text())
}
