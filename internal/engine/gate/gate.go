// Package gate decides which repairs are safe. A safe repair is applied by default, so it must
// lose nothing that may work today. A rule can only ask for that. The gate looks at what the
// edits really do, and grants it on one of three grounds:
//
//  1. The edits write what the API server would default to.
//  2. The pod is proven never to become Ready.
//  3. The pod may be running, and each edit is of a kind in [changes] and meets its condition.
package gate

import (
	"cmp"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// maxEdits bounds the repairs that can be safe, since each edit is held against each container.
const maxEdits = 256

// Gate judges the repairs for one version of the resources. It is safe for concurrent use.
type Gate struct {
	// World lacks its view, which the gate takes from Inventory.
	World     rule.World
	Inventory *inventory.Inventory
	// Apply returns the edited resources by their positions in Inventory.
	Apply func([]manifest.Edit) (map[int]*manifest.Resource, error)
	// NeverReady reports whether a resource has a finding at a place, which proves that its pod never becomes Ready.
	NeverReady func(owner *manifest.Resource, at manifest.Span) bool
}

// Verdict is the gate's answer for one repair.
type Verdict struct {
	Safe bool
	// Risk is a sentence on what the repair could harm. It is empty where the gate has no more to say.
	Risk string
}

// Judge gives the verdict on a finding's repair.
func (g *Gate) Judge(f *finding.Finding) Verdict {
	if SpellsOutDefaults(f.Repair) {
		return Verdict{Safe: f.Repair.AsksSafe}
	}
	if len(f.Repair.Edits) > maxEdits {
		return Verdict{}
	}
	r := newReview(g, f)
	effects, understood := r.effects()
	for _, e := range effects {
		if risk := e.lasting.risk(r, e.pod); risk != "" {
			return Verdict{Risk: risk}
		}
	}
	if !f.Repair.AsksSafe {
		return Verdict{}
	}
	for _, e := range r.edits {
		target := e.At().Resource()
		if risk := cmp.Or(immutableData(target), r.immutableJob(target), r.hasOnlyMounters(e)); risk != "" {
			return Verdict{Risk: risk}
		}
	}
	for _, e := range slices.DeleteFunc(effects, func(e effect) bool { return r.podNeverReady(e.pod) }) {
		if risk := e.running.risk(r, e.pod); risk != "" {
			return Verdict{Risk: risk}
		}
	}
	return Verdict{Safe: understood}
}

func immutableData(target *manifest.Resource) string {
	if !target.Root().IsTrue("immutable") {
		return ""
	}
	return "The " + target.Kind + " is immutable: give the repaired one a new name."
}

// immutableJob guards a Job that may have run, since the next sync would fail on it. Hooks are made anew each time.
func (r *review) immutableJob(target *manifest.Resource) string {
	isJob := target.Kind == "Job" && target.Group() == "batch"
	isHook := target.Annotation("helm.sh/hook") != "" || target.Annotation("argocd.argoproj.io/hook") != ""
	if !isJob || isHook || r.neverReady(target) {
		return ""
	}
	return "A Job's template is immutable: delete the Job before you apply the change."
}
