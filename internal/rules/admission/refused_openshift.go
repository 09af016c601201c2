package admission

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

func isOpenShift(p *rule.Pass, namespace *manifest.Resource) bool {
	return !p.Cluster.NotOpenShift && (p.Cluster.OpenShift || namespace != nil && namespace.Annotation(cluster.UIDRangeAnnotation) != "")
}

func checkIDs(p *rule.Pass, pod *workload.Pod) {
	namespace := namespaceOf(p)
	if !isOpenShift(p, namespace) {
		return
	}
	var fixed, groups []manifest.Value
	note := func(field manifest.Value, annotations ...string) {
		if id, given := field.Int(); given && !mayBeInRange(id, namespace, annotations) {
			fixed = append(fixed, field)
		}
	}
	contexts := []manifest.Value{pod.SecurityContext}
	for _, c := range pod.Containers {
		contexts = append(contexts, c.SecurityContext)
	}
	for _, context := range contexts {
		note(context.Get("runAsUser"), cluster.UIDRangeAnnotation)
		if group := context.Get("runAsGroup"); group.Exists() {
			groups = append(groups, group)
		}
	}
	note(pod.SecurityContext.Get("fsGroup"), cluster.GroupRangeAnnotation, cluster.UIDRangeAnnotation)
	if len(fixed) == 0 || isExemptFromSCC(p.Inventory.Namespace(p.Resource), namespace) || mayHaveOtherSCC(p, pod) {
		return
	}
	var settings []string
	for _, field := range fixed {
		if setting := field.Key() + ": " + field.Text(); !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	repair := rule.UnsafeRepair("remove the ids, so that OpenShift assigns them")
	// An image that works with any uid gives its files to group 0, which a fixed group would take away.
	for _, field := range slices.Concat(fixed, groups) {
		repair.Edits = append(repair.Edits, manifest.Delete(field))
	}
	p.Report(finding.Finding{
		Severity: finding.Warning, At: rule.At(fixed[0]), Subject: "ids", Repair: repair,
		Problem: fmt.Sprintf("The pod sets %s, but OpenShift allows only ids from the range of its namespace, and nothing grants it another SCC.", rule.Choices(settings)),
		Symptom: `The API server refuses the pod with "unable to validate against any security context constraint".`,
		Advice:  "If the image needs them, grant its ServiceAccount an SCC such as nonroot-v2.",
	})
}

// firstOpenShiftID begins the range from which OpenShift gives each namespace its own.
const firstOpenShiftID = 1_000_000_000

// mayBeInRange goes by the first of the annotations that a Namespace, which may be nil, has.
func mayBeInRange(id int64, namespace *manifest.Resource, annotations []string) bool {
	for _, key := range annotations {
		if namespace != nil && namespace.Annotation(key) != "" {
			return slices.ContainsFunc(strings.Split(namespace.Annotation(key), ","), func(block string) bool { return mayBeInBlock(id, block) })
		}
	}
	return id >= firstOpenShiftID
}

// mayBeInBlock reads FIRST/SIZE and FIRST-LAST.
func mayBeInBlock(id int64, block string) bool {
	from, to, isSized := strings.Cut(block, "/")
	if !isSized {
		from, to, _ = strings.Cut(block, "-")
	}
	first, firstErr := strconv.ParseInt(from, 10, 64)
	last, lastErr := strconv.ParseInt(to, 10, 64)
	if isSized {
		last += first - 1
	}
	return firstErr != nil || lastErr != nil || first <= id && id <= last
}

// isExemptFromSCC tells the namespaces in which OpenShift runs itself.
func isExemptFromSCC(name string, namespace *manifest.Resource) bool {
	hasRunLevel := namespace != nil && namespace.Root().TextOf("metadata", "labels", "openshift.io/run-level") != ""
	return hasRunLevel || name == "default" || strings.HasPrefix(name, "kube-") || strings.HasPrefix(name, "openshift")
}

// mayHaveOtherSCC reports whether a pod may be admitted under another constraint than restricted-v2.
func mayHaveOtherSCC(p *rule.Pass, pod *workload.Pod) bool {
	hasOwnUsers := pod.Spec.TextOf("hostUsers") == "false"
	return hasOwnUsers || pod.Annotations.Has("openshift.io/required-scc") || p.Inventory.HasUnseenRights(pod) || p.Inventory.GrantsSCC(pod)
}
