// Package trace tells a pod's start step by step: what podmend knows of each, and from where on it does not.
package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Trace tells of one pod.
type Trace struct {
	heading string
	lines   []line
}

type line struct {
	depth       int
	label, text string
	// mark is Error for what fails and Warning for what is unknown. It is zero for the rest.
	mark finding.Severity
}

// teller writes the trace of one walk.
type teller struct {
	lines   []line
	secrets redact.Secrets
	// findings are the pod's that no line has told yet.
	findings []finding.Finding
	// firstFailure and firstUnknown each name a step, for the closing lines.
	firstFailure, firstUnknown string
}

// Of tells a pod's start, with the findings that its resource owns.
func Of(start *startup.Start, findings []finding.Finding, origin report.Origin) Trace {
	heading := origin.Heading(start.Pod.Resource)
	if start.Pod.Name != "" {
		heading += ", pod " + start.Pod.Name
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		isRoutineNote := f.Routine && f.Severity == finding.Info
		return isRoutineNote || start.IsOfAnotherPod(f.At.Value)
	})
	return Trace{origin.Secrets.Hide(heading), linesOf(start, findings, origin.Secrets)}
}

func linesOf(start *startup.Start, findings []finding.Finding, secrets redact.Secrets) []line {
	if len(start.Walks) == 0 {
		t := &teller{findings: findings, secrets: secrets}
		t.tell(0, func(*finding.Finding) bool { return true })
		return t.lines
	}
	// Architectures on which all goes alike are told together.
	var traces [][]line
	var architectures [][]string
	for _, w := range start.Walks {
		t := &teller{findings: slices.Clone(findings), secrets: secrets}
		t.walk(w)
		i := slices.IndexFunc(traces, func(other []line) bool { return slices.Equal(other, t.lines) })
		if i < 0 {
			i, traces, architectures = len(traces), append(traces, t.lines), append(architectures, nil)
		}
		architectures[i] = append(architectures[i], w.Platform())
	}
	if len(traces) == 1 {
		return traces[0]
	}
	var all []line
	for i, lines := range traces {
		all = append(append(all, line{text: "On " + strings.Join(architectures[i], " and ") + ":"}), lines...)
	}
	return all
}

func (t *teller) add(depth int, label string, mark finding.Severity, format string, args ...any) {
	t.lines = append(t.lines, line{depth, label, t.secrets.Hide(fmt.Sprintf(format, args...)), mark})
}

// unknown adds a line about what podmend cannot see, where it changes what comes after.
func (t *teller) unknown(depth int, label, since, text string) {
	t.add(depth, label, finding.Warning, "%s", text)
	if t.firstUnknown == "" {
		t.firstUnknown = since
	}
}

// tell adds the findings that belong to the last line.
func (t *teller) tell(depth int, belongs func(*finding.Finding) bool) {
	t.findings = slices.DeleteFunc(t.findings, func(f finding.Finding) bool {
		if !belongs(&f) {
			return false
		}
		t.add(depth, "", f.Severity, "%s[%s]: %s", f.Severity, f.Rule, f.Message())
		if f.Severity == finding.Error && t.firstFailure == "" {
			t.firstFailure = strings.TrimSuffix(fmt.Sprintf("%s of %s", f.Step, f.Container), " of ") + " (" + f.Rule + ")"
		}
		return true
	})
}

func (t *teller) walk(w *startup.Walk) {
	t.admit(w)
	t.add(0, "schedule", 0, "%s", describeNodes(w))
	t.tell(1, func(f *finding.Finding) bool { return f.Step == finding.Schedule })
	t.tell(0, func(f *finding.Finding) bool {
		return !slices.ContainsFunc(w.Containers, func(c *startup.Container) bool { return c.Name == f.Container })
	})
	failing := failingIn(w)
	for i, c := range w.Containers {
		if i < failing.index {
			t.add(0, "", 0, "%s %s: passed over, since the pod's status names a later one", roles[c.Role], c.Name)
			t.tell(1, func(f *finding.Finding) bool { return f.Container == c.Name })
			continue
		}
		t.add(0, "", 0, "%s %s", roles[c.Role], c.Name)
		if i == failing.index && failing.state != "" {
			t.add(1, "status", finding.Error, "%s", failing.state)
		}
		t.container(c)
	}
	t.conclude()
}

var roles = map[workload.Role]string{workload.Init: "init container", workload.Sidecar: "sidecar", workload.Main: "container"}

func (t *teller) admit(w *startup.Walk) {
	text := "an operator chooses the ServiceAccount"
	if w.Pod.AccountName != "" {
		text = "as ServiceAccount " + w.Pod.AccountName
	}
	t.add(0, "admit", 0, "%s", text)
	if w.Pod.Omits(workload.Additions) {
		t.unknown(0, "", "admit: an operator adds to the pod", "unknown: an operator may add containers, mounts and variables")
	}
	if paths := w.Injection.Paths; len(paths) > 0 {
		t.add(0, "", finding.Warning, "unknown: what an injector mounts at %s", report.FirstFew(paths))
	}
	t.tell(1, func(f *finding.Finding) bool { return f.Step <= finding.Admit })
}

func describeNodes(w *startup.Walk) string {
	var known []string
	for _, os := range w.Nodes.OS {
		known = append(known, string(os))
	}
	if known = append(known, w.Nodes.Arch...); len(known) == 0 {
		return "on any Linux node; their OS and architecture are unknown"
	}
	return "on nodes with " + strings.Join(known, ", ")
}

func (t *teller) conclude() {
	if t.firstFailure != "" {
		t.add(0, "", finding.Error, "Fails at %s.", t.firstFailure)
	} else {
		t.add(0, "", 0, "No step is known to fail.")
	}
	if t.firstUnknown != "" {
		t.add(0, "", finding.Warning, "Unknown from %s.", t.firstUnknown)
	}
}
