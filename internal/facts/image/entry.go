package image

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Entry is one image of a lock or of the configuration.
type Entry struct {
	Ref       Ref
	Digest    string // of what Ref stood for when it was read; may be "" in the configuration
	Platforms []*Facts
	Published
	// Fresh says that the registry gave this entry during this run. No lock records it.
	Fresh bool
}

// Detailed reports whether e has all the kinds of fact that podmend records today.
func (e Entry) Detailed() bool {
	return !slices.ContainsFunc(e.Platforms, func(f *Facts) bool { return !f.Detailed })
}

// standsAlone reports whether e holds the whole image, or is watched to see whether it holds enough.
func (e Entry) standsAlone() bool {
	return slices.ContainsFunc(e.Platforms, func(f *Facts) bool { return f.Files != nil && (f.Files.whole || f.Files.asked != nil) })
}

// onlyAbsent reports whether e knows nothing but that there is no such image.
func (e Entry) onlyAbsent() bool { return e.Absent != "" && len(e.Platforms) == 0 }

// entrySpec is an Entry as YAML. Its own facts hold for every platform, and each platform adds to them.
type entrySpec struct {
	Name      string         `yaml:"name"`
	Digest    string         `yaml:"digest"`
	Published Published      `yaml:",inline"`
	Detailed  bool           `yaml:"detailed"`
	Shared    factsSpec      `yaml:",inline"`
	Platforms []platformSpec `yaml:"platforms"`
}

type platformSpec struct {
	Arch string    `yaml:"arch"`
	Own  factsSpec `yaml:",inline"`
}

type factsSpec struct {
	Config   *Config           `yaml:"config"`
	Tools    *Tools            `yaml:"tools"`
	Accounts *Accounts         `yaml:"accounts"`
	Files    string            `yaml:"files"`
	Scripts  map[string]string `yaml:"scripts"`
}

// apply lays spec over f: its files and scripts are added, and its other parts replace f's.
func (f *Facts) apply(spec factsSpec) error {
	if spec.Config != nil {
		f.Config = spec.Config
	}
	if spec.Tools != nil {
		f.Tools = *spec.Tools
	}
	if spec.Accounts != nil {
		f.Accounts = *spec.Accounts
	}
	if spec.Files == "" && len(spec.Scripts) == 0 {
		return nil
	}
	if f.Files == nil {
		f.Files = new(Tree)
	}
	if err := f.Files.parse(spec.Files); err != nil {
		return err
	}
	return f.Files.addScripts(spec.Scripts)
}

