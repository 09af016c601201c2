package reference

import (
	"cmp"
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

var lateRule = &rule.Rule{
	Name:   "reference-late",
	Family: "reference",
	Step:   finding.Mount,
	Pod:    checkLate,
	Doc: rule.Doc{
		Finds: "An object of the input that Helm or Argo CD makes only after the pod that needs it.",
		Why: "Helm runs `pre-install` hooks by weight, then the release, then `post-install` hooks, and waits for each Job or Pod among the hooks. " +
			"Argo CD goes by phase and wave, and waits until each wave is healthy. A pod that needs something from a later phase or wave keeps that from ever beginning. " +
			"A hook with the policy `hook-succeeded` is gone again when its phase ends.",
		Repair: "None: either the object or its user may be the one to move.",
		Limits: "It is a warning, since an earlier release may have left the object; it is silent when a snapshot shows that. " +
			"A workload of the release that needs a `post-install` hook is stuck only if Helm waits, as with `--wait` and in Flux. " +
			"Hooks of one weight count as made together. Helm 3 does not show its hooks to a post-renderer.",
		Example: `apiVersion: v1
kind: ConfigMap
metadata:
  name: db
data:
  DB_HOST: db.example.com
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: registry.example.com/migrate:1.0
          envFrom:
            - configMapRef:
                name: db
`,
	},
}

const (
	helmHook     = "helm.sh/hook"
	helmWeight   = "helm.sh/hook-weight"
	helmDeletion = "helm.sh/hook-delete-policy"
	argoHook     = "argocd.argoproj.io/hook"
	argoWave     = "argocd.argoproj.io/sync-wave"
)

func checkLate(p *rule.Pass, pod *workload.Pod) {
	x := p.Inventory
	// It is unknown when an operator starts its pods.
	if startsNoPodYet(p.Resource) || pod.Omits(workload.Additions) {
		return
	}
	for _, n := range needsOf(x, pod) {
		if !n.isBinding() || cluster.AlwaysHas(n.kind, n.name) {
			continue
		}
		source := x.Source(n.kind, n.namespace, n.name)
		if source == nil || x.Deployed(n.kind, n.namespace, n.name) != nil {
			continue
		}
		isMaker := source.Name != n.name || !strings.HasPrefix(n.kind, source.Kind)
		problem, advice := whyLate(p.Resource, source, isMaker)
		if problem == "" {
			continue
		}
		subject := n.String()
		if isMaker {
			subject += fmt.Sprintf(", from %s %s", source.Kind, source.Name)
		}
		f := n.finding(fmt.Sprintf("The pod needs %s, but %s.", subject, problem))
		f.Advice = advice
		f.Related = []finding.Related{{At: rule.At(source.Root().Get("metadata", "name")), Note: "made here"}}
		p.Report(f)
	}
}

// startsNoPodYet reports whether a workload is applied with no pod that a tool could wait for.
func startsNoPodYet(r *manifest.Resource) bool {
	spec := r.Root().Get("spec")
	return r.Kind == "CronJob" || spec.TextOf("replicas") == "0"
}

// whyLate says how a resource is not there in its user's turn, and what to do. It returns "" if it is there.
func whyLate(user, source *manifest.Resource, isMaker bool) (problem, advice string) {
	hasAny := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return user.Annotation(key) != "" || source.Annotation(key) != "" })
	}
	isOpen := func(key string) bool { return workload.IsPlaceholder(user.Annotation(key) + source.Annotation(key)) }
	switch {
	case slices.ContainsFunc([]string{argoHook, argoWave, helmHook, helmWeight}, isOpen):
		return "", ""
	case hasAny(argoHook, argoWave):
		return lateInArgo(user, source), "Give the " + source.Kind + " an earlier phase or wave than this " + user.Kind + "."
	case hasAny(helmHook):
		return lateInHelm(user, source, isMaker), fmt.Sprintf(
			"Make the %s a hook that runs earlier and is not deleted on success, or run this %s later.", source.Kind, user.Kind)
	default:
		return "", ""
	}
}

// phase is a part of an install, an upgrade or a sync. The zero phase is no part of it.
type phase uint8

const (
	before phase = iota + 1
	during
	after
)

// turn is when a tool makes a resource.
type turn struct {
	phase  phase
	weight int
}

