package admission

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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
			Severity: severityUnder(p, namespace), Subject: breach.ForbiddenReason, Symptom: refused,
			Problem:   fmt.Sprintf("Namespace %s enforces the %s level, which the pod breaks: %s (%s).", namespace.Name, level, breach.ForbiddenReason, breach.ForbiddenDetail),
			Otherwise: "Change the pod, or the level of its namespace.",
			Related:   []finding.Related{{At: rule.At(namespace.Root().Get("metadata", "labels", api.EnforceLevelLabel)), Note: "enforced here"}},
		}
		if !slices.ContainsFunc(breaches(oldest), func(r policy.CheckResult) bool { return r.ForbiddenReason == breach.ForbiddenReason }) {
			f.Severity, f.Advice = finding.Warning, "Older clusters allow it: set cluster.kubernetesVersion."
		}
		locate(&f, pod, breach)
		p.Report(f)
	}
}

// control ties a check of the standards to the fields that it reads. The library tells them only in prose.
type control struct {
	// word is in the check's reason.
	word string
	// inContainer and inPod are the fields, of which the first that exists is shown.
	inContainer, inPod workload.Path
	// comply returns the edits that make a container, or the whole pod, say what the check wants. It may be nil.
	comply func(pod *workload.Pod, named []*workload.Container) *finding.Repair
}

var controls = []control{
	{"allowPrivilegeEscalation", "securityContext.allowPrivilegeEscalation", "", forbidEscalation},
	{"capabilities", "securityContext.capabilities", "", dropCapabilities},
	{"runAsNonRoot", "securityContext.runAsNonRoot", "securityContext.runAsNonRoot", stateInPod("runAsNonRoot: true", manifest.Bool(true), "runAsNonRoot")},
	{"seccompProfile", "securityContext.seccompProfile", "securityContext.seccompProfile",
		stateInPod("the seccomp profile RuntimeDefault", manifest.String("RuntimeDefault"), "seccompProfile", "type")},
	{"runAsUser", "securityContext.runAsUser", "securityContext.runAsUser", nil},
	{"privileged", "securityContext.privileged", "", nil},
	{"procMount", "securityContext.procMount", "", nil},
	{"seLinuxOptions", "securityContext.seLinuxOptions", "securityContext.seLinuxOptions", nil},
	{"AppArmor", "securityContext.appArmorProfile", "securityContext.appArmorProfile", nil},
	{"hostProcess", "securityContext.windowsOptions", "securityContext.windowsOptions", nil},
	{"hostPort", "ports", "", nil},
	{"lifecycle host", "startupProbe | readinessProbe | livenessProbe | lifecycle", "", nil},
	{"host namespaces", "", "hostNetwork | hostPID | hostIPC", nil},
	{"sysctls", "", "securityContext.sysctls", nil},
}

// locate points a finding at the field that a breach is about, and gives it its repair.
func locate(f *finding.Finding, pod *workload.Pod, breach policy.CheckResult) {
	names := func(name string) bool { return strings.Contains(breach.ForbiddenDetail, strconv.Quote(name)) }
	f.At = rule.At(pod.Spec)
	i := slices.IndexFunc(controls, func(c control) bool { return strings.Contains(breach.ForbiddenReason, c.word) })
	if i < 0 {
		if v := slices.IndexFunc(pod.Volumes, func(v *workload.Volume) bool { return names(v.Name) }); v >= 0 {
			f.At = rule.At(pod.Volumes[v].Source)
		}
		return
	}
	control := controls[i]
	named := slices.DeleteFunc(slices.Clone(pod.Containers), func(c *workload.Container) bool { return !names(c.Name) })
	if control.inPod != "" {
		f.At = rule.At(control.inPod.Field(pod.Spec))
	}
	if len(named) > 0 && control.inContainer != "" {
		if own := control.inContainer.Field(named[0].Field); own.Exists() || control.inPod == "" {
			f.At, f.Container = rule.At(own), named[0].Name
		}
	}
	if control.comply != nil {
		f.Repair = control.comply(pod, named)
	}
}

func forbidEscalation(_ *workload.Pod, named []*workload.Container) *finding.Repair {
	repair := rule.UnsafeRepair("set allowPrivilegeEscalation: false")
	for _, c := range named {
		field := c.SecurityContext.Get("allowPrivilegeEscalation")
		if field.Exists() {
			return nil
		}
		repair.Edits = append(repair.Edits, manifest.Set(field, manifest.Bool(false)))
	}
	return unlessEmpty(repair)
}

// dropCapabilities does not hold where a container also adds one that is forbidden, and the engine then leaves it out.
func dropCapabilities(_ *workload.Pod, named []*workload.Container) *finding.Repair {
	repair, all := rule.UnsafeRepair("drop the capabilities ALL"), manifest.String("ALL")
	for _, c := range named {
		drop := c.SecurityContext.Get("capabilities", "drop")
		switch i := slices.IndexFunc(drop.Items(), func(item manifest.Value) bool { return strings.EqualFold(item.Text(), "ALL") }); {
		case i < 0:
			repair.Edits = append(repair.Edits, manifest.Append(drop, all))
		case drop.Items()[i].Text() != "ALL":
			repair.Edits = append(repair.Edits, manifest.Set(drop.Items()[i], all))
		}
	}
	return unlessEmpty(repair)
}

// stateInPod returns the repair that fills in a field of the pod's securityContext.
func stateInPod(what string, value manifest.Literal, keys ...string) func(*workload.Pod, []*workload.Container) *finding.Repair {
	return func(pod *workload.Pod, _ []*workload.Container) *finding.Repair {
		if field := pod.SecurityContext.Get(keys...); !field.Exists() {
			return rule.UnsafeRepair("give the pod "+what, manifest.Set(field, value))
		}
		return nil
	}
}

func unlessEmpty(repair *finding.Repair) *finding.Repair {
	if len(repair.Edits) == 0 {
		return nil
	}
	return repair
}
