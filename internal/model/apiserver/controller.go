package apiserver

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) replicationController(root manifest.Value) {
	spec := root.Get("spec")
	r.longRunningPod(spec)
	// The selector defaults to the template's labels.
	if labels := spec.Get("template", "metadata", "labels"); isEmpty(spec.Get("selector")) && isEmpty(labels) && spec.Has("template") {
		r.missing(labels, "without a selector, the pods are found by them", spec.Get("selector"))
	} else {
		r.labelsMatch(spec.Get("selector"), labels)
	}
}

// selectedPods checks what all controllers of apps/v1 share.
func (r *review) selectedPods(root manifest.Value) {
	r.longRunningPod(root.Get("spec"))
	r.selector(root)
}

func (r *review) deployment(root manifest.Value) {
	r.selectedPods(root)
	spec := root.Get("spec")
	rolling := spec.Get("strategy", "rollingUpdate")
	unavailable, surge := rolling.Get("maxUnavailable"), rolling.Get("maxSurge")
	r.atMostAll(unavailable)
	if isNone(unavailable) && isNone(surge) {
		r.invalid(unavailable, "may not be 0 when maxSurge is 0", surge)
	}
	const usualDeadline = 600
	deadline, ready := spec.Get("progressDeadlineSeconds"), spec.Get("minReadySeconds")
	if limit, wait := integerOr(deadline, usualDeadline), integerOr(ready, 0); limit <= wait && deadline.Exists() {
		r.invalid(deadline, fmt.Sprintf("must be greater than minReadySeconds, which is %d", wait), ready)
	} else if limit <= wait {
		r.invalid(ready, fmt.Sprintf("must be less than progressDeadlineSeconds, which defaults to %d", usualDeadline), deadline)
	}
}

func (r *review) daemonSet(root manifest.Value) {
	r.selectedPods(root)
	strategy := root.Get("spec", "updateStrategy")
	if strategy.TextOf("type") == "OnDelete" {
		return
	}
	unavailable, surge := strategy.Get("rollingUpdate", "maxUnavailable"), strategy.Get("rollingUpdate", "maxSurge")
	r.atMostAll(unavailable)
	r.atMostAll(surge)
	switch surges := surge.Exists() && !isNone(surge); {
	case surges && !isNone(unavailable):
		r.invalid(surge, "may only be set when maxUnavailable is 0", unavailable)
	case !surges && isNone(unavailable):
		r.invalid(unavailable, "may not be 0 when maxSurge is 0", surge)
	}
}

func (r *review) statefulSet(root manifest.Value) {
	spec := root.Get("spec")
	r.selectedPods(root)
	r.optional(spec.Get("serviceName"), dnsLabel)
	for _, claim := range spec.Get("volumeClaimTemplates").Items() {
		r.present(claim.Get("metadata"), "", "name")
		r.optional(claim.Get("metadata", "name"), dnsLabel)
	}
	// Release 1.37 brings Recreate, behind a gate.
	if strategy := spec.Get("updateStrategy", "type"); strategy.Text() != "" && (strategy.Text() != "Recreate" || r.before(37)) {
		r.among(strategy, "RollingUpdate", "OnDelete")
	}
}

// longRunningPod checks the template of a controller whose pods are always restarted.
func (r *review) longRunningPod(spec manifest.Value) {
	template := spec.Get("template")
	r.template(spec)
	if policy := template.Get("spec", "restartPolicy"); policy.Text() != "" {
		r.among(policy, "Always")
	}
	if deadline := template.Get("spec", "activeDeadlineSeconds"); deadline.Exists() {
		r.invalid(deadline, "may only be set for a Pod or a Job")
	}
}

// selector checks that a controller selects the pods of its template.
func (r *review) selector(root manifest.Value) {
	selector, labels := root.Get("spec", "selector"), root.Get("spec", "template", "metadata", "labels")
	switch {
	case !root.Has("spec", "template"):
	case !selector.Exists() && strings.Contains(root.TextOf("apiVersion"), "v1beta1"):
		// These APIs took the template's labels for it.
		if isEmpty(labels) {
			r.missing(labels, "without a selector, the pods are found by them")
		}
	case isEmpty(selector.Get("matchLabels")) && isEmpty(selector.Get("matchExpressions")):
		r.missing(selector, "it must select the labels of the template")
	default:
		r.selects(selector, labels)
	}
}

func (r *review) selects(selector, labels manifest.Value) {
	r.labelsMatch(selector.Get("matchLabels"), labels)
	for _, term := range selector.Get("matchExpressions").Items() {
		label := labels.Get(term.TextOf("key"))
		exists := label.Exists() || label.IsNull()
		listed := exists && slices.ContainsFunc(term.Get("values").Items(), func(v manifest.Value) bool { return v.Text() == label.Text() })
		if holds, known := map[string]bool{"In": listed, "NotIn": !listed, "Exists": exists, "DoesNotExist": !exists}[term.TextOf("operator")]; known && !holds {
			r.invalid(term, "must match the labels of the template", label)
		}
	}
}

// labelsMatch refuses the first label that the selector wants and the template lacks.
func (r *review) labelsMatch(wanted, labels manifest.Value) {
	var has map[string]string
	for key, want := range wanted.Entries() {
		if has == nil {
			has = maps.Collect(labels.Texts())
		}
		switch text, exists := has[key]; {
		case !exists:
			r.missing(labels.Get(key), fmt.Sprintf("the selector asks for %s=%s", key, want.Text()), want)
			return
		case text != want.Text():
			r.invalid(labels.Get(key), fmt.Sprintf("must be %q, as in the selector", want.Text()), want)
			return
		}
	}
}

// integerOr returns a whole number, or else the fallback.
func integerOr(v manifest.Value, fallback int64) int64 {
	if n, ok := integer(v); ok {
		return n
	}
	return fallback
}

func percentage(v manifest.Value) (int, bool) {
	digits, found := strings.CutSuffix(v.Text(), "%")
	if !found {
		return 0, false
	}
	n, err := strconv.Atoi(digits)
	return n, err == nil
}

// isNone reports whether a number or share of pods is given, and is zero.
func isNone(v manifest.Value) bool {
	n, isShare := percentage(v)
	return isShare && n == 0 || integerOr(v, -1) == 0
}

func (r *review) atMostAll(v manifest.Value) {
	if n, isShare := percentage(v); isShare && n > 100 {
		r.invalid(v, "must be at most 100%")
	}
}
