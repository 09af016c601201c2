package app

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/output/trace"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Traced is the result of Trace.
type Traced struct {
	Result
	Pods []trace.Trace
}

// Trace tells the start of the pods that a name stands for, or of all if it is "".
func (in *Input) Trace(name string) (*Traced, error) {
	wanted, err := in.podsNamed(name)
	if err != nil {
		return nil, err
	}
	t := &Traced{Result: in.newResult(nil)}
	for _, a := range in.Apps {
		if !slices.ContainsFunc(a.pods(), wanted) {
			continue
		}
		outcome, err := a.judge()
		if err != nil {
			return nil, err
		}
		t.add(a, outcome)
		origin, owned := a.origin(), byOwner(outcome.Findings)
		err = engine.Follow(a.input(a.Resources()), wanted, func(start *startup.Start) {
			t.Pods = append(t.Pods, trace.Of(start, owned[start.Pod.Resource], origin))
		})
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

func byOwner(findings []finding.Finding) map[*manifest.Resource][]finding.Finding {
	owned := map[*manifest.Resource][]finding.Finding{}
	for _, f := range findings {
		owned[f.Owner] = append(owned[f.Owner], f)
	}
	return owned
}

// podsNamed takes a workload's name, alone or after its kind or namespace. Failing that, it takes the
// name of a running pod, which starts with that of its workload.
func (in *Input) podsNamed(name string) (func(*workload.Pod) bool, error) {
	if name == "" {
		return func(*workload.Pod) bool { return true }, nil
	}
	qualifier, bare := path.Split(name)
	qualifies := func(pod *workload.Pod) bool {
		r := pod.Resource
		return qualifier == "" || qualifier == r.Namespace+"/" || strings.EqualFold(qualifier, r.Kind+"/") || qualifier == "pod/"
	}
	var names []string
	var longest string
	for _, a := range in.Apps {
		for _, pod := range a.pods() {
			own := pod.Resource.Name
			if names = append(names, own); qualifies(pod) && strings.HasPrefix(bare+"-", own+"-") && len(own) > len(longest) {
				longest = own
			}
		}
	}
	if longest != "" {
		return func(pod *workload.Pod) bool { return qualifies(pod) && pod.Resource.Name == longest }, nil
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if nearest, ok := suggest.Nearest(bare, names); ok {
		return nil, fmt.Errorf("no workload is called %q; did you mean %q?", name, nearest)
	}
	return nil, fmt.Errorf("no workload is called %q; the input has %s", name, cmp.Or(report.FirstFew(names), "none"))
}
