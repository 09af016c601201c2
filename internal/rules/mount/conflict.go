package mount

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var conflictRule = &rule.Rule{
	Name:   "mount-conflict",
	Family: "mount",
	Step:   finding.Mount,
	Start:  checkConflicts,
	Doc: rule.Doc{
		Finds: "A mount that does not fit its place: a directory over a file or the reverse, two at one path, or one inside a read-only volume.",
		Why: "A file can only be mounted over a file, and a directory over a directory. " +
			"Inside a ConfigMap, Secret or projected mount the kubelet prepares every mount point as a directory, so a file does not fit there. " +
			"It prepares none for a path that gets there through a symlink, as the token's `/var/run/secrets` gets into a mount at `/run/secrets`, " +
			"nor in other read-only volumes.",
		Repair: "Adds a `subPath` or the file's name, joins the sources in one projected volume, or mounts the outer volume's files one by one. " +
			"It is unsafe: a file mounted by `subPath` does not follow later changes to its source.",
		Limits: "It needs the image's facts to know what a mount covers. Without them it only warns: of a directory mounted under the name of its own file, " +
			"and of `/run/secrets`. The token is a warning too unless the pod or its ServiceAccount shows that it is mounted.",
		Example: `apiVersion: v1
kind: ConfigMap
metadata:
  name: api-users
data:
  users.yaml: "[]"
---
apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      volumeMounts:
        - name: config
          mountPath: /etc/api
        - name: users
          mountPath: /etc/api/users.yaml
          subPath: users.yaml
  volumes:
    - name: config
      configMap:
        name: api
    - name: users
      configMap:
        name: api-users
`,
	},
}

// site is one mount of one container.
type site struct {
	*startup.Mount
	c *startup.Container
}

func checkConflicts(p *rule.Pass, c *startup.Container) {
	first := make(map[string]*startup.Mount, len(c.Mounts))
	for _, m := range c.Mounts {
		s, written := site{m, c}, m.Field.TextOf("mountPath")
		f := s.conflict()
		// An operator merges the mounts that have one path.
		if twin := first[written]; twin != nil && !c.Omits(workload.Additions) {
			f = s.duplicate(twin)
		} else {
			first[written] = m
		}
		if f != nil {
			f.Subject = m.Path
			p.Report(*f)
		}
	}
}

func (s site) conflict() *finding.Finding {
	switch diagnosis.FaultOf(s.c, s.Mount) {
	case diagnosis.BelowFile:
		return s.belowFile()
	case diagnosis.InReadOnlyMount:
		return s.noMountPoint()
	case diagnosis.FileInProjection:
		return s.fileInProjection()
	case diagnosis.FileOverDirectory:
		return s.fileOverDirectory()
	case diagnosis.DirectoryOverFile:
		return s.directoryOverFile()
	case diagnosis.NoMountFault:
		if s.IsWholeProjection() && s.isNamedLikeItsFile() && !diagnosis.FailsIn(s.c, s.Mount) {
			return s.directoryForFile()
		}
	default:
	}
	return nil
}

// refusal starts a finding for a mount that the runtime cannot make.
func (s site) refusal(problem string, args ...any) *finding.Finding {
	f := &finding.Finding{
		Severity: finding.Error, At: rule.At(s.Field.Get("mountPath")), Stops: true,
		Problem: fmt.Sprintf(problem, args...), Symptom: notADirectory,
	}
	if s.Source.Maybe {
		f.Severity = finding.Warning
	}
	if s.Inside != nil && !s.Inside.IsToken() {
		f.Related = []finding.Related{{At: rule.At(s.Inside.Field), Note: "inside this mount"}}
	}
	return f
}

func (s site) duplicate(twin *startup.Mount) *finding.Finding {
	f := s.refusal("Container %s mounts both volume %s and volume %s at %s.", s.c.Name, twin.Name, s.Name, s.Path)
	f.Severity, f.Symptom = finding.Error, `The API server refuses the pod with "must be unique".`
	f.Related = []finding.Related{{At: rule.At(twin.Field), Note: "the first is here"}}
	if twin.Name == s.Name && twin.SubPath == s.SubPath {
		f.Problem = fmt.Sprintf("Container %s mounts volume %s twice at %s.", s.c.Name, s.Name, s.Path)
	}
	f.Repair, f.Otherwise = s.separate(twin), "Give each mount a path of its own."
	return f
}

