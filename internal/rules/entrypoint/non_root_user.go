package entrypoint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var nonRootUser = &rule.Rule{
	Name:   "non-root-user",
	Family: "entrypoint",
	Step:   finding.Run,
	Start:  checkNonRootUser,
	Doc: rule.Doc{
		Finds: "`runAsNonRoot` on a container whose user is root, or is only a name.",
		Why:   "The kubelet checks the number and does not read the image's `/etc/passwd`. It refuses the container with CreateContainerConfigError.",
		Repair: "Sets `runAsUser` to the id of the image's user. For an image that runs as root it takes the image's one ordinary user, " +
			"or else `nobody`. That is unsafe.",
		Limits: "The image must be in a lock or the catalog; its [profile](profiles.md) gives a warning. Silent where OpenShift or an operator may assign the id.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: worker
spec:
  securityContext:
    runAsNonRoot: true
  containers:
    - name: worker
      image: alpine:3.22
      command: [sleep, infinity]
`,
	},
}

func checkNonRootUser(p *rule.Pass, c *startup.Container) {
	if required, _ := c.RunAsNonRoot.Bool(); !required {
		return
	}
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(c.RunAsNonRoot), Stops: true, Symptom: "The kubelet refuses it: CreateContainerConfigError.",
	}
	actor := diagnosis.CommandOf(c).Actor()
	if _, given := c.RunAsUser.Int(); given && c.User.UID == 0 && !c.Omits(workload.Additions) {
		f.Problem = actor + " has runAsNonRoot and runAsUser: 0."
		f.Related = []finding.Related{{At: rule.At(c.RunAsUser), Note: "asks for root"}}
		if f.Otherwise = "Remove one of the two."; c.SecurityContext.Has("runAsUser") && !c.SecurityContext.Has("runAsNonRoot") {
			f.Repair = scriptedit.New(manifest.Set(c.SecurityContext.Get("runAsNonRoot"), manifest.Bool(false))).Repair("set runAsNonRoot: false for this container")
		}
		p.Report(f)
		return
	}
	user, known := c.ImageUser()
	if imageDecides := !c.RunAsUser.Exists() && !c.Walk.AssignsIDs(); !imageDecides || !known {
		return
	}
	name, _, _ := strings.Cut(user, ":")
	uid := c.User.UID
	switch number, err := strconv.ParseInt(name, 10, 64); {
	case err == nil && number != 0:
		return
	case uid == 0:
		f.Problem = fmt.Sprintf("%s has runAsNonRoot, but image %s runs as root.", actor, c.Image)
		if uid = ordinaryUser(c.Accounts().Accounts.Users); c.Profile != nil && c.Profile.Account.Name != "" {
			uid = c.Profile.Account.UID
		}
	default:
		f.Problem = fmt.Sprintf("%s has runAsNonRoot, but image %s gives its user by name (%s), and only a number can be checked.", actor, c.Image, rule.Show(name))
	}
	f.Repair = runAs(c, uid)
	f.Otherwise = "Set runAsUser to the id of a user that the image works with."
	p.Report(f)
}

// ordinaryUser picks the account that an image has for running without root.
func ordinaryUser(users []image.User) int64 {
	const firstOrdinary, nobody = 1000, 65534
	ordinary := slices.DeleteFunc(slices.Clone(users), func(u image.User) bool { return u.UID < firstOrdinary || u.UID >= nobody })
	switch {
	case len(ordinary) == 1:
		return ordinary[0].UID
	case slices.ContainsFunc(users, func(u image.User) bool { return u.UID == nobody }):
		return nobody
	default:
		return vfs.Unknown
	}
}

func runAs(c *startup.Container, uid int64) *finding.Repair {
	if uid == vfs.Unknown {
		return nil
	}
	// The pod's setting would reach its other containers too.
	context := c.SecurityContext
	if len(c.Pod.Containers) == 1 && !c.Walk.Injection.AddsContainers() {
		context = c.RunAsNonRoot.Parent()
	}
	edits := []manifest.Edit{manifest.Set(context.Get("runAsUser"), manifest.Int(uid))}
	if uid == c.User.UID && hasImagesGroup(c) {
		edits = append(edits, manifest.Set(context.Get("runAsGroup"), manifest.Int(c.User.GID)))
	}
	return scriptedit.New(edits...).Repair("set runAsUser: %d", uid)
}

// hasImagesGroup reports whether the container's group comes from the image's USER name:group, which runAsUser would drop.
func hasImagesGroup(c *startup.Container) bool {
	account, _ := c.Accounts().User(strconv.FormatInt(c.User.UID, 10))
	given := c.SecurityContext.Has("runAsGroup") || c.Pod.SecurityContext.Has("runAsGroup")
	return !given && c.User.GID != vfs.Unknown && c.User.GID != account.GID
}
