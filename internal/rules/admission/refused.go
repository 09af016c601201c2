package admission

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var refusedRule = &rule.Rule{
	Name:   "admission-refused",
	Family: "admission",
	Step:   finding.Admit,
	Pod:    checkRefused,
	Doc: rule.Doc{
		Finds: "A pod that breaks a ResourceQuota or LimitRange, fixes its ids on OpenShift, or sets a sysctl that kubelets refuse.",
		Why: "A LimitRange fills in requests and limits, and bounds them. A quota refuses a pod that alone asks for more than it allows, " +
			"or that leaves out the CPU or memory which it counts. OpenShift gives each namespace a range of ids, and refuses a `runAsUser` or `fsGroup` outside it " +
			"unless the account is granted another SCC. A kubelet rejects a pod with a sysctl outside the safe set.",
		Repair: "On OpenShift it removes the ids. That is unsafe, since the image must then work with any uid.",
		Limits: "Quotas and limit ranges must be in the input or a [snapshot](cluster.md). It does not add up pods, and skips a quota whose scopes may leave the pod out. " +
			"The rest are warnings: a LimitRange that is not known may fill in what is left out, an SCC may be granted in the cluster, " +
			"and a kubelet may have `allowedUnsafeSysctls`. Ids are not judged in a user namespace, or for an account that the input names but does not bring.",
		Example: `apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  hard:
    requests.memory: 4Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  containers:
    - name: db
      image: registry.example.com/db:1.0
      resources:
        requests:
          memory: 8Gi
`,
	},
}

func checkRefused(p *rule.Pass, pod *workload.Pod) {
	if pod.Omits(workload.Base | workload.Schema) {
		return
	}
	checkSysctls(p, pod)
	if !pod.Omits(workload.Additions) {
		checkIDs(p, pod)
		checkResources(p, pod)
	}
}

func checkSysctls(p *rule.Pass, pod *workload.Pod) {
	// Where a level is enforced, the pod does not get as far as a kubelet.
	if !pod.SecurityContext.Has("sysctls") || enforcedLevel(p, namespaceOf(p)) != api.LevelPrivileged {
		return
	}
	for _, name := range pod.SecurityContext.Get("sysctls").Each("name") {
		if !workload.IsPlaceholder(name.Text()) && !isSafeSysctl(name.Text(), p.Cluster.Version) {
			p.Report(finding.Finding{
				Severity: finding.Warning, At: rule.At(name), Subject: name.Text(),
				Problem: fmt.Sprintf("The sysctl %s is not among those that a kubelet allows by default.", name.Text()),
				Symptom: "Each pod is rejected with SysctlForbidden, and its controller keeps making new ones.",
				Advice:  "Remove it, or list it under allowedUnsafeSysctls in the kubelets' config.",
			})
		}
	}
}

// isSafeSysctl asks the Pod Security standards, whose list is the kubelet's.
func isSafeSysctl(name string, version cluster.Version) bool {
	versions := policy.CheckSysctls().Versions
	check := versions[0]
	for _, later := range versions[1:] {
		if !version.Before(1, later.MinimumVersion.Minor(), 0) {
			check = later
		}
	}
	context := &corev1.PodSecurityContext{Sysctls: []corev1.Sysctl{{Name: strings.ReplaceAll(name, "/", ".")}}}
	return check.CheckPod(&metav1.ObjectMeta{}, &corev1.PodSpec{SecurityContext: context}).Allowed
}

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
	repair := rule.UnsafeRepair("leave the ids to OpenShift")
	// An image that works with any uid gives its files to group 0, which a fixed group would take away.
	for _, field := range slices.Concat(fixed, groups) {
		repair.Edits = append(repair.Edits, manifest.Delete(field))
	}
	p.Report(finding.Finding{
		Severity: finding.Warning, At: rule.At(fixed[0]), Subject: "ids", Repair: repair,
		Problem: fmt.Sprintf("The pod sets %s, outside the range of uids that OpenShift gives its namespace, and nothing grants it an SCC.", rule.Choices(settings)),
		Symptom: `The API server refuses the pod with "unable to validate against any security context constraint".`,
		Advice:  "If it needs them, grant its account an SCC such as nonroot-v2.",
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
