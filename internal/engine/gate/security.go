package gate

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// podFields are those of a securityContext that only a pod has, each with the test of its value.
var podFields = map[string]func(manifest.Value) bool{
	"fsGroup":             isID,
	"fsGroupChangePolicy": func(v manifest.Value) bool { return v.Text() == "Always" || v.Text() == "OnRootMismatch" },
	"supplementalGroups": func(v manifest.Value) bool {
		return v.IsList() && !slices.ContainsFunc(v.Items(), func(item manifest.Value) bool { return !isID(item) })
	},
}

func isID(v manifest.Value) bool {
	id, ok := v.Int()
	return ok && id >= 0 && id <= math.MaxInt32
}

// setsPodField holds for a field that the pod lacked. Another value for one that it has would take something away.
func setsPodField(e manifest.Edit, pod *workload.Pod) bool {
	field := e.At().Value
	return podFields[field.Key()] != nil && !field.Exists() && field == pod.SecurityContext.Get(field.Key())
}

func valuesAreValid(r *review, pod *workload.Pod) string {
	for key, value := range r.repaired(pod).SecurityContext.Entries() {
		if isValid := podFields[key]; isValid != nil && value.Exists() && !isValid(value) {
			return fmt.Sprintf("The API server would refuse that value of %s on the pod.", key)
		}
	}
	if shares, stated := pod.Spec.Get("hostUsers").Bool(); stated && !shares && hasUnmappedGroup(r.repaired(pod).SecurityContext) {
		return fmt.Sprintf("With hostUsers: false the pod has no group above %d, unless its node is set up for more.", maxMappedID)
	}
	return ""
}

// maxMappedID is the last id of the range that a kubelet gives a user namespace by default.
const maxMappedID = 65535

func hasUnmappedGroup(context manifest.Value) bool {
	return slices.ContainsFunc(append(context.Get("supplementalGroups").Items(), context.Get("fsGroup")), func(group manifest.Value) bool {
		id, _ := group.Int()
		return id > maxMappedID
	})
}

// removesStray holds for the removal of a field that Kubernetes does not read.
func removesStray(e manifest.Edit, pod *workload.Pod) bool {
	field := e.At().Value
	onlyPodsHave := func(c *workload.Container) bool {
		if field != c.SecurityContext {
			return podFields[field.Key()] != nil && field.Parent() == c.SecurityContext
		}
		for key := range field.Texts() {
			if podFields[key] == nil {
				return false
			}
		}
		return true
	}
	return e.IsDelete() && (slices.ContainsFunc(pod.Containers, onlyPodsHave) || slices.Contains(pullsecret.StraysOf(pod), field))
}

func setsGroup(e manifest.Edit, pod *workload.Pod) bool {
	return e.At().Key() == "fsGroup" && setsPodField(e, pod)
}

// groupSparesData holds if a new fsGroup changes no file that a program could mind.
func groupSparesData(r *review, pod *workload.Pod) string {
	if pod.HasLastingData() {
		return "fsGroup also makes existing data on the pod's volumes group-writable, which some programs, such as PostgreSQL, refuse."
	}
	if pod.Omits(workload.Additions) {
		return "fsGroup also changes the volumes that the operator adds."
	}
	return firstRisk(r.walksBefore(pod), func(c *startup.Container) string {
		isPrivate := func(f startup.File) bool {
			const groupRead = 0o040
			return f.From.Kind != "" && f.Node.Mode&groupRead == 0 && c.User.Owns(f.Node) != vfs.No
		}
		for _, m := range c.Mounts {
			if slices.ContainsFunc(m.Files(), isPrivate) {
				return fmt.Sprintf("fsGroup also makes the files at %s in container %s group-readable, which ssh refuses for a key.", m.Path, c.Name)
			}
		}
		return ""
	})
}

// groupSparesUsers holds if every process stays in the new group. One that changes its user leaves it.
func groupSparesUsers(r *review, pod *workload.Pod) string {
	return firstRisk(r.walksBefore(pod), func(c *startup.Container) string {
		isToldTo := c.User.Root != vfs.No && slices.ContainsFunc(slices.Collect(maps.Keys(c.Variables.Vars)), wellknown.UserVariables.Has)
		if !isToldTo && !c.ChangesUser() && !need.Of(c).StepsDown {
			return ""
		}
		return fmt.Sprintf("With fsGroup only that group can read the service account token, and container %s leaves it when it changes its user.", c.Name)
	})
}

func setsGroupPolicy(e manifest.Edit, pod *workload.Pod) bool {
	return e.At().Key() == "fsGroupChangePolicy" && setsPodField(e, pod)
}

func hasNoLastingData(_ *review, pod *workload.Pod) string {
	if !pod.HasLastingData() {
		return ""
	}
	return "The policy decides whether the kubelet still hands over files that others have written to the pod's volumes."
}