func (t turn) isAfter(other turn) bool {
	return cmp.Or(cmp.Compare(t.phase, other.phase), cmp.Compare(t.weight, other.weight)) > 0
}

// listed returns the items of an annotation that is a list with commas, in lower case, since Helm takes any.
func listed(r *manifest.Resource, key string) []string {
	return strings.FieldsFunc(strings.ToLower(r.Annotation(key)), func(r rune) bool { return r == ',' || r == ' ' })
}

// weightOf reads a weight or wave as the tools do, to which anything but a number is 0.
func weightOf(text string) int {
	weight, _ := strconv.Atoi(text)
	return weight
}

// helmTurn returns the first turn of a resource in an install or an upgrade.
func helmTurn(r *manifest.Resource, operation string) turn {
	switch events, weight := listed(r, helmHook), weightOf(r.Annotation(helmWeight)); {
	case len(events) == 0:
		return turn{during, 0}
	case slices.Contains(events, "pre-"+operation):
		return turn{before, weight}
	case slices.Contains(events, "post-"+operation):
		return turn{after, weight}
	default:
		return turn{}
	}
}

func lateInHelm(user, source *manifest.Resource, isMaker bool) string {
	// What a controller made may outlive the request for it, as a Certificate's Secret does.
	isRemoved := !isMaker && source.Annotation(helmHook) != "" && slices.Contains(listed(source, helmDeletion), "hook-succeeded")
	isAwaited := user.Kind == "Job" || user.Kind == "Pod" || user.Annotation(helmHook) == ""
	for _, operation := range []string{"install", "upgrade"} {
		need, made := helmTurn(user, operation), helmTurn(source, operation)
		isLeftFromInstall := operation == "upgrade" && helmTurn(source, "install").phase != 0 && !isRemoved
		isMadeAgain := need.phase == after && slices.Contains(listed(source, helmHook), "post-"+operation)
		switch {
		case need.phase == 0 || isLeftFromInstall:
		case made.phase == 0:
			return fmt.Sprintf("that is a hook for %s only, so helm %s does not make it", source.Annotation(helmHook), operation)
		case made.isAfter(need) && isAwaited:
			return fmt.Sprintf("helm %s starts this %s first, %s, and makes that only later, %s", operation, user.Kind, need.inHelm(operation), made.inHelm(operation))
		case isRemoved && made.phase < need.phase && !isMadeAgain:
			return fmt.Sprintf("Helm deletes that when the pre-%s hooks have succeeded", operation)
		}
	}
	return ""
}

func (t turn) inHelm(operation string) string {
	switch t.phase {
	case before:
		return fmt.Sprintf("as a pre-%s hook of weight %d", operation, t.weight)
	case after:
		return fmt.Sprintf("as a post-%s hook of weight %d", operation, t.weight)
	default:
		return "with the release"
	}
}

// argoPhases also has the Helm hooks that Argo CD takes for its own.
var argoPhases = map[string]phase{
	"presync": before, "pre-install": before, "pre-upgrade": before, "sync": during,
	"postsync": after, "post-install": after, "post-upgrade": after,
}

// argoTurn returns the first turn of a resource in a sync.
func argoTurn(r *manifest.Resource) turn {
	hooks := listed(r, argoHook)
	if len(hooks) == 0 {
		hooks = listed(r, helmHook)
	}
	t := turn{weight: weightOf(cmp.Or(r.Annotation(argoWave), r.Annotation(helmWeight)))}
	if len(hooks) == 0 {
		t.phase = during
	}
	for _, hook := range hooks {
		if p := argoPhases[hook]; p != 0 && (t.phase == 0 || p < t.phase) {
			t.phase = p
		}
	}
	return t
}

func lateInArgo(user, source *manifest.Resource) string {
	need, made := argoTurn(user), argoTurn(source)
	if need.phase == 0 || !made.isAfter(need) {
		return ""
	}
	return fmt.Sprintf("Argo CD waits for this %s in %s, and makes that only later, in %s", user.Kind, need.inArgo(), made.inArgo())
}

func (t turn) inArgo() string {
	return fmt.Sprintf("wave %d of %s", t.weight, [...]string{before: "PreSync", during: "Sync", after: "PostSync"}[t.phase])
}
