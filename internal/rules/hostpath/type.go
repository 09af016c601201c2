package hostpath

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var typeRule = &rule.Rule{
	Name:   "host-path-type",
	Family: "host-path",
	Step:   finding.Mount,
	Pod:    checkType,
	Doc: rule.Doc{
		Finds: "A hostPath `type` that cannot match what the path names, or none on a lock file.",
		Why: "The kubelet compares the type with what is on the node, and does not mount a socket as `File` or a file as `Directory`. " +
			"With no type it checks nothing, and the runtime makes a directory of whatever is missing. " +
			"A lock file is missing on a fresh node, so it becomes a directory that no program on the node can lock.",
		Repair: "Writes the type that fits. It is unsafe: a node where a directory was already made in the file's place refuses the right type.",
		Limits: "It knows the runtimes' sockets, common devices, and the files and directories that all Linux nodes share. " +
			"Any other `*.sock` or `*.lock` is judged by its name, and gives at most a warning. " +
			"So does a type that ends in `OrCreate`, which works on a node that lacks the path.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: agent
spec:
  containers:
    - name: agent
      image: registry.example.com/agent:1.0
      volumeMounts:
        - name: runtime
          mountPath: /run/containerd/containerd.sock
  volumes:
    - name: runtime
      hostPath:
        path: /run/containerd/containerd.sock
        type: File
`,
	},
}

func checkType(p *rule.Pass, pod *workload.Pod) {
	for _, v := range pod.Volumes {
		field := v.Source.Get("type")
		if v.Kind != workload.HostPath || workload.IsPlaceholder(field.Text()) {
			continue
		}
		name := v.Source.TextOf("path")
		known := cluster.Describe(cluster.HostPath(name))
		switch given := field.Text(); {
		case given != "" && cluster.PathKind(given) == "":
			p.Report(unknownType(field, known))
		case known.Type == "" || len(pod.MountsOf(v)) == 0:
		case given == "" && known.Type == cluster.File+cluster.OrCreate && !pod.Omits(workload.Base):
			p.Report(finding.Finding{
				Severity: finding.Warning, At: rule.At(v.Source.Get("path")), Subject: v.Name,
				Problem: fmt.Sprintf("The lock file %s is mounted with no type, so on a node where it does not exist yet it is created as a directory.", name),
				Symptom: `Programs in the pod and on the node then fail to take the lock with "Is a directory".`,
				Advice:  "On nodes where that has happened, remove the directory first.",
				Repair:  setType(field, known.Type),
			})
		case given != "" && !typeFits(given, known.Type, p.Cluster.Version) && !isAlwaysMade(v, pod.Nodes(p.Cluster)):
			p.Report(mismatchedType(v, known))
		}
	}
}

// isAlwaysMade reports whether the kubelet makes the path on every node, so that it has the type that the volume asks for.
func isAlwaysMade(v *workload.Volume, nodes cluster.Nodes) bool {
	name := cluster.HostPath(v.Source.TextOf("path"))
	mayHave := func(os cluster.OS) bool { return os.Lacks(name) == cluster.MayExist }
	return strings.HasSuffix(v.Source.TextOf("type"), cluster.OrCreate) && len(nodes.OS) > 0 && !slices.ContainsFunc(nodes.OS, mayHave)
}

func typeFits(given, needed string, version cluster.Version) bool {
	// Until 1.19 the kubelet took all but a directory for a file.
	lenient := version.Before(1, 19, 0) && strings.HasPrefix(given, cluster.File) && needed != cluster.Directory
	return lenient || cluster.PathKind(given) == cluster.PathKind(needed)
}

func unknownType(field manifest.Value, known cluster.KnownPath) finding.Finding {
	types := cluster.PathTypes()
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(field), Subject: field.Text(),
		Problem: fmt.Sprintf("%q is not a hostPath type.", field.Text()),
		Symptom: `The API server refuses the pod with "Unsupported value".`,
	}
	meant, ok := suggest.Nearest(field.Text(), types)
	if known.Type != "" && cluster.PathKind(meant) != cluster.PathKind(known.Type) {
		meant, ok = known.Type, true
	}
	if ok {
		f.Repair = setType(field, meant)
	} else {
		f.Advice = "Use one of " + strings.Join(types, ", ") + "."
	}
	return f
}

func mismatchedType(v *workload.Volume, known cluster.KnownPath) finding.Finding {
	field, name := v.Source.Get("type"), v.Source.TextOf("path")
	severity, verb, creates := finding.Error, "is", strings.HasSuffix(field.Text(), cluster.OrCreate)
	if known.Guess {
		verb = "is named like"
	}
	// On a node that lacks the path, the kubelet makes what the type asks for.
	if known.Guess || creates {
		severity = finding.Warning
	}
	right := known.Type
	if right == cluster.Directory && creates {
		right += cluster.OrCreate
	}
	return finding.Finding{
		Severity: severity, At: rule.At(field), Subject: v.Name,
		Problem: fmt.Sprintf("The host path %s %s a %s, but its type is %s.", name, verb, cluster.PathKind(right), field.Text()),
		Symptom: fmt.Sprintf(`The pod stays in ContainerCreating with "hostPath type check failed: %s is not a %s".`, name, cluster.PathKind(field.Text())),
		Repair:  setType(field, right),
	}
}

func setType(field manifest.Value, to string) *finding.Repair {
	return rule.UnsafeRepair("set type: "+to, manifest.Set(field, manifest.String(to)))
}
