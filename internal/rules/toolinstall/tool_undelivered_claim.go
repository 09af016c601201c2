package toolinstall

import (
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// checkNewClaims reports a step that ends its container by writing into a directory which a new claim lacks.
func checkNewClaims(p *rule.Pass, c *startup.Container) {
	isNew := func(m *startup.Mount) bool {
		return m != nil && m.HasKind(workload.Claim) && p.Inventory.Storage(c.Pod, m.Volume.Volume).IsNew()
	}
	needsDirectory := func(w shell.Write) bool {
		return w.Place.Parent != nil && w.Place.Parent.Maybe && isNew(c.MountOf(w.Place))
	}
	if c.Pod.Omits(workload.Additions) || !slices.ContainsFunc(c.Main().Writes, needsDirectory) {
		return
	}
	for _, f := range diagnosis.Failures(c.OnNewVolumes(), diagnosis.MissingDirectory) {
		if f.Stops && isNew(f.Mount()) {
			report := absentDirectory(f)
			report.Severity, report.Stops, report.NeverReady = finding.Warning, false, false
			report.Problem += " A new claim is empty, and no earlier step makes it."
			scriptedit.Report(p, c, report)
		}
	}
}
