package image

import "slices"

// Published is what a registry tells of a name, beside the content of the image.
type Published struct {
	// Builds holds every platform that the image is built for, each as os/arch. It is empty when unknown.
	Builds []string `yaml:"builds"`
	// Index says that a runtime picks among the builds, and pulls nothing when none fits.
	// Without an index it pulls the one build to any node.
	Index bool `yaml:"index"`
	// Private says that the registry served the image only after a login.
	Private bool `yaml:"private"`
	// Absent is the part of the name that the registry does not have, or "".
	Absent Part `yaml:"absent"`
	// Nearest is the tag that an absent one was most likely meant to be, or "".
	Nearest string `yaml:"nearest"`
}

// Part is a part of an image's name.
type Part string

// The parts that a registry can lack.
const (
	Repository Part = "repository"
	Tag        Part = "tag"
	Digest     Part = "digest"
)

// BuiltFor reports whether the image is known to have a build for Linux on arch.
func (p Published) BuiltFor(arch string) bool { return slices.Contains(p.Builds, "linux/"+arch) }

// published joins what entries for one image say of ref. A login or an absence at one registry says nothing of its mirror.
func published(entries []Entry, ref Ref) Published {
	var p Published
	allAbsent := !slices.ContainsFunc(entries, func(e Entry) bool { return e.Absent == "" })
	for _, e := range entries {
		if len(e.Builds) > 0 {
			p.Builds, p.Index = e.Builds, e.Index
		}
		if e.Ref.Name() != ref.Name() {
			continue
		}
		// Beside a digest the tag is a mere comment, and need not exist.
		if p.Private = p.Private || e.Private; allAbsent && (e.Absent != Tag || ref.Digest == "") {
			p.Absent, p.Nearest = e.Absent, e.Nearest
		}
	}
	return p
}
