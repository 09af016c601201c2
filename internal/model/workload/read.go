package workload

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// pods reads every pod that the layout finds in a resource.
func (l *PodLayout) pods(r *manifest.Resource, mayBePatch bool) []*Pod {
	var pods []*Pod
	for i, at := range cmp.Or(l.At, ".").objects(r.Root()) {
		if l.When != "" && !l.When.Field(at).Exists() {
			continue
		}
		p := l.read(at, mayBePatch)
		if strings.Contains(string(l.At), "[]") {
			p.Name = strings.TrimSpace(l.Name + " " + cmp.Or(at.TextOf("name"), strconv.Itoa(i)))
		}
		if !p.empty() {
			pods = append(pods, p)
		}
	}
	return pods
}

func (l *PodLayout) read(at manifest.Value, mayBePatch bool) *Pod {
	template := l.Template.Field(at)
	spec := either(template.Get("spec"), l.PodSpec.Field(at))
	p := &Pod{
		Resource:              at.Resource(),
		Name:                  l.Name,
		Spec:                  spec,
		Labels:                either(l.Labels.Field(at), template.Get("metadata", "labels")),
		Annotations:           either(l.Annotations.Field(at), template.Get("metadata", "annotations")),
		SecurityContext:       either(l.SecurityContext.Field(at), spec.Get("securityContext")),
		ServiceAccount:        l.account(at, spec),
		PullSecrets:           l.pullSecrets(at, spec),
		PullSecretsViaAccount: l.PullSecretsViaAccount,
		nodeSelector:          either(l.NodeSelector.Field(at), spec.Get("nodeSelector")),
		affinity:              either(l.Affinity.Field(at), spec.Get("affinity")),
		RootBecomes:           l.RootBecomes,
		Adds:                  l.Adds,
		needsContainers:       l.NeedsContainers,
	}
	if l.GatedSecurityContext && !p.SecurityContext.Exists() {
		p.SecurityContext = manifest.Value{}
	}
	l.readVolumes(p, at)
	l.readContainers(p, at)
	if l.DropsUnmountedVolumes {
		p.dropUnmountedVolumes()
	}
	for _, path := range l.Refuses {
		p.refused = append(p.refused, path.Places(at)...)
	}

	isHidden := hidesValues(p.Resource)
	isPatch := hasPatchDirective(p) || l.isOverridden(at) || mayBePatch && !l.Partial && l.looksLikePatch(p, at)
	isWhole := !isPatch && !isHidden
	p.Unknowns = l.unknowns() | (Base | Additions | IDs).when(!isWhole) | Plaintext.when(isHidden)
	for _, c := range p.Containers {
		passedOn := l.Verbatim && isWhole && !c.Omits(Defaults)
		c.Unknowns |= p.Unknowns &^ Additions.when(passedOn)
	}
	p.AccountName = p.ServiceAccount.Text()
	if defaults := !l.Partial || l.DefaultAccount; defaults && isWhole {
		p.AccountName = cmp.Or(p.AccountName, DefaultAccount)
	}
	return p
}

func (l *PodLayout) unknowns() Unknowns {
	return Additions.when(l.Partial) | IDs.when(l.Partial && !l.KeepsIDs) | Parameters.when(l.Templated) | Schema.when(l.guessed)
}

// DefaultAccount is the ServiceAccount of a pod that names none.
const DefaultAccount = "default"

func (l *PodLayout) account(at, spec manifest.Value) manifest.Value {
	name := spec.Get("serviceAccountName")
	// The API server still honours the deprecated alias.
	if alias := spec.Get("serviceAccount"); name.Text() == "" && alias.Text() != "" {
		name = alias
	}
	return either(l.ServiceAccount.Field(at), name)
}

func (l *PodLayout) pullSecrets(at, spec manifest.Value) []PullSecretField {
	var fields []PullSecretField
	for _, layout := range l.PullSecrets {
		if layout.Unless.Field(at).Exists() {
			continue
		}
		for _, field := range layout.At.Places(at) {
			fields = append(fields, PullSecretField{field, cmp.Or(layout.Shape, References), layout.Ignored})
		}
	}
	if spec.Valid() {
		fields = append(fields, PullSecretField{Field: spec.Get("imagePullSecrets"), Shape: References})
	}
	return fields
}

// empty reports that the resource says nothing of this pod that could be judged.
func (p *Pod) empty() bool {
	return len(p.Containers) == 0 && len(p.Volumes) == 0 &&
		!slices.ContainsFunc(p.PullSecrets, func(f PullSecretField) bool { return f.Field.Exists() })
}

func (l *PodLayout) readVolumes(p *Pod, at manifest.Value) {
	var lists []manifest.Value
	for _, path := range l.Volumes {
		for _, item := range path.objects(at) {
			p.Volumes = append(p.Volumes, readVolume(item, l.VolumeSource))
		}
		// A repair would add a volume in the usual form.
		if l.VolumeSource == "" {
			lists = append(lists, path.list(at))
		}
	}
	for _, item := range Path("volumes[]").objects(p.Spec) {
		p.Volumes = append(p.Volumes, readVolume(item, ""))
	}
	p.VolumeList = either(append(lists, p.Spec.Get("volumes"))...)

	// A claim template replaces a volume of its name.
	for _, item := range l.ClaimTemplates.objects(at) {
		name := item.TextOf("metadata", "name")
		p.Volumes = slices.DeleteFunc(p.Volumes, func(v *Volume) bool { return v.Name == name })
		p.Volumes = append(p.Volumes, &Volume{Field: item, Source: item.Get("spec"), Name: name, Kind: Claim})
	}
	p.volumes = make(map[string]*Volume, len(p.Volumes))
	for _, v := range slices.Backward(p.Volumes) {
		p.volumes[v.Name] = v
	}
}

// dropUnmountedVolumes marks the volumes that an operator leaves out. Those of a pod template stay.
func (p *Pod) dropUnmountedVolumes() {
	isOperators := func(m Mount) bool { return m.Container.Omits(Defaults) }
	inTemplate := p.Spec.Get("volumes").Each("name")
	for _, v := range p.Volumes {
		isNamed := func(name manifest.Value) bool { return name.Text() == v.Name }
		v.Dropped = !slices.ContainsFunc(p.MountsOf(v), isOperators) && !slices.ContainsFunc(inTemplate, isNamed)
	}
	p.VolumeList = manifest.Value{}
}

var volumeKinds = map[string]VolumeKind{
	"emptyDir": EmptyDir, "configMap": ConfigMap, "secret": Secret, "projected": Projected,
	"downwardAPI": DownwardAPI, "hostPath": HostPath, "persistentVolumeClaim": Claim, "ephemeral": Claim, "image": Image,
}

func readVolume(item manifest.Value, sourceKey string) *Volume {
	sources := item
	if sourceKey != "" {
		sources = item.Get(sourceKey)
	}
	// The API server makes an emptyDir of a volume with no source.
	v := &Volume{Field: item, Source: sources.Get("emptyDir"), Name: item.TextOf("name"), Kind: EmptyDir}
	for key, source := range sources.Entries() {
		if key == "name" || !source.Exists() {
			continue
		}
		if v.Source, v.Kind = source, volumeKinds[key]; v.Kind != OtherVolume {
			break
		}
	}
	return v
}
