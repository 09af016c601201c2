package object

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/rule"
)

// This file tells what will not reach the API server as it is written.

// isExempt reports whether a resource is for tools alone, encrypted, or a patch.
func isExempt(p *rule.Pass) bool {
	root := p.Resource.Root()
	return p.Resource.IsLocalConfig() || root.Has("sops") || workload.IsPatch(root) || workload.MayBeAppliedInPart(p.Resource) ||
		slices.ContainsFunc(p.Inventory.Pods(p.Resource), func(pod *workload.Pod) bool { return pod.Omits(workload.Base) })
}

// mayHaveBase reports whether a resource may be a patch, and has no pod that would tell.
func mayHaveBase(p *rule.Pass) bool {
	return p.Inventory.MayBePatch(p.Resource) && len(p.Inventory.Pods(p.Resource)) == 0
}

func restsOnAbsence(r apiserver.Refusal) bool {
	return slices.ContainsFunc(fieldsOf(r), func(v manifest.Value) bool { return !v.Exists() })
}

// isUnsettled reports whether a field that takes part in a refusal is yet to be filled in.
func isUnsettled(r apiserver.Refusal, kind *apiserver.Kind) bool {
	switch {
	case isPlaceholder(r.At.Key()) || slices.ContainsFunc(r.Choices, isPlaceholder):
		return true
	case r.Reason == apiserver.Unknown || r.Reason == apiserver.InvalidKey:
		return false
	case r.Reason == apiserver.Mistyped && r.At.IsString() && isCollection(kind.ShapeAt(r.At)):
		// A script where a list belongs is a fault, whatever variables it has.
		first, _, _ := strings.Cut(r.At.Text(), " ")
		return isPlaceholder(first)
	default:
		return slices.ContainsFunc(fieldsOf(r), holdsPlaceholder) || r.At.Key() == "image" && isImageSetLater(r.At)
	}
}

func isCollection(s *apiserver.Shape) bool {
	return s.Form == apiserver.Object || s.Form == apiserver.Map || s.Form == apiserver.List
}

func holdsPlaceholder(v manifest.Value) bool {
	// Without quotes, {{ x }} reads as a map whose key is a map.
	for key := range v.Texts() {
		return key == ""
	}
	return isPlaceholder(v.Text())
}

// marked finds the markers of sed scripts and release tools, as in __TAG__, and references such as ko://path.
var marked = memo.Regexp(`\b__\w+__\b|%%?\w+%|@\w+@|\(\(.+\)\)|\[\[.+\]\]|^(ko|ref\+\w+)://`)

func isPlaceholder(text string) bool {
	isJSON := strings.HasPrefix(text, `{"`) && !strings.ContainsAny(text, "$<")
	return workload.IsPlaceholder(text) && !isJSON || marked().MatchString(text)
}

// capitals finds the stand-ins that kustomize or a script replaces in an image's name, as in IMAGE or gcr.io/PROJECT_ID/app.
var capitals = memo.Regexp(`^[A-Z]+$|[A-Z]_[A-Z]`)

// isImageSetLater also knows that OpenShift fills in a blank image from an image stream.
func isImageSetLater(image manifest.Value) bool {
	isTriggered := image.Resource().Annotation("image.openshift.io/triggers") != ""
	return isTriggered && strings.TrimSpace(image.Text()) == "" || capitals().MatchString(image.Text())
}
