package object

import (
	"encoding/base64"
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
	return p.Resource.IsLocalConfig() || workload.IsEncrypted(p.Resource) || workload.IsPatch(root) || workload.MayBeAppliedInPart(p.Resource) ||
		slices.ContainsFunc(p.Inventory.Pods(p.Resource), func(pod *workload.Pod) bool { return pod.Omits(workload.Base) })
}

// mayHaveBase reports whether a resource may be a patch, and has no pod that would tell.
func mayHaveBase(p *rule.Pass) bool {
	return p.Inventory.MayBePatch(p.Resource) && len(p.Inventory.Pods(p.Resource)) == 0
}

// isWildcard recognises a name such as * or _, which people give to a patch whose target is named elsewhere.
func isWildcard(v manifest.Value) bool {
	return v.Path() == "metadata.name" && strings.Trim(v.Text(), "*._") == ""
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
	case r.Reason == apiserver.Mistyped && r.At.IsString() && kind.ShapeAt(r.At).IsCollection():
		// A script where a list belongs is a fault, whatever variables it has.
		first, _, _ := strings.Cut(r.At.Text(), " ")
		return isPlaceholder(first)
	default:
		return slices.ContainsFunc(fieldsOf(r), holdsPlaceholder) || encodesPlaceholder(r.At) || r.At.Key() == "image" && isImageSetLater(r.At)
	}
}

func holdsPlaceholder(v manifest.Value) bool {
	// Without quotes, {{ x }} reads as a map whose key is a map.
	for key := range v.Texts() {
		return key == ""
	}
	return isPlaceholder(v.Text())
}

// encodesPlaceholder recognises a Secret's value that argocd-vault-plugin or a webhook decodes, fills in and encodes again.
func encodesPlaceholder(v manifest.Value) bool {
	decoded, err := base64.StdEncoding.DecodeString(v.Text())
	return err == nil && v.Resource().IsSecret() && v.Parent().Key() == "data" && isPlaceholder(string(decoded))
}

func isPlaceholder(text string) bool {
	isJSON := strings.HasPrefix(text, `{"`) && !strings.ContainsAny(text, "$<")
	return workload.IsPlaceholder(text) && !isJSON || rule.HasMarker(text)
}

// capitals finds the stand-ins that kustomize or a script replaces in an image's name, as in IMAGE or gcr.io/PROJECT_ID/app.
var capitals = memo.Regexp(`^[A-Z]+$|[A-Z]_[A-Z]`)

// isImageSetLater also knows that OpenShift fills in a blank image from an image stream.
func isImageSetLater(image manifest.Value) bool {
	isTriggered := image.Resource().Annotation("image.openshift.io/triggers") != ""
	return isTriggered && strings.TrimSpace(image.Text()) == "" || capitals().MatchString(image.Text())
}

var (
	// standIn matches a value such as APP_NAME or PLACEHOLDER. A short word such as HTTP is more likely a slip.
	standIn = memo.Regexp(`^([A-Z][A-Z0-9]*(_[A-Z0-9]+)+|[A-Z]{8,})$`)
	// standInImage matches a name with such a part, as in gcr.io/PROJECT/app, which may also be an owner's true name.
	standInImage = memo.Regexp(`(^|/)[A-Z]{3,}([/:]|$)`)
)

// mayBeStandIn reports whether a value may be a word in capitals that a script replaces.
func mayBeStandIn(r apiserver.Refusal) bool {
	if r.Reason == apiserver.Unrunnable {
		return standInImage().MatchString(r.At.Text())
	}
	return (r.Reason == apiserver.Invalid || r.Reason == apiserver.Mistyped) && standIn().MatchString(r.At.Text())
}
