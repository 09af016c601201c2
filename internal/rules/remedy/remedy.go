// Package remedy gives a container the least that its image needs, and finds the field of the manifest that denies it.
// A need gets the same repair whether a script or a profile shows it. Each repair is unsafe, and nil where it cannot be written.
package remedy

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// AtImage points at the container's image, which is the cause where no field is.
func AtImage(c *startup.Container) manifest.Span {
	return atFirst(c)
}

// AtReadOnlyRoot points at readOnlyRootFilesystem.
func AtReadOnlyRoot(c *startup.Container) manifest.Span {
	return atFirst(c, c.Security("readOnlyRootFilesystem"))
}

// AtUser points at the field that chooses the container's user.
func AtUser(c *startup.Container) manifest.Span {
	return atFirst(c, c.RunAsUser, c.RunAsNonRoot)
}

// AtDrop points at the capabilities that the container drops.
func AtDrop(c *startup.Container) manifest.Span {
	return atFirst(c, c.Security("capabilities", "drop"))
}

func atFirst(c *startup.Container, fields ...manifest.Value) manifest.Span {
	fields = append(fields, c.ImageField, c.Field)
	if i := slices.IndexFunc(fields, manifest.Value.Exists); i >= 0 {
		return rule.At(fields[i])
	}
	return rule.At(c.Pod.Resource.Root())
}

// Capabilities gives the container those of the capabilities that it lacks.
func Capabilities(c *startup.Container, wanted linux.Capabilities) *finding.Repair {
	names := (wanted &^ c.User.Bounding.Held).Names()
	list := c.SecurityContext.Get("capabilities")
	var edits []manifest.Edit
	dropsAll := false
	// A drop by name beats an addition. Items go from the end, so that the others keep their index.
	var undropped []string
	for _, item := range slices.Backward(list.Get("drop").Items()) {
		name := strings.TrimPrefix(strings.ToUpper(item.Text()), "CAP_")
		if dropsAll = dropsAll || name == "ALL"; slices.Contains(names, name) {
			edits, undropped = append(edits, manifest.Delete(item)), append(undropped, name)
		}
	}
	var added []manifest.Literal
	for _, name := range names {
		if dropsAll || !slices.Contains(undropped, name) {
			added = append(added, manifest.String(name))
		}
	}
	if len(added) > 0 {
		edits = slices.Insert(edits, 0, manifest.Append(list.Get("add"), added...))
	}
	return scriptedit.New(edits...).Repair("give it %s", rule.AndList(names))
}

// runAs starts the container as a user and group of its image. It leaves a uid alone that OpenShift or an operator chooses.
func runAs(c *startup.Container, uid, gid int64) *finding.Repair {
	return scriptedit.New().Add([]manifest.Edit{
		manifest.Set(c.SecurityContext.Get("runAsUser"), manifest.Int(uid)),
		manifest.Set(c.SecurityContext.Get("runAsGroup"), manifest.Int(gid)),
	}, !c.Walk.AssignsIDs()).Repair("set runAsUser: %d and runAsGroup: %d", uid, gid)
}

// Variable sets a variable of the container.
func Variable(c *startup.Container, name, value string) *finding.Repair {
	entry := manifest.Map(manifest.Pair{Key: "name", Value: manifest.String(name)}, manifest.Pair{Key: "value", Value: manifest.String(value)})
	edit := manifest.Append(c.Env, entry)
	for _, old := range c.Env.Items() {
		if old.TextOf("name") == name {
			edit = manifest.Set(old, entry)
		}
	}
	// The kubelet would expand a reference in the value once more.
	return scriptedit.New().Add([]manifest.Edit{edit}, !strings.Contains(value, "$")).Repair("set %s to %s", name, rule.Show(value))
}
