package inventory

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Filling says whether a pod of the input adds keys to a ConfigMap or Secret once that is applied.
type Filling uint8

// The degrees of evidence.
const (
	// NotFilled has none.
	NotFilled Filling = iota
	// MayBeFilled has a role that may change or make any object of its kind, a container
	// anywhere that may patch it, or an unknown operator's resource that names it.
	MayBeFilled
	// Filled is named by a Job or init container together with its kind, or by a role that may change it.
	Filled
)

// Filling looks for what adds keys to a ConfigMap or Secret. It reads the whole input, so it is for when a key is missing.
func (v *View) Filling(r *manifest.Resource) Filling {
	key := fillersKey{strings.ToLower(r.Kind), v.Namespace(r)}
	found := Memo(v, key, key.find)
	isOperators := func(name manifest.Value) bool {
		return MayMakeAnything(name.Resource()) && len(v.Pods(name.Resource())) == 0 && !name.Parent().Has("key")
	}
	switch patchers := (patchersKey{key.kind}); {
	case found.name(r):
		return Filled
	case found.anyName, v.MayCreate(r.Kind, key.namespace), Memo(v, patchers, patchers.find).name(r), slices.ContainsFunc(v.Mentions(r), isOperators):
		return MayBeFilled
	default:
		return NotFilled
	}
}

// MayWrite reports whether a Job or init container names an object together with its kind, or a role that may change it does.
func (v *View) MayWrite(kind, namespace, name string) bool {
	key := fillersKey{strings.ToLower(kind), namespace}
	return Memo(v, key, key.find).names[name]
}

// fillersKey has its kind in lower case.
type fillersKey struct{ kind, namespace string }

type fillers struct {
	names   map[string]bool
	anyName bool
}

func (f fillers) name(r *manifest.Resource) bool {
	return slices.ContainsFunc(workload.NamesOf(r), func(name string) bool { return f.names[name] })
}

// patchersKey has its kind in lower case.
type patchersKey struct{ kind string }

var writingVerb = memo.Regexp(`\b(patch|PATCH|apply|replace)\b`)

// find looks at all containers, in any namespace. A server that only names an object more likely reads it.
func (k patchersKey) find(v *View) fillers {
	found := fillers{names: map[string]bool{}}
	for r := range v.All() {
		for _, p := range v.Pods(r) {
			for _, c := range p.Containers {
				if text := v.instructions(c); writingVerb().MatchString(text) {
					found.addMentions(text, k.kind)
				}
			}
		}
	}
	return found
}

func (k fillersKey) find(v *View) fillers {
	found := fillers{names: map[string]bool{}}
	for r := range v.OfKind("ClusterRole" + rbacGroup) {
		found.addRole(r, k.kind+"s")
	}
	for r := range v.In(k.namespace) {
		if r.Kind == "Role" {
			found.addRole(r, k.kind+"s")
		}
		for _, p := range v.Pods(r) {
			for _, c := range p.Containers {
				if runsOnce(c) {
					found.addMentions(v.instructions(c), k.kind)
				}
			}
		}
	}
	return found
}

func (f *fillers) addRole(role *manifest.Resource, resource string) {
	for _, rule := range role.Root().Get("rules").Items() {
		if !(right{"update", "", resource}).isGivenBy(rule) && !(right{"patch", "", resource}).isGivenBy(rule) {
			continue
		}
		f.anyName = f.anyName || rule.Get("resourceNames").Len() == 0
		for _, name := range rule.Get("resourceNames").Items() {
			f.names[name.Text()] = true
		}
	}
}

var objectName = memo.Regexp(`[a-z0-9][-a-z0-9.]*`)

// shortNames are what kubectl also takes for a kind.
var shortNames = map[string]string{"configmap": "cm", "serviceaccount": "sa"}

// addMentions takes each word of a text that speaks of the kind for the name of an object.
func (f *fillers) addMentions(text, kind string) {
	words := objectName().FindAllString(text, -1)
	if strings.Contains(strings.ToLower(text), kind) || slices.Contains(words, shortNames[kind]) {
		for _, word := range words {
			f.names[word] = true
		}
	}
}

func runsOnce(c *workload.Container) bool {
	policy := c.Pod.Spec.TextOf("restartPolicy")
	isJob := policy == "Never" || policy == "OnFailure" || c.Omits(workload.Parameters)
	return isJob || c.Role == workload.Init
}

// instructions returns all that tells a container what to do: its command line and postStart hook, its literal env, and the files of ConfigMaps that those name.
func (v *View) instructions(c *workload.Container) string {
	texts := []string{c.Script.Text()}
	for _, item := range slices.Concat(c.Command.Items(), c.Args.Items(), c.Field.Get("lifecycle", "postStart", "exec", "command").Items()) {
		texts = append(texts, item.Text())
	}
	line := strings.Join(texts, " ")
	for _, entry := range c.EnvEntries() {
		if entry.Has("value") {
			texts = append(texts, entry.TextOf("name")+"="+entry.TextOf("value"))
		}
	}
	for _, volume := range c.Pod.Volumes {
		for _, ref := range volume.DataRefs() {
			if data := v.Data(ref.Kind, v.Namespace(c.Pod.Resource), ref.Name); data != nil {
				for _, key := range data.Keys {
					if strings.Contains(line, key) {
						texts = append(texts, data.Value(key).Text())
					}
				}
			}
		}
	}
	return strings.Join(texts, "\n")
}
