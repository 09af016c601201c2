package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// reportStrays gives one finding to the keys that have left one place for another together.
func (o *object) reportStrays(strays []stray) {
	type way struct{ from, to manifest.Value }
	var groups [][]stray
	index := map[way]int{}
	for _, s := range strays {
		o.blame(s.Value)
		for _, home := range s.homes {
			if !home.Exists() {
				o.blame(home)
			}
		}
		w := way{from: s.Value}
		if len(s.homes) > 0 && !s.isMisspelt() {
			w = way{s.Parent(), s.homes[0].Parent()}
		}
		if i, found := index[w]; found {
			groups[i] = append(groups[i], s)
		} else {
			index[w], groups = len(groups), append(groups, []stray{s})
		}
	}
	for _, group := range groups {
		o.report(strayFinding(group))
	}
}

func strayFinding(group []stray) finding.Finding {
	first := group[0]
	var keys []string
	for _, s := range group {
		keys = append(keys, strconv.Quote(rule.Show(s.Key())))
	}
	has := func(kind string) string {
		return fmt.Sprintf("%s has the %s %s %s", capital(describe(first.Parent())), kind, plural(len(keys), "key", "keys"), rule.Choices(keys))
	}
	f := finding.Finding{Severity: finding.Error, At: rule.At(first.Value), Symptom: finding.UnknownField}
	if !slices.ContainsFunc(group, stray.Exists) {
		f.Severity = finding.Warning // A client that drops a null loses nothing.
	}
	switch {
	case len(first.homes) == 0:
		f.Severity, f.Problem, f.Advice = finding.Warning, has("unknown")+".", "Remove it, unless your Kubernetes is newer than podmend and has it."
	case first.isMisspelt():
		meant := first.homes[0]
		f.Problem, f.Otherwise = fmt.Sprintf("%s. Did you mean %s?", has("unknown"), meant.Key()), "Rename or remove it."
		if !meant.Exists() && !meant.IsNull() {
			f.Repair = rename(first.Value, meant.Key())
		}
	default:
		f.Problem = fmt.Sprintf("%s: %s in %s.", has("misplaced"), plural(len(keys), "it belongs", "they belong"), alternatives(first.homes))
		f.Repair, f.Otherwise = move(group), "Move or remove it."
		f.Meant = copyToHomes(group)
	}
	return f
}

func plural(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

func alternatives(homes []manifest.Value) string {
	const most = 3
	var places []string
	for _, home := range homes[:min(most, len(homes))] {
		places = append(places, strings.TrimPrefix(describe(home.Parent()), "field "))
	}
	return strings.Join(places, " or ")
}

// copyToHomes puts each key in all the free places that it may be meant for.
func copyToHomes(group []stray) (edits []manifest.Edit) {
	for _, s := range group {
		for _, home := range s.homes {
			if !home.Exists() {
				edits = append(edits, manifest.Set(home, manifest.Copy(s.Value)))
			}
		}
	}
	return edits
}

// move returns nil unless each key has one home, which is free or holds the same.
func move(group []stray) *finding.Repair {
	var sets, deletes []manifest.Edit
	for _, s := range group {
		if len(s.homes) > 1 || s.homes[0].Exists() && !s.homes[0].Equal(s.Value) {
			return nil
		}
		sets, deletes = append(sets, manifest.Set(s.homes[0], manifest.Copy(s.Value))), append(deletes, manifest.Delete(s.Value))
	}
	return rule.UnsafeRepair(plural(len(group), "move it there", "move them there"), slices.Concat(sets, deletes)...)
}
