package remedy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// ForNeeds starts the report of unmet needs that one field causes. It is a warning, since it rests on a profile.
// The problem continues "Container web runs IMAGE, which". It has a repair only if the profile names one.
func ForNeeds(c *startup.Container, unmet []need.Unmet, at manifest.Span, problem string, args ...any) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, At: at, Symptom: unmet[0].Need.Symptom,
		Problem: fmt.Sprintf("%s runs %s, which %s", diagnosis.CommandOf(c).Actor(), program(c), fmt.Sprintf(problem, args...)),
	}
	var advice []string
	for _, u := range unmet {
		if u.Need.Symptom == "" {
			f.Symptom, f.Stops = "The container exits with an error: CrashLoopBackOff.", true
		}
		if u.Need.Advice != "" && !slices.Contains(advice, u.Need.Advice) {
			advice = append(advice, u.Need.Advice)
		}
		related := finding.Related{At: u.At, Note: "asked for here"}
		if u.At.Exists() && !u.At.SameStart(at) && !slices.Contains(f.Related, related) {
			f.Related = append(f.Related, related)
		}
		f.Repair = cmp.Or(f.Repair, named(c, u))
	}
	f.Advice = strings.Join(advice, " ")
	return f
}

// program names the image that a profile is for, or the program where the profile holds for any image.
func program(c *startup.Container) string {
	if outcome := need.Of(c); outcome.Profile.AnyImage {
		return outcome.Program
	}
	name, _, _ := strings.Cut(c.Image, "@")
	return rule.Show(name)
}

// named returns the repair that a need's profile gives.
func named(c *startup.Container, u need.Unmet) *finding.Repair {
	switch repair := u.Need.Repair; {
	case u.Env != "":
		name, value, _ := strings.Cut(u.Env, "=")
		return Variable(c, name, value)
	case repair.Arg != "" && need.Of(c).Direct:
		return scriptedit.New(manifest.Append(c.Args, manifest.String(repair.Arg))).Repair("add the argument %s", repair.Arg)
	case repair.MountPath != "" && u.Mount != nil:
		return scriptedit.New(manifest.Set(u.Mount.Field.Get("mountPath"), manifest.String(repair.MountPath))).Repair("mount it at %s", repair.MountPath)
	}
	return nil
}

// AsAccount starts the container as the account of its image's profile, if all needs are then met.
// Files that outlast the pod may belong to another.
func AsAccount(c *startup.Container) *finding.Repair {
	if WritesLastingFiles(c) || !need.WorksAsAccount(c) {
		return nil
	}
	account := need.Of(c).Profile.Account
	return runAs(c, account.UID, account.GID)
}

// WritesLastingFiles reports whether the container can write to a volume that outlasts the pod.
func WritesLastingFiles(c *startup.Container) bool {
	return slices.ContainsFunc(c.Mounts, func(m *startup.Mount) bool {
		return m.Volume != nil && !m.IsReadOnly() && !m.HasKind(workload.EmptyDir)
	})
}
