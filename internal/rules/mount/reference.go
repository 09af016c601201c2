package mount

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var referenceRule = &rule.Rule{
	Name:   "mount-reference",
	Family: "mount",
	Step:   finding.Mount,
	Pod:    checkReferences,
	Start:  checkSubPaths,
	Doc: rule.Doc{
		Finds: "A mount that names no volume, or a `subPath`, item or variable that names a key which its ConfigMap or Secret lacks.",
		Why: "The API server refuses a pod whose mount has no volume, or two, or whose `subPath` leaves the volume. " +
			"A missing key keeps the container from being created, as does a variable in `subPathExpr` that is undefined or empty. " +
			"A `subPath` that is missing becomes an empty directory.",
		Repair: "Writes the one candidate: the name that is nearly the same, the one volume that is mounted nowhere if its name or kind fits, " +
			"or the source's only key. " +
			"It is unsafe. It never chooses among the keys of a Secret, and never makes up a volume or a key.",
		Limits: "It judges only the ConfigMaps and Secrets of the input, and not those that are empty, encrypted, or filled by a known controller or a Job. " +
			"Where a role of the input may change them, a missing key is a warning. " +
			"An operator or a known injector may add a volume, and in a bare Pod [another injector](config.md) may. " +
			"A missing `subPath` is a warning unless it covers a file or a script uses it.",
		Example: `apiVersion: v1
kind: ConfigMap
metadata:
  name: api
data:
  log-level: debug
  region: north
---
apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      env:
        - name: LOG_LEVEL
          valueFrom:
            configMapKeyRef:
              name: api
              key: log_level
`,
	},
}

func checkReferences(p *rule.Pass, pod *workload.Pod) {
	if pod.Omits(workload.Base) {
		return
	}
	checkKeys(p, pod)
	for _, v := range pod.Volumes {
		if v.Dropped && len(pod.MountsOf(v)) > 0 {
			p.Report(droppedVolume(pod.MountsOf(v)[0]))
		}
	}
	if pod.Omits(workload.Additions) {
		return
	}
	for _, v := range pod.Volumes {
		if first := pod.Volume(v.Name); first != v {
			p.Report(ambiguousName(first, v))
		}
	}
	dangling := mountsWithoutVolume(p, pod)
	for _, m := range dangling {
		alone := !slices.ContainsFunc(dangling, func(other workload.Mount) bool { return other.Name != m.Name })
		f := missingVolume(m, alone)
		// The server checks a controller's template before any webhook for pods has run.
		if f.Repair == nil && pod.Resource.Kind == "Pod" && p.Inventory.Injection(pod, p.Cluster).Unlisted {
			f.Severity, f.Advice = finding.Warning, "If a webhook adds the volume, list it in cluster.injected.volumes."
		}
		p.Report(f)
	}
}

func droppedVolume(m workload.Mount) finding.Finding {
	return finding.Finding{
		Severity: finding.Warning, Container: m.Container.Name, At: rule.At(m.Field.Get("name")), Subject: m.Name,
		Problem: fmt.Sprintf("Container %s mounts volume %s, but the operator gives the pod only the volumes that its own container mounts.", m.Container.Name, m.Name),
		Symptom: fmt.Sprintf("The API server refuses the pod with `Not found: %q`.", m.Name),
		Advice:  "Mount the volume in the operator's container too.",
	}
}

func ambiguousName(first, second *workload.Volume) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(second.Field.Get("name")), Subject: second.Name, Stops: true,
		Problem:   fmt.Sprintf("The pod has two volumes named %q.", second.Name),
		Symptom:   `The API server refuses the pod with "Duplicate value".`,
		Otherwise: "Remove one, or rename it and its mounts.",
		Related:   []finding.Related{{At: rule.At(first.Field), Note: "the first is here"}},
	}
	if first.Field.Equal(second.Field) {
		f.Repair = rule.UnsafeRepair("remove the second, which is the same", manifest.Delete(second.Field))
	}
	return f
}

func mountsWithoutVolume(p *rule.Pass, pod *workload.Pod) []workload.Mount {
	return slices.DeleteFunc(pod.MountsOf(nil), func(m workload.Mount) bool {
		injection := p.Inventory.Injection(pod, p.Cluster)
		return workload.IsPlaceholder(m.Name) || hasOpenVolumes(pod) || injection.MayAddVolume(m.Name) || slices.Contains(injection.Paths, m.Path)
	})
}

// missingVolume describes a mount that leads nowhere. alone says that no other name is missing too.
func missingVolume(m workload.Mount, alone bool) finding.Finding {
	pod, field := m.Container.Pod, m.Field.Get("name")
	var all, unused []string
	for _, v := range pod.Volumes {
		if all = append(all, v.Name); useCount(pod, v) == 0 {
			unused = append(unused, v.Name)
		}
	}
	f := finding.Finding{
		Severity: finding.Error, Container: m.Container.Name, At: rule.At(field), Subject: m.Name, Stops: true,
		Problem:   fmt.Sprintf("Container %s mounts volume %s at %s, but the pod has none of that name.", m.Container.Name, m.Name, m.Path),
		Symptom:   fmt.Sprintf("The API server refuses the pod with `Not found: %q`.", m.Name),
		Otherwise: "Add the volume, or remove the mount.",
	}
	meant, found := suggest.Nearest(m.Name, unused)
	if !found {
		meant, found = suggest.Nearest(m.Name, all)
	}
	if !found && alone && len(unused) == 1 && suits(pod.Volume(unused[0]), m) {
		meant, found = unused[0], true
	}
	if found {
		f.Repair = rule.UnsafeRepair("mount volume "+meant, manifest.Set(field, manifest.String(meant)))
	}
	if len(all) > 0 {
		f.Otherwise = "Add the volume, or use one that the pod has: " + rule.Choices(all) + "."
	}
	return f
}

// suits reports whether a volume has a name like the mount's, or is of a kind that the mount's name or path suggests.
func suits(v *workload.Volume, m workload.Mount) bool {
	wanted := strings.ToLower(m.Name + " " + path.Base(m.Path) + " " + m.SubPath)
	offered := []string{v.Name, v.Source.TextOf("claimName"), path.Base(v.Source.TextOf("path"))}
	for _, ref := range v.DataRefs() {
		offered = append(offered, ref.Name)
	}
	// Either name may well say that it is a volume.
	if suggest.Related(strings.NewReplacer("volume", " ", "vol", " ").Replace(wanted), strings.Join(offered, " ")) {
		return true
	}
	wantsSettings := wellknown.SettingsNames.Within(wanted) || wellknown.FileEndings.Ends(m.Path)
	wantsSecret := wellknown.SecretNames.Within(wanted)
	switch v.Kind {
	case workload.ConfigMap:
		return wantsSettings
	case workload.Secret, workload.Projected:
		return wantsSettings || wantsSecret
	case workload.EmptyDir, workload.Claim:
		onlyReads := m.ReadOnly || linux.WithinAny(m.Path, "/etc", "/bin", "/lib", "/usr/bin", "/usr/lib")
		return !onlyReads && !wantsSettings && !wantsSecret
	default:
		return false
	}
}