// ReadEntries reads a list of entries strictly. An error names the file and the line.
func ReadEntries(list manifest.Value) ([]Entry, error) {
	if !list.Exists() {
		return nil, nil
	}
	var specs []entrySpec
	if err := list.Decode(&specs); err != nil {
		return nil, err
	}
	var r entryReader
	entries := make([]Entry, len(specs))
	for i, at := range list.Items() {
		var err error
		if entries[i], err = r.entry(specs[i], at); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// entryReader checks decoded entries against the values that they came from.
type entryReader struct {
	names int // in all listings so far
}

func (r *entryReader) entry(spec entrySpec, at manifest.Value) (Entry, error) {
	if spec.Name == "" {
		return Entry{}, at.Errorf("an image needs a name")
	}
	ref, err := ParseRef(spec.Name)
	switch {
	case err != nil:
		return Entry{}, at.Get("name").Errorf("%v", err)
	case spec.Digest != "" && !isDigest(spec.Digest):
		return Entry{}, at.Get("digest").Errorf("%q is not a digest: expected sha256: and 64 hex digits", spec.Digest)
	case spec.Digest != "" && ref.Digest != "" && spec.Digest != ref.Digest:
		return Entry{}, at.Get("digest").Errorf("the digest differs from the one in the image's name")
	}
	if err := checkPublished(spec.Published, at); err != nil {
		return Entry{}, err
	}
	entry := Entry{Ref: ref, Digest: cmp.Or(spec.Digest, ref.Digest), Published: spec.Published}
	if spec.Published.Absent == "" || len(spec.Platforms) > 0 || unlessZero(spec.Shared) != nil {
		entry.Platforms, err = r.platforms(spec, at)
	}
	return entry, err
}

func checkPublished(p Published, at manifest.Value) error {
	for _, item := range at.Get("builds").Items() {
		if system, arch, _ := strings.Cut(item.Text(), "/"); system == "" || arch == "" || strings.Contains(arch, "/") {
			return item.Errorf("a build must be a system and an architecture, such as linux/amd64, not %q", item.Text())
		}
	}
	switch {
	case !slices.Contains([]Part{"", Repository, Tag, Digest}, p.Absent):
		return at.Get("absent").Errorf("absent must be one of repository, tag, digest, not %q", p.Absent)
	case p.Nearest != "" && !isTag(p.Nearest):
		return at.Get("nearest").Errorf("%q is not a tag", p.Nearest)
	}
	return nil
}

func (r *entryReader) platforms(spec entrySpec, at manifest.Value) ([]*Facts, error) {
	if len(spec.Platforms) == 0 {
		facts := &Facts{Detailed: spec.Detailed}
		return []*Facts{facts}, r.read(facts, spec.Shared, at)
	}
	var all []*Facts
	for i, item := range at.Get("platforms").Items() {
		facts := &Facts{Arch: spec.Platforms[i].Arch, Detailed: spec.Detailed}
		switch {
		case !slices.Contains(architectures, facts.Arch):
			return nil, item.Get("arch").Errorf("arch must be one of %s, not %q", strings.Join(architectures, ", "), facts.Arch)
		case platform(all, facts.Arch) != nil:
			return nil, item.Get("arch").Errorf("the platform %s is listed twice", facts.Arch)
		}
		if err := cmp.Or(r.read(facts, spec.Shared, at), r.read(facts, spec.Platforms[i].Own, item)); err != nil {
			return nil, err
		}
		all = append(all, facts)
	}
	return all, nil
}

// architectures are those for which Go, and so Kubernetes, is built on Linux.
var architectures = []string{
	"386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64", "ppc64le", "riscv64", "s390x",
}

// IsArch reports whether name is an architecture that an entry may have a platform for.
func IsArch(name string) bool { return slices.Contains(architectures, name) }

// platform returns the facts for arch, or nil.
func platform(all []*Facts, arch string) *Facts {
	if i := slices.IndexFunc(all, func(f *Facts) bool { return f.Arch == arch }); i >= 0 {
		return all[i]
	}
	return nil
}

// read checks the spec that was decoded from at, and applies it to f.
func (r *entryReader) read(f *Facts, spec factsSpec, at manifest.Value) error {
	for _, item := range at.Get("config", "env").Items() {
		if !strings.Contains(item.Text(), "=") {
			return item.Errorf("an env entry must be NAME=value")
		}
	}
	if spec.Tools != nil && !slices.Contains([]string{"", "ash", "bash", "dash"}, spec.Tools.Shell) {
		return at.Get("tools", "shell").Errorf("shell must be ash, bash or dash, not %q", spec.Tools.Shell)
	}
	before := f.Files.Size()
	err := f.apply(spec)
	if r.names += f.Files.Size() - before; r.names > maxNames {
		return at.Get("files").Errorf("%v", errTooManyNames)
	}
	if fault, ok := errors.AsType[listingError](err); ok {
		p := manifest.Span{Value: at.Get("files"), Start: fault.offset, End: fault.offset + 1}.Position()
		return &manifest.Error{File: p.File, Line: p.Line, Column: p.Column, Message: fault.Error()}
	}
	if err != nil {
		return at.Get("scripts").Errorf("%v", err)
	}
	return nil
}
