package gate

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/rules/finding"
)

// SpellsOutDefaults reports whether a repair only writes what the API server
// fills in. It changes nothing in the cluster, so even an immutable template takes it.
func SpellsOutDefaults(repair *finding.Repair) bool {
	return !slices.ContainsFunc(repair.Edits, func(e manifest.Edit) bool {
		return e.At().Exists() || e.At().Key() != "protocol" || e.After() != port.TCP
	})
}

// correctsProtocol reports whether an edit corrects a protocol's letter case,
// or parts a duplicate port as its name or its twin shows.
func (r *review) correctsProtocol(e manifest.Edit) bool {
	field := e.At().Value
	if field.Key() != "protocol" {
		return false
	}
	lists := [][]port.Port{port.OfService(field.Resource())}
	for _, pod := range r.before.Pods(field.Resource()) {
		for _, c := range pod.Containers {
			lists = append(lists, port.OfContainer(c))
		}
	}
	partsDuplicate := func(c port.Collision) bool {
		return c.Certain && c.Meant == e.After() && c.Wrong.Field == field.Parent()
	}
	return strings.ToUpper(strings.TrimSpace(field.Text())) == e.After() ||
		slices.ContainsFunc(lists, func(ports []port.Port) bool {
			return slices.ContainsFunc(port.WiringOf(r.before).Collisions(ports), partsDuplicate)
		})
}
