package admission

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/pod-security-admission/policy"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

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
