package object

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var invalidRule = &rule.Rule{
	Name:     "object-invalid",
	Family:   "object",
	Step:     finding.Admit,
	General:  true,
	Resource: checkObject,
	Doc: rule.Doc{
		Finds: "A workload, Service, ConfigMap, Secret, claim or ServiceAccount that the API server refuses.",
		Why: "The server takes only known fields of the right type, and then validates them: names and labels, required fields, ranges, duplicates, " +
			"a selector against its template, requests against limits. Some clients drop an unknown field instead, and the pod starts without it. " +
			"The node refuses an image's name that is not one, and a mount on `/`.",
		Repair: "Mends what has one answer: a misspelt key or word, a field on the wrong level, quotes that are missing or too many, " +
			"a map that should be a list, a missing selector or apiVersion. It is unsafe. " +
			"Under kustomize a number is quoted as kustomize read it, which makes `1.1` of `1.10`.",
		Limits: "An unknown field that resembles nothing may be newer than podmend, and is a warning. So is a refusal that depends on " +
			"the release when `kubernetesVersion` is not given, and a word in capitals that a script may replace. It is silent on patches, encrypted objects, custom kinds, values that are yet to be substituted, " +
			"and faults that another rule reports. What only follows from a misspelt, misplaced or mistyped field gets no finding of its own. " +
			"It knows no webhook, no range of node ports or addresses, and not what an update may change. See [the comparison](apiserver.md).",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      imagePullPolcy: Always
      env:
        - name: PORT
          value: 8080
`,
	},
}

func checkObject(p *rule.Pass) {
	kind := kindOf(p.Resource)
	if kind == nil {
		checkKindGiven(p)
		return
	}
	if isExempt(p) {
		return
	}
	o := object{Pass: p, kind: kind}
	o.checkType()
	if refusals := kind.Review(p.Resource, p.Cluster.Version); len(refusals) > 0 {
		o.judge(refusals)
	}
}

// object is the judgement of one resource.
type object struct {
	*rule.Pass
	kind *apiserver.Kind
	// faulty holds the fields that have a fault already, and aboveFault all that lead to one.
	faulty, aboveFault map[manifest.Value]bool
	// hasStrays is set if some key is not where it belongs.
	hasStrays bool
}

// judge gives each fault one finding. A field that cannot be decoded makes the
// server refuse others too, so those come first, and explain the rest.
func (o *object) judge(refusals []apiserver.Refusal) {
	o.faulty, o.aboveFault = map[manifest.Value]bool{}, map[manifest.Value]bool{}
	var strays []stray
	var mistyped, rest []apiserver.Refusal
	for _, r := range refusals {
		switch {
		case isUnsettled(r, o.kind) || o.isFormerField(r.At):
			o.blame(r.At)
		case r.Reason == apiserver.Unknown:
			strays = append(strays, o.findHome(r.At))
		case r.Reason != apiserver.Mistyped:
			rest = append(rest, r)
		default:
			if s, swallowed := o.swallowedByMap(r.At); swallowed {
				strays = append(strays, s)
			} else {
				mistyped = append(mistyped, r)
			}
		}
	}
	o.hasStrays = len(strays) > 0
	o.reportStrays(strays)
	for _, r := range mistyped {
		o.reportRefusal(r)
	}
	for _, r := range rest {
		if mayBeInBase := mayHaveBase(o.Pass) && (restsOnAbsence(r) || isWildcard(r.At)); !mayBeInBase && !o.isExplained(r) {
			o.reportRefusal(r)
		}
	}
}

func (o *object) blame(v manifest.Value) {
	o.faulty[v] = true
	for v = v.Parent(); v.Valid(); v = v.Parent() {
		o.aboveFault[v] = true
	}
}

// isExplained reports whether a field that takes part in a refusal is, holds or lies in one with a fault.
func (o *object) isExplained(r apiserver.Refusal) bool {
	return slices.ContainsFunc(fieldsOf(r), func(v manifest.Value) bool {
		if o.aboveFault[v] {
			return true
		}
		for ; v.Valid(); v = v.Parent() {
			if o.faulty[v] {
				return true
			}
		}
		return false
	})
}

func fieldsOf(r apiserver.Refusal) []manifest.Value {
	return append([]manifest.Value{r.At}, r.Others...)
}

func (o *object) reportRefusal(r apiserver.Refusal) {
	o.blame(r.At)
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(r.At), YieldsAt: r.Others, Problem: problem(r), Repair: o.repair(r),
		Symptom: fmt.Sprintf("The API server refuses the %s.", o.kind.Name), Otherwise: advice(r),
	}
	for _, other := range r.Others {
		if other.IsScalar() {
			f.Related = append(f.Related, finding.Related{At: rule.At(other), Note: "conflicts with this"})
		}
	}
	// A rule that reads a Secret's values reports them at its type.
	if root := o.Resource.Root(); o.Resource.IsSecret() && r.At.Parent() == root.Get("data") {
		f.YieldsAt = append(slices.Clip(f.YieldsAt), root.Get("type"))
	}
	if r.Reason == apiserver.Unrunnable {
		f.Step, f.Symptom = finding.Pull, "The API server takes it, but the container is never created."
	}
	if condition := assumption(r.Depends); condition != "" {
		f.Severity, f.Advice = finding.Warning, condition
	} else if f.Repair == nil && mayBeStandIn(r) {
		f.Severity, f.Advice = finding.Warning, "If a script replaces this word, check what the script writes."
	} else if f.Repair == nil && r.Reason == apiserver.Mistyped {
		f.Meant = asWords(r.At, o.kind.ShapeAt(r.At))
	}
	o.report(f)
}

// report fills in what all findings of the rule share.
func (o *object) report(f finding.Finding) {
	f.YieldsAt, f.Stops, f.Container = append(f.YieldsAt, f.At.Value), true, containerOf(f.At.Value)
	if f.Repair != nil && f.Severity == finding.Error {
		f.Meant = f.Repair.Edits
	}
	if f.Repair != nil && o.wouldShowSecret(f.At.Value) {
		f.Repair = nil
	}
	o.Report(f)
}

// wouldShowSecret reports whether the diff of a repair could print a Secret's values. A report
// hides only the entries of data and stringData, so a misplaced value would be shown.
func (o *object) wouldShowSecret(v manifest.Value) bool {
	root := o.Resource.Root()
	return o.kind.Name == "Secret" && (o.hasStrays || !o.Resource.IsSecret() || v == root.Get("data") || v == root.Get("stringData"))
}
