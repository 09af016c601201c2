package mount

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// keyUse is an object that names, under "key", one key of a ConfigMap or Secret.
type keyUse struct {
	*workload.DataRef
	holder manifest.Value
}

func checkKeys(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pod.Containers {
		refs := c.KeyRefs()
		uses := make([]keyUse, len(refs))
		for i := range refs {
			uses[i] = keyUse{&refs[i], refs[i].Field}
		}
		reportMissingKeys(p, uses, c.Name, `The container stays in CreateContainerConfigError with "couldn't find key".`)
	}
	for _, v := range pod.Volumes {
		var uses []keyUse
		for _, ref := range v.DataRefs() {
			for _, item := range ref.Field.Get("items").Items() {
				uses = append(uses, keyUse{new(ref), item})
			}
		}
		// The kubelet leaves alone a volume that nothing mounts.
		if len(uses) > 0 && useCount(pod, v) > 0 {
			reportMissingKeys(p, uses, "", `The pod stays in ContainerCreating with FailedMount, "references non-existent" key.`)
		}
	}
}

func reportMissingKeys(p *rule.Pass, uses []keyUse, container, symptom string) {
	for _, use := range uses {
		key, data := use.holder.TextOf("key"), p.Inventory.Data(use.Kind, p.Inventory.Namespace(p.Resource), use.Name)
		if data == nil || !data.Complete || data.Has(key) || use.Optional() || key == "" || workload.IsPlaceholder(key) {
			continue
		}
		f := finding.Finding{
			Severity: finding.Error, Container: container, At: rule.At(use.holder.Get("key")), Subject: use.Name + "/" + key, Stops: true,
			Problem:   fmt.Sprintf("%s %q has no key %q, only %s.", use.Kind, use.Name, key, rule.Choices(data.Keys)),
			Symptom:   symptom,
			Otherwise: fmt.Sprintf("Name the right key, or add this one to the %s.", use.Kind),
		}
		taken := func(name string) bool {
			return slices.ContainsFunc(uses, func(u keyUse) bool { return u.Kind == use.Kind && u.Name == use.Name && u.holder.TextOf("key") == name })
		}
		if meant, ok := keyMeant(key, data.Keys, use.Kind == "Secret"); ok && !taken(meant) {
			f.Repair = rule.UnsafeRepair(fmt.Sprintf("use the key %q", meant), manifest.Set(use.holder.Get("key"), manifest.String(meant)))
		}
		p.Report(f)
	}
}

// keyMeant returns the one key that a wrong one can stand for. A Secret's
// nearest key may well be another user's password, so it must have only one.
func keyMeant(wrong string, keys []string, secret bool) (string, bool) {
	switch {
	case len(keys) == 1:
		return keys[0], true
	case secret:
		return "", false
	default:
		return suggest.Nearest(wrong, keys)
	}
}

func checkSubPaths(p *rule.Pass, c *startup.Container) {
	for _, m := range c.Mounts {
		switch {
		case m.Undefined != "":
			p.Report(subPathUndefined(c, m))
		case subPathLeaves(m):
			p.Report(subPathOutside(m))
		case m.Created && m.Volume.IsProjection():
			if f, ok := subPathMissing(c, m); ok {
				p.Report(f)
			}
		}
	}
}

func subPathLeaves(m *startup.Mount) bool {
	return path.IsAbs(m.SubPath) || slices.Contains(linux.Split(m.SubPath), "..")
}

func subPathRepair(m *startup.Mount, to string) *finding.Repair {
	return rule.UnsafeRepair("set subPath: "+to, manifest.Set(m.SubPathField(), manifest.String(to)))
}

func subPathUndefined(c *startup.Container, m *startup.Mount) finding.Finding {
	return finding.Finding{
		Severity: finding.Error, At: rule.At(m.SubPathField()), Subject: m.Path, Stops: true,
		Problem: fmt.Sprintf("The subPathExpr for %s uses $(%s), which the env of container %s does not set.", m.Path, m.Undefined, c.Name),
		Symptom: fmt.Sprintf(`The container stays in CreateContainerConfigError with "missing value for %s".`, m.Undefined),
		Advice:  "Add the variable to this container's env: those of its image and of other containers do not count.",
	}
}

func subPathOutside(m *startup.Mount) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(m.SubPathField()), Subject: m.Path, Stops: true,
		Problem:   fmt.Sprintf(`The subPath %q is absolute or has "..", but it must lead down from the top of volume %s.`, m.SubPath, m.Name),
		Symptom:   `The API server refuses the pod with "Invalid value".`,
		Otherwise: "Write the path within the volume.",
	}
	within := strings.TrimLeft(m.SubPath, "/")
	if m.Volume != nil && m.Volume.IsProjection() && !slices.Contains(fileNames(m.Volume), within) {
		within = path.Base(within)
	}
	if within != "" && within != "." && !strings.Contains(m.SubPath, "..") {
		f.Repair = subPathRepair(m, within)
	}
	return f
}

func subPathMissing(c *startup.Container, m *startup.Mount) (finding.Finding, bool) {
	names := fileNames(m.Volume)
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(m.SubPathField()), Subject: m.Path,
		Problem:   fmt.Sprintf("Volume %s has no file %q, only %s, so an empty directory is mounted at %s.", m.Name, m.SubPath, rule.Choices(names), m.Path),
		Symptom:   isADirectory,
		Otherwise: "Name the right file, or add this one to the volume's source.",
	}
	switch fault := c.FaultAt(m, shell.IsDirectory, shell.NotExecutable); {
	case len(names) == 0 || workload.IsPlaceholder(m.SubPath) && !m.SubPathExpr:
		return f, false
	case m.Over.Is(vfs.File) == vfs.Yes:
		f.Symptom, f.Stops = notADirectory, true
	case fault != nil && fault.Certain:
		f.Stops = fault.Fatal
	case slices.ContainsFunc(m.Volume.DataRefs(), workload.DataRef.Optional):
		return f, false
	default:
		f.Severity = finding.Warning
	}
	if meant, ok := subPathMeant(c, m, names); ok && !m.SubPathExpr {
		f.Repair = subPathRepair(m, meant)
	}
	return f, true
}

func subPathMeant(c *startup.Container, m *startup.Mount, names []string) (string, bool) {
	// An empty directory may be just what is wanted there, and a file would not fit.
	if m.Over.Is(vfs.Dir) == vfs.Yes || path.Ext(m.Path) == ".d" {
		return "", false
	}
	// An item gives its key another name.
	if i := slices.IndexFunc(m.Volume.Files, func(f startup.File) bool { return f.Key == m.SubPath }); i >= 0 {
		return m.Volume.Files[i].Path, true
	}
	secret := holdsSecret(m.Volume)
	meant, ok := keyMeant(m.SubPath, names, secret)
	for _, name := range []string{path.Base(m.SubPath), path.Base(m.Path)} {
		if !secret && slices.Contains(names, name) {
			meant, ok = name, true
		}
	}
	return meant, ok && !slices.ContainsFunc(c.Mounts, func(other *startup.Mount) bool { return other.SubPath == meant })
}
