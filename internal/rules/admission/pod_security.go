package admission

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var podSecurityRule = &rule.Rule{
	Name:   "pod-security",
	Family: "admission",
	Step:   finding.Admit,
	Pod:    checkPodSecurity,
	Doc: rule.Doc{
		Finds: "A pod that the Pod Security level of its namespace refuses.",
		Why: "The label `pod-security.kubernetes.io/enforce` applies to pods, not to their controllers: the apply succeeds, and no pod appears. " +
			"The checks are those of Kubernetes' own library, at the namespace's `enforce-version`, or else the cluster's version.",
		Repair: "Adds what `restricted` asks every pod to say: `allowPrivilegeEscalation: false`, `drop: [ALL]`, `runAsNonRoot: true` and a seccomp profile. " +
			"That is unsafe. It never takes away what a pod asks for.",
		Limits: "The Namespace must be in the input or a [snapshot](cluster.md). It cannot see the API server's exemptions and default level, or what a webhook adds. " +
			"It is silent for operators' templates, and on OpenShift, which fills in those settings, it checks only `baseline`. " +
			"It is a warning where the verdict depends on a version that is unknown.",
		Example: `apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
spec:
  hostNetwork: true
  containers:
    - name: web
      image: registry.example.com/web:1.0
`,
	},
}

// Pod Security is enforced by default from Kubernetes 1.23.
const firstEnforcingMinor = 23

var evaluator = sync.OnceValue(func() policy.Evaluator {
	e, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // The library's own checks are valid.
	}
	return e
})

// enforcedLevel returns the level of a Namespace, which may be nil.
func enforcedLevel(p *rule.Pass, namespace *manifest.Resource) api.Level {
	if namespace == nil || p.Cluster.Version.Before(1, firstEnforcingMinor, 0) {
		return api.LevelPrivileged
	}
	switch level := api.Level(namespace.Root().TextOf("metadata", "labels", api.EnforceLevelLabel)); {
	case level == api.LevelRestricted && isOpenShift(p, namespace):
		return api.LevelBaseline
	case level == api.LevelBaseline || level == api.LevelRestricted:
		return level
	default:
		return api.LevelPrivileged
	}
}

// policyVersions returns the oldest and the newest version of the standards that may be enforced.
func policyVersions(c cluster.Cluster, namespace *manifest.Resource) (oldest, newest api.Version) {
	oldest, newest = api.MajorMinorVersion(1, firstEnforcingMinor), api.LatestVersion()
	if minor, known := c.Version.Minor(); known {
		oldest, newest = api.MajorMinorVersion(1, minor), api.MajorMinorVersion(1, minor)
	}
	// A server that is older than the label has only its own checks.
	if pinned, err := api.ParseVersion(namespace.Root().TextOf("metadata", "labels", api.EnforceVersionLabel)); err == nil && pinned.Older(newest) {
		return pinned, pinned
	}
	return oldest, newest
}

func checkPodSecurity(p *rule.Pass, pod *workload.Pod) {
	namespace := namespaceOf(p)
	level := enforcedLevel(p, namespace)
	if level == api.LevelPrivileged || pod.Omits(workload.Additions) {
		return
	}
	spec, exact := apiserver.Decode[corev1.PodSpec](pod.Spec)
	if !exact {
		return
	}
	for i := range spec.Volumes {
		if source := &spec.Volumes[i].VolumeSource; *source == (corev1.VolumeSource{}) {
			source.EmptyDir = &corev1.EmptyDirVolumeSource{} // the API server's default
		}
	}
	metadata := &metav1.ObjectMeta{Annotations: maps.Collect(pod.Annotations.Texts())}
	breaches := func(version api.Version) []policy.CheckResult {
		results := evaluator().EvaluatePod(api.LevelVersion{Level: level, Version: version}, metadata, &spec)
		return slices.DeleteFunc(results, func(r policy.CheckResult) bool { return r.Allowed || workload.IsPlaceholder(r.ForbiddenDetail) })
	}
	oldest, newest := policyVersions(p.Cluster, namespace)
	for _, breach := range breaches(newest) {
		f := finding.Finding{
			Severity: severityUnder(p, namespace), Subject: breach.ForbiddenReason, Symptom: finding.PodRefused,
			Problem:   fmt.Sprintf("Namespace %s enforces the Pod Security level %s: %s.", namespace.Name, level, demandOf(breach)),
			Otherwise: "Change the pod, or lower the level of its namespace.",
			Related:   []finding.Related{{At: rule.At(namespace.Root().Get("metadata", "labels", api.EnforceLevelLabel)), Note: "enforced here"}},
		}
		if !slices.ContainsFunc(breaches(oldest), func(r policy.CheckResult) bool { return r.ForbiddenReason == breach.ForbiddenReason }) {
			f.Severity, f.Advice = finding.Warning, "Older clusters allow it: set cluster.kubernetesVersion."
		}
		if locate(&f, pod, breach); f.At.Value == pod.Spec || !holdsPlaceholder(f.At.Value) {
			p.Report(f)
		}
	}
}

// demandOf words a breach once. Where the library's detail says what the pod must do, its reason only repeats that.
func demandOf(breach policy.CheckResult) string {
	if strings.Contains(breach.ForbiddenDetail, " must ") {
		return breach.ForbiddenDetail
	}
	return fmt.Sprintf("it forbids the pod's %s (%s)", strings.TrimPrefix(breach.ForbiddenReason, "forbidden "), breach.ForbiddenDetail)
}

// holdsPlaceholder reports whether v, or a value below it, is yet to be filled in.
func holdsPlaceholder(v manifest.Value) bool {
	for child := range v.Children() {
		if holdsPlaceholder(child) {
			return true
		}
	}
	return workload.IsPlaceholder(v.Text())
}
