package reference

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// object is a kind and a name.
type object struct{ kind, name string }

// String names the object for a message.
func (o object) String() string {
	return cluster.BareKind(o.kind) + " " + o.name
}

// use is one place where a pod names an object.
type use struct {
	object
	// holder has the name under nameKey, beside any key or items.
	holder  manifest.Value
	nameKey string
	// container is set where only that one cannot start.
	container string
	// idle says that the pod starts without the object.
	idle bool
}

func (u use) field() manifest.Value {
	return u.holder.Get(u.nameKey)
}

// keys returns those that are asked for. With none, all are taken.
func (u use) keys() []string {
	if key := u.holder.TextOf("key"); key != "" {
		return []string{key}
	}
	var keys []string
	for _, key := range u.holder.Get("items").Each("key") {
		keys = append(keys, key.Text())
	}
	return keys
}

// eachUse visits all that a pod names, but for its pull secrets, in the order in which Kubernetes needs them.
func eachUse(pod *workload.Pod, visit func(use)) {
	see := func(kind string, u use) {
		if u.object = (object{kind, u.holder.TextOf(u.nameKey)}); u.name != "" {
			visit(u)
		}
	}
	if pod.ServiceAccount.Exists() {
		see(cluster.KindAccount, use{holder: pod.ServiceAccount.Parent(), nameKey: pod.ServiceAccount.Key()})
	}
	see(cluster.KindPriorityClass, use{holder: pod.Spec, nameKey: "priorityClassName"})
	see(cluster.KindRuntimeClass, use{holder: pod.Spec, nameKey: "runtimeClassName"})
	mounted := mountedVolumes(pod)
	for _, v := range pod.Volumes {
		nameKey := "name"
		switch v.Kind {
		case workload.Claim:
			see(cluster.KindClaim, use{holder: v.Source, nameKey: "claimName"})
		case workload.Secret:
			nameKey = "secretName"
		default:
		}
		for _, ref := range v.DataRefs() {
			// The kubelet leaves alone a volume that nothing mounts.
			see(ref.Kind, use{holder: ref.Field, nameKey: nameKey, idle: ref.Optional() || !mounted[v]})
		}
	}
	for _, c := range pod.Containers {
		for _, ref := range append(c.SourceRefs(), c.KeyRefs()...) {
			see(ref.Kind, use{holder: ref.Field, nameKey: "name", container: c.Name, idle: ref.Optional()})
		}
	}
}

func mountedVolumes(pod *workload.Pod) map[*workload.Volume]bool {
	mounted := map[*workload.Volume]bool{}
	for _, c := range pod.Containers {
		for _, m := range c.Mounts {
			mounted[m.Volume] = true
		}
	}
	return mounted
}

// need is an object that a pod names.
type need struct {
	// use is the first that stops the pod, or else the first.
	use
	pod *workload.Pod
	// namespace is empty for a class, and where it is unknown.
	namespace string
}

type needsKey struct{ pod *workload.Pod }

// needsOf returns each object that a pod names, once. The caller must not change the slice.
func needsOf(x *inventory.View, pod *workload.Pod) []need {
	return inventory.Cached(x, needsKey{pod}, func() []need {
		var needs []need
		positions := map[object]int{}
		eachUse(pod, func(u use) {
			n := need{u, pod, x.Namespace(pod.Resource)}
			if cluster.IsGlobal(u.kind) {
				n.namespace = ""
			}
			if i, seen := positions[u.object]; !seen {
				positions[u.object], needs = len(needs), append(needs, n)
			} else if needs[i].idle && !u.idle {
				needs[i] = n
			}
		})
		return needs
	})
}

// isBinding reports whether the pod is known not to start without an object of this very name.
func (n need) isBinding() bool {
	return !n.idle && !n.pod.Omits(workload.Base|workload.Schema) && !workload.IsPlaceholder(n.name)
}

// uses returns the places at which the pod cannot do without the object.
func (n need) uses() []use {
	var uses []use
	eachUse(n.pod, func(u use) {
		if u.object == n.object && !u.idle {
			uses = append(uses, u)
		}
	})
	return uses
}

// allKeys returns the keys that the pod asks for anywhere.
func (n need) allKeys() []string {
	var keys []string
	for _, u := range n.uses() {
		keys = slices.Concat(keys, u.keys())
	}
	return keys
}

// finding returns a warning that the object is not there, with the step at which that stops the pod.
func (n need) finding(problem string) finding.Finding {
	f := finding.Finding{Severity: finding.Warning, Container: n.container, At: manifest.Span{Value: n.field()}, Subject: n.String(), Problem: problem}
	switch {
	case n.kind == cluster.KindClaim:
		f.Step, f.Symptom = finding.Schedule, `The pod stays Pending with "persistentvolumeclaim not found".`
	case n.kind != cluster.KindConfigMap && n.kind != cluster.KindSecret:
		f.Step, f.Symptom = finding.Admit, finding.PodRefused
	case n.container == "":
		f.Step, f.Symptom = finding.Mount, finding.FailedMount
	default:
		f.Step, f.Symptom = finding.Mount, finding.ConfigError
	}
	return f
}
