package remedy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// EmptyDirs mounts an emptyDir of its own on each directory. The caller knows that this hides nothing of value.
func EmptyDirs(c *startup.Container, dirs ...string) *finding.Repair {
	var names []string
	var mounts, volumes []manifest.Literal
	for _, dir := range dirs {
		name := volumeName(c, dir, names)
		names, mounts = append(names, name), append(mounts, mountedit.Item(name, dir))
		volumes = append(volumes, mountedit.EmptyDir(name))
	}
	edits := []manifest.Edit{manifest.Append(c.MountList, mounts...), manifest.Append(c.Pod.VolumeList, volumes...)}
	return scriptedit.New().Add(edits, len(dirs) > 0 && !slices.Contains(dirs, "/")).Repair("mount an emptyDir at %s", rule.AndList(dirs))
}

var notInName = memo.Regexp(`[^a-z0-9]+`)

// volumeName names a new volume after its path.
func volumeName(c *startup.Container, dir string, taken []string) string {
	const longest = 50
	stem := notInName().ReplaceAllString(strings.ToLower(dir), "-")
	if stem = strings.Trim(stem[max(0, len(stem)-longest):], "-"); stem == "" {
		stem = "scratch"
	}
	name := stem
	for i := 2; c.Pod.Volume(name) != nil || slices.Contains(taken, name); i++ {
		name = fmt.Sprintf("%s-%d", stem, i)
	}
	return name
}

// Writable lifts the readOnly of a mount, where that is all that stands in the way.
func Writable(m *startup.Mount) *finding.Repair {
	if !m.ReadOnly || m.Volume.IsProjection() {
		return nil
	}
	return rule.UnsafeRepair("remove readOnly from the mount", manifest.Delete(m.Field.Get("readOnly")))
}

// FilesAlone mounts each file of a ConfigMap or Secret by itself, so that the directory keeps what the image has there.
func FilesAlone(m *startup.Mount) *finding.Repair {
	if !m.IsWholeProjection() || !m.Volume.Complete || len(m.Volume.Files) == 0 {
		return nil
	}
	r := scriptedit.New(mountedit.EachFile(m, m.Volume.Files)...)
	if len(m.Volume.Files) == 1 {
		return r.Repair("mount the file alone, with subPath: %s", m.Volume.Files[0].Path)
	}
	return r.Repair("mount each of its files alone, with subPath")
}
