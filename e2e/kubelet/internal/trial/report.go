package trial

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// foundTarget is the percentage of failing pods that must get a finding about the step that failed.
const foundTarget = 95

// disagreement is a way in which podmend and the kubelet can differ. It names a folder.
type disagreement string

const (
	reportedShort disagreement = "reported"
	serverShort   disagreement = "server"

	// Of a pod that works.
	falseError   disagreement = "error-on-working"
	falseWarning disagreement = "warning-on-working"
	safeStops    disagreement = "safe-repair-stops"
	unsafeStops  disagreement = "unsafe-repair-stops"

	// Of a pod that fails.
	missed     disagreement = "failure-missed"
	otherStep  disagreement = "finding-elsewhere"
	unrepaired disagreement = "repair-not-enough"
	noRepair   disagreement = "no-repair"
)

func (t *Trial) disagreements() []disagreement {
	var found []disagreement
	note := func(d disagreement, holds bool) {
		if holds {
			found = append(found, d)
		}
	}
	works, alarmed, changed := t.original.Works, t.has("error") || t.has("warning"), t.unsafe.manifest != t.original.manifest
	note(falseError, works && t.has("error"))
	note(falseWarning, works && t.has("warning"))
	note(safeStops, works && !t.safe.Works)
	note(unsafeStops, works && !t.unsafe.Works)
	note(missed, !works && !alarmed)
	note(otherStep, !works && alarmed && !t.found())
	note(unrepaired, !works && changed && !t.unsafe.Works)
	note(noRepair, !works && t.found() && !changed)
	return found
}

// Report is the result of a run.
type Report struct {
	verdicts                       []string // a line for each reported failure, and each server's pod that falls short
	scriptedFailing, scriptedFound int
	working, failing, repaired     int
	finders                        map[string]int // by rule, the failing pods that it found
	disagreements                  map[disagreement][]*Trial
}

// NewReport takes the trials of [ReportedCases], in their order, and of the generated cases.
func NewReport(reported, generated []Trial) *Report {
	r := &Report{finders: map[string]int{}, disagreements: map[disagreement][]*Trial{}}
	for i := range reported {
		t := &reported[i]
		verdict := "fails as podmend says, and works after its repair"
		if err := reportedFailures[i].check(t); err != nil {
			verdict = "SHORT: " + err.Error()
			r.disagreements[reportedShort] = append(r.disagreements[reportedShort], t)
		}
		r.verdicts = append(r.verdicts, fmt.Sprintf("%-24s%s", t.name, verdict))
	}
	for i := range generated {
		t := &generated[i]
		for _, d := range t.disagreements() {
			r.disagreements[d] = append(r.disagreements[d], t)
		}
		if t.original.Works {
			r.working++
			continue
		}
		for _, rule := range t.finders() {
			r.finders[rule]++
		}
		if r.failing++; t.scripted {
			r.scriptedFailing++
			if t.found() {
				r.scriptedFound++
			}
		}
		if t.unsafe.Works {
			r.repaired++
		}
	}
	return r
}

func (r *Report) count(d disagreement) int { return len(r.disagreements[d]) }

// figure is a share of pods, with its target if it has one.
type figure struct {
	measure  string
	pods, of int
	target   string
	short    bool
}

func (r *Report) figures() []figure {
	const fewest = 20 // Among fewer, a single miss would fall short.
	found := r.failing - r.count(missed) - r.count(otherStep)
	return []figure{
		{"Errors on pods that work", r.count(falseError), r.working, "0", r.count(falseError) > 0},
		{"Working pods that a safe repair stops", r.count(safeStops), r.working, "0", r.count(safeStops) > 0},
		{"Failing pods found at the step that failed", found, r.failing, fmt.Sprint(foundTarget, "%"), 100*found < foundTarget*r.failing},
		{"  of those with an entrypoint script", r.scriptedFound, r.scriptedFailing, fmt.Sprint(foundTarget, "%"), r.scriptedFailing >= fewest && 100*r.scriptedFound < foundTarget*r.scriptedFailing},
		{measure: "Failing pods with only other findings", pods: r.count(otherStep), of: r.failing},
		{measure: "Failing pods that work after --fix unsafe", pods: r.repaired, of: r.failing},
		{measure: "Warnings on pods that work", pods: r.count(falseWarning), of: r.working},
	}
}

// Short tells whether a reported failure or a figure misses its target.
func (r *Report) Short() bool {
	return r.count(reportedShort)+r.count(serverShort) > 0 || slices.ContainsFunc(r.figures(), func(f figure) bool { return f.short })
}

// String gives the reported failures, the rules that found generated ones, and the figures.
func (r *Report) String() string {
	lines := slices.Concat(r.verdicts, []string{""}, r.foundByRule(), []string{""})
	for _, f := range r.figures() {
		line := fmt.Sprintf("%-44s%4d of %-4d%6.1f%%", f.measure, f.pods, f.of, 100*float64(f.pods)/float64(max(f.of, 1)))
		if f.short {
			line += "  SHORT: must reach " + f.target
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n") + "\n"
}

// foundByRule shows which kinds of fault the run has tried.
func (r *Report) foundByRule() []string {
	lines := []string{"Failing pods found, by rule:"}
	for _, rule := range slices.Sorted(maps.Keys(r.finders)) {
		lines = append(lines, fmt.Sprintf("  %-42s%4d", rule, r.finders[rule]))
	}
	return lines
}

// Save replaces dir with a folder per kind of disagreement, and a file per pod in it.
func (r *Report) Save(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for d, trials := range r.disagreements {
		folder := filepath.Join(dir, string(d))
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		for _, t := range trials {
			if err := os.WriteFile(filepath.Join(folder, t.name+".yaml"), []byte(t.record()), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// record is a YAML stream of the manifest, the config and the lock, below
// comments that tell what podmend and the kubelet said.
func (t *Trial) record() string {
	notes := []string{"podmend:"}
	for _, f := range t.findings {
		notes = append(notes, fmt.Sprintf("  %s %s, %s %s at %s: %s", f.Severity, f.Rule, f.Resource.Kind, f.Resource.Name, f.Field, f.Message))
	}
	notes = append(notes, t.original.describe())
	if t.safe.manifest != t.original.manifest {
		notes = append(notes, udiff.Unified("original", "safe", t.original.manifest, t.safe.manifest), t.safe.describe())
	}
	if t.unsafe.manifest != t.safe.manifest {
		notes = append(notes, udiff.Unified("original", "unsafe", t.original.manifest, t.unsafe.manifest), t.unsafe.describe())
	}
	comments := "# " + strings.ReplaceAll(strings.Join(notes, "\n"), "\n", "\n# ") + "\n"
	return strings.Join([]string{strings.ReplaceAll(comments, "\r", `\r`), t.original.manifest, t.config, t.lock, t.snapshot}, "---\n")
}

func (v version) describe() string {
	verdict := "kubelet: works"
	if !v.Works {
		verdict = "kubelet: fails"
	}
	for _, s := range v.Symptoms {
		verdict += fmt.Sprintf(" [%s]", strings.TrimSpace(fmt.Sprint(s.Step(), " ", s.Container)))
	}
	return strings.Join(slices.Concat([]string{verdict}, v.Account), "\n  ")
}
