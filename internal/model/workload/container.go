package workload

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

var podSpecContainers = []ContainerLayout{{At: "initContainers[]", Init: true}, {At: "containers[]"}}

func (l *PodLayout) readContainers(p *Pod, at manifest.Value) {
	for _, layout := range l.Containers {
		p.Containers = append(p.Containers, layout.read(p, at)...)
	}
	for _, layout := range podSpecContainers {
		p.Containers = append(p.Containers, layout.read(p, p.Spec)...)
	}
	for _, c := range p.Containers {
		c.Name = cmp.Or(c.Name, l.Unnamed)
	}
	var made []*Container
	for _, layout := range l.OperatorContainers {
		if i := slices.IndexFunc(p.Containers, func(c *Container) bool { return c.Name == layout.Name }); i >= 0 {
			layout.fill(p.Containers[i], at)
			continue
		}
		c := &Container{Pod: p, Name: layout.Name, Role: role(layout.Init, manifest.Value{})}
		if layout.fill(c, at); c.Repository.Exists() || c.SecurityContext.Exists() || len(c.Mounts) > 0 {
			made = append(made, c)
		}
	}
	p.Containers = append(made, p.Containers...)
	phase := func(c *Container) Role { return max(c.Role, Sidecar) }
	slices.SortStableFunc(p.Containers, func(a, b *Container) int { return cmp.Compare(phase(a), phase(b)) })
}

func (l ContainerLayout) read(p *Pod, at manifest.Value) []*Container {
	var containers []*Container
	defaults := l.Defaults.Field(at)
	for _, item := range l.At.objects(at) {
		field := func(key string) manifest.Value { return either(item.Get(key), defaults.Get(key)) }
		image := field("image")
		c := &Container{
			Pod:             p,
			Name:            item.TextOf("name"),
			Role:            role(l.Init, item),
			Field:           item,
			Unknowns:        Defaults.when(!image.Exists()),
			Image:           strings.TrimSpace(image.Text()),
			ImageField:      image,
			Repository:      image,
			Command:         field("command"),
			Args:            field("args"),
			WorkingDir:      field("workingDir"),
			Env:             field("env"),
			EnvFrom:         field("envFrom"),
			SecurityContext: field("securityContext"),
			MountList:       item.Get("volumeMounts"),
			defaults:        defaults,
		}
		if l.Script != "" {
			c.Script = item.Get(l.Script)
		}
		c.addMounts(Path("volumeMounts[]").objects(item))
		c.inheritMounts(Path("volumeMounts[]").objects(defaults))
		containers = append(containers, c)
	}
	return containers
}

func role(init bool, container manifest.Value) Role {
	switch {
	case !init:
		return Main
	case container.TextOf("restartPolicy") == "Always":
		return Sidecar
	default:
		return Init
	}
}

// fill gives a container what the operator takes from elsewhere in the resource.
func (l OperatorContainerLayout) fill(c *Container, at manifest.Value) {
	c.Unknowns |= Defaults
	c.Env = either(c.Env, l.Env.Field(at))
	c.SecurityContext = either(c.SecurityContext, l.SecurityContext.Field(at))
	c.MountList = either(c.MountList, l.Mounts.list(at))
	c.inheritMounts(l.Mounts.objects(at))
	if c.Image != "" || l.Image == "" {
		return
	}
	c.Repository = l.Image.Field(at)
	if l.Tag == "" {
		c.Image, c.ImageField = c.Repository.Text(), c.Repository
	} else {
		c.Image, c.ImageField = joinImage(c.Repository.Text(), l.Tag.Field(at).Text()), manifest.Value{}
	}
}

// joinImage returns "" where the operator would choose either part.
func joinImage(repository, tag string) string {
	switch {
	case repository == "" || tag == "":
		return ""
	case strings.HasPrefix(tag, "sha256:"):
		return repository + "@" + tag
	default:
		return repository + ":" + tag
	}
}

func (c *Container) addMounts(items []manifest.Value) {
	c.Mounts = slices.Grow(c.Mounts, len(items))
	for _, item := range items {
		c.Mounts = append(c.Mounts, c.readMount(item))
	}
}

// inheritMounts adds those mounts whose path the container does not use itself.
func (c *Container) inheritMounts(items []manifest.Value) {
	own := c.Mounts
	for _, item := range items {
		if m := c.readMount(item); !slices.ContainsFunc(own, func(o Mount) bool { return o.Path == m.Path }) {
			c.Mounts = append(c.Mounts, m)
		}
	}
}

func (c *Container) readMount(item manifest.Value) Mount {
	m := Mount{Container: c, Field: item, Name: item.TextOf("name"), SubPath: item.TextOf("subPath")}
	m.Volume = c.Pod.Volume(m.Name)
	m.ReadOnly = item.IsTrue("readOnly")
	// The kubelet takes a relative mountPath from the root.
	if mountPath := item.TextOf("mountPath"); mountPath != "" {
		m.Path = path.Join("/", mountPath)
	}
	if expr := item.TextOf("subPathExpr"); expr != "" {
		m.SubPath, m.SubPathExpr = expr, true
	}
	return m
}