func (s site) belowFile() *finding.Finding {
	f := s.refusal("Volume %s is mounted at %s, but %s is a file.", s.Name, s.Path, s.Obstacle)
	f.Advice = "Mount it in a directory."
	return f
}

func (s site) noMountPoint() *finding.Finding {
	outer, what := s.Inside, "volume "+s.Name
	if s.IsToken() {
		what = "the service account token"
	}
	f := s.refusal("The mount point %s for %s cannot be made, since it lies inside the read-only mount of volume %s at %s.", s.Path, what, outer.Name, outer.Path)
	f.Severity, f.Symptom = finding.Error, `The container fails with StartError, "read-only file system".`
	switch {
	case s.ThroughLink() && s.c.Facts == nil:
		f.Severity, f.Problem = finding.Warning, f.Problem+" In most images a symlink leads there."
	case s.ThroughLink():
		f.Problem += " A symlink in the image leads there."
	}
	if s.IsToken() {
		f.At, f.Related = rule.At(outer.Field.Get("mountPath")), nil
		f.Advice = "If the pod never calls the API, automountServiceAccountToken: false also does it."
		if s.c.Walk.MountsToken != vfs.Yes {
			f.Severity = finding.Warning
		}
	}
	f.Repair, f.Otherwise = s.allowMountPoint(), "Move one of the mounts."
	return f
}

func (s site) fileInProjection() *finding.Finding {
	f := s.refusal("The file %s is mounted inside the mount of volume %s at %s, where the kubelet makes every mount point a directory.",
		s.Path, s.Inside.Name, s.Inside.Path)
	if s.IsOwnMountPoint() {
		f.Symptom, f.Stops, f.Otherwise = isADirectory, false, "Remove this mount: the outer one supplies the file."
		f.Repair = rule.UnsafeRepair("remove the mount of "+s.Path+", which the outer one supplies", manifest.Delete(s.Field))
		return f
	}
	repair := s.joinInto(s.Inside)
	if repair == nil {
		repair = site{s.Inside, s.c}.split()
	}
	f.Repair, f.Otherwise = repair, fmt.Sprintf("Mount each file of volume %s by subPath too, or join the two in a projected volume.", s.Inside.Name)
	return f
}

func (s site) fileOverDirectory() *finding.Finding {
	f := s.refusal("Volume %s gives a file, but its mountPath %s is a directory in %s.", s.Name, s.Path, s.holder())
	f.Repair, f.Otherwise = s.intoDirectory(), "Add the file's name to the mountPath."
	return f
}

func (s site) directoryOverFile() *finding.Finding {
	f := s.refusal("Volume %s is mounted as a directory, but its mountPath %s is a file in %s.", s.Name, s.Path, s.holder())
	f.Repair, f.Otherwise = s.pickFile(), "Pick one file of the volume with subPath, or mount it at a directory."
	return f
}

// directoryForFile is directoryOverFile where only the mountPath's name tells that a file is wanted.
func (s site) directoryForFile() *finding.Finding {
	f := s.directoryOverFile()
	f.Severity, f.Stops, f.Symptom = finding.Warning, false, isADirectory
	f.Problem = fmt.Sprintf("Volume %s is mounted with no subPath, so %s is a directory with the file inside it.", s.Name, s.Path)
	return f
}

// isNamedLikeItsFile tells a mountPath such as /etc/app/app.yaml, which nothing uses as a directory.
func (s site) isNamedLikeItsFile() bool {
	name, ending := path.Base(s.Path), path.Ext(s.Path)
	if coversDirectory := s.Over.Is(vfs.Dir) == vfs.Yes && !s.InProjection(); ending == "" || coversDirectory {
		return false
	}
	files := s.Volume.FileNames()
	endsAlike := len(files) == 1 && name != ending && path.Ext(files[0]) == ending
	if !endsAlike && !slices.Contains(files, name) {
		return false
	}
	texts := s.c.Texts()
	for _, v := range s.c.Walk.Volumes {
		for _, file := range v.Files {
			if file.Node.Content != nil {
				texts = append(texts, file.Node.Content.Field)
			}
		}
	}
	return !slices.ContainsFunc(texts, func(v manifest.Value) bool { return strings.Contains(v.Text(), s.Path+"/") })
}

// holder names what the mount point lies in.
func (s site) holder() string {
	if s.Inside != nil {
		return "volume " + s.Inside.Name
	}
	return "image " + s.c.Image
}
