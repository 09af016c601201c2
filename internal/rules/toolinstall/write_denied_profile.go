package toolinstall

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkProfileWrites reports the writes that an image's profile lists, in one finding for each field that denies some.
func checkProfileWrites(p *rule.Pass, c *startup.Container) {
	unmet := slices.Concat(need.Of(c).Failed(need.ReadOnly), need.Of(c).Failed(need.Denied))
	for len(unmet) > 0 {
		first := unmet[0]
		hasSameCause := func(u need.Unmet) bool { return u.Kind == first.Kind && u.Mount == first.Mount }
		p.Report(deniedNeeds(c, slices.DeleteFunc(slices.Clone(unmet), func(u need.Unmet) bool { return !hasSameCause(u) })))
		unmet = slices.DeleteFunc(unmet, hasSameCause)
	}
}

func deniedNeeds(c *startup.Container, unmet []need.Unmet) finding.Finding {
	dirs, m := directories(c, unmet), unmet[0].Mount
	places := rule.Show(rule.AndList(dirs))
	var f finding.Finding
	switch readOnly := unmet[0].Kind == need.ReadOnly; {
	case readOnly && m != nil:
		f = remedy.ForNeeds(c, unmet, rule.At(m.Field), "writes to %s%s, but volume %s is read-only.", places, reason(unmet[0]), m.Name)
		f.Repair = cmp.Or(f.Repair, remedy.Writable(m))
	case readOnly:
		f = remedy.ForNeeds(c, unmet, remedy.AtReadOnlyRoot(c), "writes to %s%s, but its root file system is read-only.", places, reason(unmet[0]))
		f.Repair = cmp.Or(f.Repair, scratchFor(c, unmet, dirs))
	default:
		f = remedy.ForNeeds(c, unmet, remedy.AtUser(c), "writes to %s%s, where %s may not write.", places, reason(unmet[0]), rule.Describe(unmet[0].User))
		f.Repair = cmp.Or(f.Repair, scratchFor(c, unmet, dirs), remedy.AsAccount(c))
	}
	if f.Subject = "profile"; f.Advice == "" {
		f.Otherwise = "Give it a writable volume there."
	}
	return f
}

// reason names the variable that brings a write about, if one does.
func reason(u need.Unmet) string {
	if name := u.Variable(); name != "" {
		return " because of " + name
	}
	return ""
}

// directories returns the places that have to be writable. What is only made gives way to its parent,
// if the profile lists that or more is made there, and /tmp stands for all in it.
func directories(c *startup.Container, unmet []need.Unmet) []string {
	const scratch = "/tmp"
	var dirs []string
	for _, u := range unmet {
		dir := u.Path
		isSibling := func(other need.Unmet) bool {
			return other.Need.Makes != "" && other.Path != u.Path && path.Dir(other.Path) == path.Dir(u.Path)
		}
		_, isListed := need.Of(c).Profile.Dirs[path.Dir(dir)]
		switch {
		case linux.Within(dir, scratch) && u.Mount == nil:
			dir = scratch
		case u.Need.Makes != "" && path.Dir(dir) != "/" && u.Mount == nil && (isListed || slices.ContainsFunc(unmet, isSibling)):
			dir = path.Dir(dir)
		}
		if !linux.WithinAny(dir, dirs...) {
			dirs = append(slices.DeleteFunc(dirs, func(inner string) bool { return linux.Within(inner, dir) }), dir)
		}
	}
	return dirs
}

// scratchFor mounts emptyDirs, unless one would hide what the program needs of its image.
func scratchFor(c *startup.Container, unmet []need.Unmet, dirs []string) *finding.Repair {
	configs := slices.Collect(maps.Keys(need.Of(c).Profile.Shipped))
	for _, u := range unmet {
		hidesConfig := !u.Need.Fills && slices.ContainsFunc(configs, func(file string) bool { return linux.Within(file, u.Path) })
		if u.Need.Keeps || u.Mount != nil || hidesConfig {
			return nil
		}
	}
	if slices.ContainsFunc(dirs, func(dir string) bool { return !mayMountAt(c, dir) }) {
		return nil
	}
	return remedy.EmptyDirs(c, dirs...)
}
