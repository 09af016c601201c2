package pullsecret

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// Pull is one image that a pod needs.
type Pull struct {
	Container *workload.Container
	Ref       image.Ref
	Origin    Origin

	key key
}

// Pod is the pull secrets that one pod has. A Secret that is in the input goes
// by its present name, whichever the pod uses.
type Pod struct {
	*workload.Pod
	Pulls []Pull
	// Own holds what the pod names, in any shape and at any level.
	Own []string
	// HasList says that its list is not empty, which hides its account's.
	HasList bool
	// Account is nil if it is not in the input. Inherited holds what it lists.
	Account   *manifest.Resource
	Inherited []string
	// Strays are fields that were meant to list pull secrets, and are not read.
	Strays []manifest.Value

	inventory *inventory.View
}

type (
	podKey     struct{ pod *workload.Pod }
	accountKey struct{ name string }
	pullKey    struct{ image string }
)

// Of returns the pull secrets of a pod.
func Of(x *inventory.View, pod *workload.Pod) *Pod {
	p := *inventory.Memo(x, podKey{pod}, func(x *inventory.View) *Pod { return readPod(x, pod) })
	p.inventory = x // What the caller asks from here on counts as its own reading.
	return &p
}

func readPod(x *inventory.View, pod *workload.Pod) *Pod {
	p := &Pod{Pod: pod, Account: accountOf(x, pod), Strays: StraysOf(pod), inventory: x}
	for _, c := range pod.Containers {
		text := c.Repository.Text()
		if pull := inventory.Cached(x, pullKey{text}, func() Pull { return parsePull(text) }); pull.Origin.Name != "" {
			pull.Container = c
			p.Pulls = append(p.Pulls, pull)
		}
	}
	fields := slices.Clone(p.Strays)
	for _, f := range pod.PullSecrets {
		if !f.Ignored {
			fields = append(fields, f.Field)
			p.HasList = p.HasList || f.Field.Len() > 0
		}
	}
	p.Own = p.Resolve(NamesIn(fields...)...)
	p.HasList = p.HasList || len(p.Own) > 0
	if p.Account != nil {
		field, strays := AccountField(p.Account)
		p.Inherited = p.Resolve(NamesIn(append(strays, field.Field)...)...)
	}
	return p
}

// parsePull returns the zero Pull for what is no image name, such as a variable.
func parsePull(text string) Pull {
	ref, err := image.ParseRef(text)
	if err != nil {
		return Pull{}
	}
	return Pull{Ref: ref, Origin: originOf(ref), key: keyOf(ref)}
}

// accountOf also accepts the one account of that name where only it or only the
// pod has a namespace, as in many charts.
func accountOf(x *inventory.View, pod *workload.Pod) *manifest.Resource {
	if account := x.Account(pod); account != nil || pod.AccountName == "" {
		return account
	}
	if x.Namespace(pod.Resource) != "" {
		return x.Find("ServiceAccount", "", pod.AccountName)
	}
	return inventory.Memo(x, accountKey{pod.AccountName}, func(x *inventory.View) *manifest.Resource {
		if namesakes := slices.Collect(x.Namesakes("ServiceAccount", pod.AccountName)); len(namesakes) == 1 {
			return namesakes[0]
		}
		return nil
	})
}

// Secret returns the Secret of that name beside the pod, or nil.
func (p *Pod) Secret(name string) *Secret {
	return Read(p.inventory, p.inventory.Find("Secret", p.inventory.Namespace(p.Resource), name))
}

// Resolve returns the present names of secrets, each once.
func (p *Pod) Resolve(names ...string) []string {
	var resolved []string
	for _, name := range names {
		if secret := p.Secret(name); secret != nil {
			name = secret.Resource.Name
		}
		resolved = union(resolved, name)
	}
	return resolved
}

// Effective returns the secrets that the kubelet is meant to get. Admission
// copies the account's only into a pod that lists none.
func (p *Pod) Effective() []string {
	switch {
	case p.DropsOwn():
		return union(p.Own, p.Inherited...)
	case p.HasList:
		return p.Own
	default:
		return p.Inherited
	}
}

// DropsOwn reports that the operator would not hand the pod's own list to the pod.
func (p *Pod) DropsOwn() bool {
	return p.PullSecretsViaAccount && p.AccountName == workload.DefaultAccount
}

// Served reports whether a secret of the pod is known to have a login for the pull.
func (p *Pod) Served(pull Pull) bool {
	return slices.ContainsFunc(p.Effective(), func(name string) bool { return p.Secret(name).Serves(pull) })
}

// MayLack reports whether the pull may need a secret, and none of the pod's is known to serve it.
func (p *Pod) MayLack(pull Pull) bool {
	return pull.Origin.Access != Open && !p.Served(pull)
}

// Mountable returns a Secret that serves the pull and that the pod's account
// lists under secrets, which has nothing to do with pulls. It is empty if there is none.
func (p *Pod) Mountable(pull Pull) string {
	if p.Account == nil || pull.Origin.Access == Open {
		return ""
	}
	for _, name := range p.Resolve(NamesIn(p.Account.Root().Get("secrets"))...) {
		if p.Secret(name).Serves(pull) {
			return name
		}
	}
	return ""
}

// Unknown returns those secrets of which the input does not say what they are for.
func (p *Pod) Unknown(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return p.Secret(name).Known() })
}

// Unserved returns the origins that may need a secret and have none that is known to serve them.
func (p *Pod) Unserved() []Origin {
	var origins []Origin
	for _, pull := range p.Pulls {
		if p.MayLack(pull) {
			origins = union(origins, pull.Origin)
		}
	}
	return origins
}

// Listed returns the secrets in those of the pod's fields that are read.
func (p *Pod) Listed() []string {
	var listed []string
	for _, f := range p.PullSecrets {
		if !f.Ignored {
			listed = union(listed, p.Resolve(NamesIn(f.Field)...)...)
		}
	}
	return listed
}

// ListsAny reports whether such a field has an entry, even one without a name. Unlike HasList it leaves out the strays.
func (p *Pod) ListsAny() bool {
	return slices.ContainsFunc(p.PullSecrets, func(f workload.PullSecretField) bool {
		return !f.Ignored && (f.Field.Len() > 0 || f.Field.Text() != "")
	})
}

// Give returns the edits that make the pod's own list hold these secrets
// besides all that it has now, or none if it has no field for them.
func (p *Pod) Give(names ...string) []manifest.Edit {
	i := slices.IndexFunc(p.PullSecrets, func(f workload.PullSecretField) bool { return !f.Ignored && f.Shape != workload.OneName })
	if i < 0 {
		return nil
	}
	listed := p.Listed()
	if len(listed) == 0 || p.DropsOwn() {
		names = union(p.Inherited, names...)
	}
	return Add(p.PullSecrets[i], union(listed, names...)[len(listed):])
}
