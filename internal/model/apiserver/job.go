package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) job(root manifest.Value) {
	spec, name := root.Get("spec"), root.Get("metadata", "name")
	r.jobSpec(spec)
	if spec.TextOf("completionMode") == "Indexed" && strings.Contains(name.Text(), ".") {
		r.invalid(name, "may have no dot, since the pods of an Indexed Job take their host names from it")
	}
	selector, labels := spec.Get("selector"), spec.Get("template", "metadata", "labels")
	if spec.IsTrue("manualSelector") {
		if !selector.Exists() {
			r.missing(selector, "manualSelector is set")
		}
		r.selects(selector, labels)
		return
	}
	r.shortName(name, 63, "the label of its pods")
	for key, value := range selector.Get("matchLabels").Entries() {
		if key = strings.TrimPrefix(key, "batch.kubernetes.io/"); key != "controller-uid" && key != "job-name" {
			r.invalid(selector, "is made by the server unless manualSelector is true", value, spec.Get("manualSelector"))
			break
		}
	}
	if own := labels.Get("job-name"); own.Exists() && name.Exists() && own.Text() != name.Text() {
		r.invalid(own, "must be the name of the Job", name)
	}
}

func (r *review) cronJob(root manifest.Value) {
	spec := root.Get("spec", "jobTemplate", "spec")
	r.jobSpec(spec)
	r.shortName(root.Get("metadata", "name"), 52, "the names of its Jobs")
	if spec.Has("selector") {
		r.invalid(spec.Get("selector"), "is made by the server for each Job")
	}
	if manual := spec.Get("manualSelector"); manual.IsTrue() {
		r.invalid(manual, "may not be set in a CronJob")
	}
	if schedule := root.Get("spec", "schedule"); hasTimeZone(schedule.Text()) && !r.before(29) {
		r.byVersion(func() { r.invalid(schedule, "may not name a time zone, which belongs in timeZone") })
	}
}

func (r *review) shortName(name manifest.Value, most int, use string) {
	if len(name.Text()) > most {
		r.invalid(name, fmt.Sprintf("must be at most %d characters, to fit into %s", most, use))
	}
}

func (r *review) jobSpec(spec manifest.Value) {
	template := spec.Get("template")
	r.template(spec)
	allowed := []string{"OnFailure", "Never"}
	if spec.Has("podFailurePolicy") {
		allowed = []string{"Never"}
	}
	if policy := template.Get("spec", "restartPolicy"); !isEmpty(policy) {
		r.among(policy, allowed...)
	} else if template.Has("spec") {
		r.add(Refusal{Reason: Missing, At: policy, Detail: "it defaults to Always, which a Job may not have", Choices: allowed})
	}
	r.indexes(spec)
	if policy := spec.Get("podReplacementPolicy"); spec.Has("podFailurePolicy") && policy.Text() == "TerminatingOrFailed" {
		r.invalid(policy, "must be Failed when there is a podFailurePolicy")
	}
	for _, rule := range spec.Get("podFailurePolicy", "rules").Items() {
		r.failureRule(rule, spec)
	}
}

func (r *review) indexes(spec manifest.Value) {
	if spec.TextOf("completionMode") != "Indexed" {
		return
	}
	// Without either, both default to 1.
	completions, failures := spec.Get("completions"), spec.Get("maxFailedIndexes")
	if !completions.Exists() && spec.Has("parallelism") {
		r.missing(completions, "it is needed when completionMode is Indexed")
		return
	}
	if failures.Exists() && !spec.Has("backoffLimitPerIndex") {
		r.missing(spec.Get("backoffLimitPerIndex"), "it is needed with maxFailedIndexes")
	}
	counts := []manifest.Value{failures}
	for _, rule := range spec.Get("successPolicy", "rules").Items() {
		if counts = append(counts, rule.Get("succeededCount")); !rule.Has("succeededCount") && !rule.Has("succeededIndexes") {
			r.invalid(rule, "must have succeededCount or succeededIndexes")
		}
	}
	for _, count := range counts {
		if n, ok := integer(count); ok && n > integerOr(completions, 1) {
			r.invalid(count, "may not exceed completions", completions)
		}
	}
}

func (r *review) failureRule(rule, spec manifest.Value) {
	if rule.TextOf("action") == "FailIndex" && !spec.Has("backoffLimitPerIndex") {
		r.missing(spec.Get("backoffLimitPerIndex"), "the action FailIndex needs it")
	}
	exits := rule.Get("onExitCodes")
	if name := exits.Get("containerName"); name.Exists() {
		r.refers(name, containerNames(spec.Get("template", "spec")), "a container of the pod")
	}
	var codes []int64
	for _, code := range exits.Get("values").Items() {
		if codes = append(codes, integerOr(code, 0)); isEmpty(code) && exits.TextOf("operator") == "In" {
			r.invalid(code, "may not be 0 when operator is In")
		}
	}
	if !slices.IsSorted(codes) {
		r.invalid(exits.Get("values"), "must be in rising order")
	}
}
