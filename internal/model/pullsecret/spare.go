package pullsecret

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// Spare returns a Secret beside the pod that serves a pull from a private
// registry, and that nothing in the input mentions. It is nil if there is none.
func (p *Pod) Spare(pull Pull) *Secret {
	if pull.Origin.Access != Private {
		return nil
	}
	spares := inventory.Memo(p.inventory, spareKey{}, findSpares)[p.inventory.Namespace(p.Resource)]
	if i := slices.IndexFunc(spares, func(s *Secret) bool { return s.Serves(pull) }); i >= 0 {
		return spares[i]
	}
	return nil
}

type spareKey struct{}

// findSpares lists the spare Secrets of each namespace.
func findSpares(x *inventory.View) map[string][]*Secret {
	var candidates []*Secret
	for r := range x.OfKind("Secret") {
		if s := Read(x, r); s.Known() && s.Declared == s.Held && !isInUse(x, r) {
			candidates = append(candidates, s)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	// A build may push with it, or an operator take its name from any field.
	mentioned := map[string]bool{}
	for r := range x.All() {
		noteTexts(r.Root().Get("spec"), mentioned)
	}
	spares := map[string][]*Secret{}
	for _, s := range candidates {
		namespace := x.Namespace(s.Resource)
		if len(spares[namespace]) < maxPrecedents && !slices.ContainsFunc(workload.NamesOf(s.Resource), func(name string) bool { return mentioned[name] }) {
			spares[namespace] = append(spares[namespace], s)
		}
	}
	return spares
}

func isInUse(x *inventory.View, secret *manifest.Resource) bool {
	return inventory.IsCopied(secret) || UsageIn(x, x.Namespace(secret)).Named(workload.NamesOf(secret)...)
}

func noteTexts(v manifest.Value, texts map[string]bool) {
	texts[v.Text()] = true
	for child := range v.Children() {
		noteTexts(child, texts)
	}
}
