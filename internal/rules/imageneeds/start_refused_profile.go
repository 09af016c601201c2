package imageneeds

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

func checkProfileRefusals(p *rule.Pass, c *startup.Container) {
	for _, u := range need.Of(c).Unmet {
		start := func(problem string, args ...any) finding.Finding {
			return remedy.ForNeeds(c, []need.Unmet{u}, cause(c, u), problem, args...)
		}
		var f finding.Finding
		switch name := rule.Show(u.Path); {
		case u.Kind == need.Refused:
			f = start("gives up%s because %s.", over(u), u.Need.Refuses)
			f.Otherwise = otherwise(u, "See the image's manual.")
		case u.Kind == need.NotEmpty:
			f = start("wants %s to be empty, but the top of a new ext4 disk holds lost+found.", name)
			f.Otherwise = "Mount a subPath of the claim."
		case u.Kind == need.NotOwner:
			f = start("must own %s, but %s is not its owner, and fsGroup changes only the group.", name, rule.DescribeUser(c))
			f.Otherwise = otherwise(u, "Let it work in a subdirectory.")
		case u.Kind == need.NoFile && isHidden(c, u):
			f = start("reads %s, but the mount at %s hides that.", name, u.Mount.Path)
			// Where the main file is hidden, the image's own would be read in place of the volume's.
			if f.Otherwise = "Put it into the volume, or mount single files with subPath."; isNamedByConfig(c, u) {
				f.Repair = remedy.FilesAlone(u.Mount)
			}
		case u.Kind == need.NoFile:
			f = start("reads %s, and there is no such file.", name)
			f.Otherwise = "Correct the path, or mount the file there."
		default:
			continue
		}
		f.Subject = u.Path + u.Need.Refuses
		p.Report(f)
	}
}

// over names the variable that a program refuses, where its reason does not.
func over(u need.Unmet) string {
	if name := u.Variable(); name != "" && !strings.Contains(u.Need.Refuses, name) && u.Need.Unless.Env == nil {
		return " over " + name + ","
	}
	return ""
}

// otherwise returns the usual advice, unless the profile has its own.
func otherwise(u need.Unmet, usual string) string {
	if u.Need.Advice != "" {
		return ""
	}
	return usual
}

func cause(c *startup.Container, u need.Unmet) manifest.Span {
	switch {
	case u.Mount != nil:
		return rule.At(u.Mount.Field)
	case u.At.Exists():
		return u.At
	case u.Kind == need.NotOwner:
		return remedy.AtUser(c)
	default:
		return remedy.AtImage(c)
	}
}

func isNamedByConfig(c *startup.Container, u need.Unmet) bool {
	return u.At.Exists() && u.At.Resource() != c.Pod.Resource
}

// isHidden reports whether the image has the missing file, or a link that leads to it.
func isHidden(c *startup.Container, u need.Unmet) bool {
	original := c.ImageFS.Resolve(u.Path, nil)
	return u.Mount != nil && (original.Exists() == vfs.Yes || original.Via != nil && original.Node != nil)
}
