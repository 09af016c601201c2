package report

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/rules/finding"
)

// condensed returns the entries for a format that people read. Of the notes that most
// manifests would get, the first of each kind stands for all, so that they do not bury the rest.
func (r *Report) condensed() []entry {
	type kind struct {
		rule, repair string
		applied      bool
	}
	entries := make([]entry, 0, len(r.entries))
	first, others := map[kind]int{}, map[int]int{}
	for _, e := range r.entries {
		if e.Routine && e.Severity == finding.Info {
			k := kind{rule: e.Rule, applied: e.Applied}
			if e.Repair != nil {
				k.repair = e.Repair.Summary
			}
			if i, told := first[k]; told {
				others[i]++
				continue
			}
			first[k] = len(entries)
		}
		entries = append(entries, e)
	}
	for i, n := range others {
		entries[i].Advice = strings.TrimSpace(fmt.Sprintf("%s The same holds in %s; a JSON report lists them all.", entries[i].Advice, Count(n, "more place")))
	}
	return entries
}
