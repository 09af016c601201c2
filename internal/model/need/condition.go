package need

import (
	"iter"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// answer is whether something holds, with the field that makes it so, if one does.
type answer struct {
	holds vfs.Truth
	at    manifest.Span
}

// allHold reports whether each key of a condition holds, and the first field that has a part in that.
func (t *trial) allHold(c *profile.Condition) (holds vfs.Truth, at manifest.Span) {
	holds = vfs.Yes
	for a := range t.answers(c) {
		if holds = holds.And(a.holds); holds == vfs.No {
			break
		}
		if !at.Valid() {
			at = a.at
		}
	}
	return holds, at
}

func (t *trial) anyHolds(c *profile.Condition) vfs.Truth {
	holds := vfs.No
	for a := range t.answers(c) {
		holds = holds.Or(a.holds)
	}
	return holds
}

// answers yields an answer for each key that a condition has, until yield returns false.
func (t *trial) answers(c *profile.Condition) iter.Seq[answer] {
	return func(yield func(answer) bool) {
		_ = ask(yield, c.MountPoint, t.isMountPoint) && ask(yield, c.InMemory, t.isInMemory) && ask(yield, c.Supplied, t.isSupplied) &&
			ask(yield, c.Env, t.hasVariable) && ask(yield, c.Arg, t.hasArgument) && ask(yield, c.Setting, t.hasSetting) &&
			ask(yield, c.Program, t.isProgram) && (c.As == "" || yield(answer{holds: t.runsAs(c.As)})) &&
			(c.Capable.Set == 0 || yield(answer{holds: t.user.Has(c.Capable.Set)}))
	}
}

// ask yields the best answer for a key's items, if it has any, and reports whether to go on.
func ask[T any](yield func(answer) bool, items []T, test func(T) answer) bool {
	best := answer{holds: vfs.No}
	for _, item := range items {
		if a := test(item); best.holds.Or(a.holds) != best.holds {
			best = a
		}
	}
	return len(items) == 0 || yield(best)
}

func (t *trial) isProgram(pattern string) answer {
	return answer{holds: vfs.Is(profile.Patterns{pattern}.Match(t.Program))}
}

func (t *trial) hasArgument(pattern string) answer {
	if i := slices.IndexFunc(t.args, func(w shell.Word) bool { return profile.Patterns{pattern}.Match(w.Text) }); i >= 0 {
		return answer{holds: vfs.Yes, at: written(t.args[i])}
	}
	if t.hasUnknownArgument() {
		return answer{}
	}
	return answer{holds: vfs.No}
}

// hasVariable takes a value that is there and unknown, such as a Secret's, to be not empty.
func (t *trial) hasVariable(test profile.Test) answer {
	test.Name = t.variableLike(test.Name)
	text, set := t.getenv(test.Name)
	passed := passes(test, text)
	if test.Value == nil && text != "" {
		passed = vfs.Yes
	}
	return answer{holds: set.And(passed), at: t.declaration(test.Name)}
}

// variableLike returns the first name in env that a pattern matches, or else the pattern.
func (t *trial) variableLike(pattern string) string {
	if isPattern(pattern) {
		for _, entry := range t.c.EnvEntries() {
			if name := entry.TextOf("name"); (profile.Patterns{pattern}).Match(name) {
				return name
			}
		}
	}
	return pattern
}

func (t *trial) hasSetting(test profile.Test) answer {
	best := answer{holds: vfs.No}
	for _, v := range t.setting(test.Name) {
		best.holds = best.holds.Or(passes(test, v.text))
	}
	return best
}

func passes(test profile.Test, text string) vfs.Truth {
	switch {
	case !shell.Known(text):
		return vfs.Maybe
	case test.Value == nil:
		return vfs.Is(text != "")
	case strings.Contains(text, "$"):
		return vfs.Maybe // A later step may fill it in.
	default:
		return vfs.Is(test.Value.Match(text))
	}
}

// ofPath answers a question about the path that a template names.
func (t *trial) ofPath(template profile.Template, test func(name string) answer) answer {
	values := t.expand(template)
	if len(values) == 0 {
		return answer{holds: vfs.No}
	}
	// A working directory that is not known is taken to be the image's.
	if name, known := t.pathOf(values[0], t.base()); known || name == shell.UnknownDir {
		return test(name)
	}
	return answer{}
}

func (t *trial) isSupplied(template profile.Template) answer {
	return t.ofPath(template, func(name string) answer { return answer{holds: t.supplied(name)} })
}

func (t *trial) isMountPoint(template profile.Template) answer {
	return t.isMounted(template, func(*startup.Volume) bool { return true })
}

func (t *trial) isInMemory(template profile.Template) answer {
	return t.isMounted(template, func(v *startup.Volume) bool { return v.Kind == workload.EmptyDir && v.Source.TextOf("medium") != "" })
}

func (t *trial) isMounted(template profile.Template, accept func(*startup.Volume) bool) answer {
	return t.ofPath(template, func(name string) answer {
		place := t.fs.Resolve(name, nil)
		if m := t.volumeMount(place); m != nil && m.Made.Path == place.Path && accept(m.Volume) {
			return answer{holds: vfs.Yes, at: manifest.Span{Value: m.Field}}
		}
		return answer{holds: vfs.No}
	})
}

func (t *trial) runsAs(kind profile.UserKind) vfs.Truth {
	switch kind {
	case profile.Confined:
		return t.user.Root.Not().And(t.user.NoNewPrivileges)
	case profile.Stranger:
		return t.isStranger()
	default:
		return t.user.Root
	}
}

// isStranger leaves open the ids that distributions keep for accounts of their own.
func (t *trial) isStranger() vfs.Truth {
	const firstOrdinary, nobody = 1000, 65534
	switch uid, account := t.user.UID, t.Profile.Account; {
	case uid == 0 || account.Name != "" && uid == account.UID:
		return vfs.No
	case uid < firstOrdinary || uid == nobody || account.Name == "":
		return vfs.Maybe
	default:
		return vfs.Yes
	}
}
