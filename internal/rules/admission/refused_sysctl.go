package admission

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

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
