package apiserver

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) securityContext(v manifest.Value) {
	escalation := v.Get("allowPrivilegeEscalation")
	if !isFalse(escalation) {
		return
	}
	if v.IsTrue("privileged") {
		r.invalid(escalation, "may not be false in a privileged container", v.Get("privileged"))
	}
	// The server looks only for this spelling, and not for the usual SYS_ADMIN.
	for _, capability := range v.Get("capabilities", "add").Items() {
		if capability.Text() == "CAP_SYS_ADMIN" {
			r.invalid(escalation, "may not be false in a container that adds CAP_SYS_ADMIN", capability)
		}
	}
}

// isolation checks how a pod's namespaces, operating system and profiles agree.
func (r *review) isolation(pod manifest.Value) {
	spec := pod.Get("spec")
	if shared := spec.Get("shareProcessNamespace"); shared.IsTrue() && spec.IsTrue("hostPID") {
		r.invalid(shared, "may not be true beside hostPID", spec.Get("hostPID"))
	}
	for _, name := range spec.Get("securityContext", "sysctls").Each("name") {
		if key := namespaceOfSysctl(name.Text()); key != "" && spec.IsTrue(key) {
			r.invalid(name, "may not be set when "+key+" is true", spec.Get(key))
		}
	}
	if !r.before(33) {
		r.userNamespace(spec)
	}
	if spec.Has("os") {
		r.operatingSystem(spec)
	}
	r.profileAnnotations(pod)
}

// namespaceOfSysctl returns the field that would make a kernel parameter the host's own.
func namespaceOfSysctl(name string) string {
	name = strings.ReplaceAll(name, "/", ".")
	switch {
	case strings.HasPrefix(name, "net."):
		return "hostNetwork"
	case name == "kernel.sem" || strings.HasPrefix(name, "kernel.shm") || strings.HasPrefix(name, "kernel.msg") || strings.HasPrefix(name, "fs.mqueue."):
		return "hostIPC"
	}
	return ""
}

func (r *review) userNamespace(spec manifest.Value) {
	users := spec.Get("hostUsers")
	if isFalse(users) {
		for _, key := range []string{"hostNetwork", "hostPID", "hostIPC"} {
			// Release 1.35 allows the host's network, behind a gate.
			if v := spec.Get(key); v.IsTrue() && (key != "hostNetwork" || r.before(35)) {
				r.invalid(v, "may not be true when hostUsers is false", users)
			}
		}
		return
	}
	for _, c := range containers(spec) {
		if c.TextOf("securityContext", "procMount") == "Unmasked" {
			r.byVersion(func() { r.invalid(c.Get("securityContext", "procMount"), "needs hostUsers: false", users) })
		}
	}
}

// linuxOnly are the keys of a pod's or container's securityContext that Windows does not have.
var linuxOnly = []string{
	"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "privileged", "procMount",
	"readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions", "seccompProfile",
	"supplementalGroups", "supplementalGroupsPolicy",
}

func (r *review) operatingSystem(spec manifest.Value) {
	system := spec.Get("os", "name")
	must := "may not be set for a " + system.Text() + " pod"
	for _, holder := range append(containers(spec), spec) {
		switch system.Text() {
		case "linux":
			r.absent(holder.Get("securityContext"), must, system, "windowsOptions")
		case "windows":
			r.absent(holder.Get("securityContext"), must, system, linuxOnly...)
		}
	}
	if system.Text() != "windows" {
		return
	}
	r.absent(spec, must, system, "hostUsers", "shareProcessNamespace")
	for _, v := range []manifest.Value{spec.Get("hostPID"), spec.Get("hostIPC"), spec.Get("securityContext", "sysctls")} {
		if !isEmpty(v) {
			r.invalid(v, must, system)
		}
	}
}

// profileAnnotations checks the annotations that chose seccomp and AppArmor profiles before there were fields.
func (r *review) profileAnnotations(pod manifest.Value) {
	var declared names
	for key, value := range pod.Get("metadata", "annotations").Entries() {
		allowed := []string{"runtime/default", "unconfined"}
		if container, found := strings.CutPrefix(key, "container.apparmor.security.beta.kubernetes.io/"); found {
			if declared.known == nil {
				declared = containerNames(pod.Get("spec"))
			}
			if !declared.known[container] {
				r.add(Refusal{Reason: InvalidKey, At: value, Detail: "must end in the name of a container of the pod", Others: declared.lists})
			}
			allowed = append(allowed, "")
		} else if key == "seccomp.security.alpha.kubernetes.io/pod" || strings.HasPrefix(key, "container.seccomp.security.alpha.kubernetes.io/") {
			allowed = append(allowed, "docker/default")
		} else {
			continue
		}
		if !slices.Contains(allowed, value.Text()) && !strings.HasPrefix(value.Text(), "localhost/") {
			r.invalid(value, "must be runtime/default, unconfined or localhost/PROFILE")
		}
	}
}
