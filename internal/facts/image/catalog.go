package image

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/lib/filehead"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// docs/catalog.md describes these files and where their facts come from.
//
//go:embed catalog/*.yaml
var catalogData embed.FS

var builtInCatalog = sync.OnceValues(func() (catalog, error) { return openCatalog(catalogData) })

// catalogLookup returns what the built-in catalog knows of ref, or nil.
func catalogLookup(ref Ref) *Facts {
	// The newest entry may stand for latest, but not for what it was on the day that someone pinned it.
	if ref.Tag == latest && ref.Digest != "" {
		return nil
	}
	var facts *Facts
	c, err := builtInCatalog()
	if err == nil {
		facts, err = c.lookup(ref)
	}
	if err != nil {
		panic(fmt.Sprintf("the built-in catalog is broken: %v", err)) // no input can cause this; the tests build every entry
	}
	return facts
}

// catalogDownloader names an image of the catalog with a shell and a wget that verifies TLS.
const catalogDownloader = "alpine:3.22"

// catalog holds files by their name less the extension.
type catalog map[string]catalogFile

// catalogFile is parsed on first need, since a run meets few of the catalog's images.
type catalogFile struct {
	// head is the text before the entries, which names the repositories.
	head  string
	parse func() (catalogSpec, error)
	// built holds each entry's facts, which all its tags and all stores share, so nobody may change them.
	built *memo.Map[*catalogEntry, builtEntry]
}

type builtEntry struct {
	facts *Facts
	err   error
}

// catalogSpec describes one image, which several repositories may serve.
type catalogSpec struct {
	Repositories []string       `yaml:"repositories"` // each as [Ref.Name] spells it
	Entries      []catalogEntry `yaml:"entries"`
}

// catalogEntry holds the facts of some tags, a base for other entries, or both.
type catalogEntry struct {
	Name   string            `yaml:"name"` // makes it a base
	Tags   []tagPattern      `yaml:"tags"`
	Source string            `yaml:"source"`
	From   []string          `yaml:"from"` // bases, each FILE/NAME
	Args   map[string]string `yaml:"args"` // for each ${NAME} in its files and in those of its bases
	Own    factsSpec         `yaml:",inline"`
}

func openCatalog(data fs.FS) (catalog, error) {
	files, err := filehead.Glob(data, "catalog/*.yaml", "\nentries:")
	if err != nil {
		return nil, err
	}
	c := make(catalog, len(files))
	for _, file := range files {
		parse := sync.OnceValues(func() (catalogSpec, error) {
			text, err := fs.ReadFile(data, file.Name)
			if err != nil {
				return catalogSpec{}, err
			}
			return manifest.DecodeText[catalogSpec](file.Name, string(text))
		})
		c[strings.TrimSuffix(path.Base(file.Name), ".yaml")] = catalogFile{file.Head, parse, new(memo.Map[*catalogEntry, builtEntry])}
	}
	return c, nil
}

// lookup returns nil when no entry has ref's repository and tag.
func (c catalog) lookup(ref Ref) (*Facts, error) {
	repository := ref.Name()
	for _, file := range c {
		// Searching the text is much cheaper than parsing it, and needs no index to keep in step.
		if !strings.Contains(file.head, repository) {
			continue
		}
		spec, err := file.parse()
		if err != nil {
			return nil, err
		}
		if !slices.Contains(spec.Repositories, repository) {
			continue
		}
		for i := range spec.Entries {
			if entry := &spec.Entries[i]; entry.hasTag(ref.Tag) {
				built := file.built.Get(entry, func() (b builtEntry) {
					b.facts, b.err = c.build(entry)
					return b
				})
				return built.facts, built.err
			}
		}
	}
	return nil, nil
}

func (e *catalogEntry) hasTag(tag string) bool {
	return slices.ContainsFunc(e.Tags, func(p tagPattern) bool { return p.matches(tag) })
}

// build lays an entry over its bases.
func (c catalog) build(entry *catalogEntry) (*Facts, error) {
	layers, err := c.layers(nil, entry, nil)
	if err != nil {
		return nil, err
	}
	args := map[string]string{}
	for _, layer := range layers {
		maps.Copy(args, layer.Args)
	}
	facts := new(Facts)
	for _, layer := range layers {
		spec := layer.Own
		if spec.Files, err = expandArgs(spec.Files, args); err != nil {
			return nil, err
		}
		if spec.Accounts != nil {
			spec.Accounts = spec.Accounts.over(facts.Accounts)
		}
		if err := facts.apply(spec); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

// layers appends to done the bases of entry that it lacks, lowest first, and then entry.
// The entries in above are those waiting for this one.
func (c catalog) layers(done []*catalogEntry, entry *catalogEntry, above []*catalogEntry) ([]*catalogEntry, error) {
	if slices.Contains(done, entry) {
		return done, nil
	}
	if slices.Contains(above, entry) {
		return nil, fmt.Errorf("the base %q builds on itself", entry.Name)
	}
	for _, name := range entry.From {
		base, err := c.base(name)
		if err != nil {
			return nil, err
		}
		if done, err = c.layers(done, base, append(above, entry)); err != nil {
			return nil, err
		}
	}
	return append(done, entry), nil
}

// base finds the entry called FILE/NAME.
func (c catalog) base(fullName string) (*catalogEntry, error) {
	fileName, name, _ := strings.Cut(fullName, "/")
	if file, ok := c[fileName]; ok && name != "" {
		spec, err := file.parse()
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(spec.Entries, func(e catalogEntry) bool { return e.Name == name }); i >= 0 {
			return &spec.Entries[i], nil
		}
	}
	return nil, fmt.Errorf("there is no base %q", fullName)
}

func expandArgs(text string, args map[string]string) (string, error) {
	var err error
	expanded := os.Expand(text, func(name string) string {
		value, ok := args[name]
		if !ok {
			err = fmt.Errorf("no entry gives the argument %q", name)
		}
		return value
	})
	return expanded, err
}

// over adds the accounts of a base to a, which alone says whether the sum is complete.
func (a *Accounts) over(base Accounts) *Accounts {
	groups := map[string]int64{}
	maps.Copy(groups, base.Groups)
	maps.Copy(groups, a.Groups)
	return &Accounts{Complete: a.Complete, Users: slices.Concat(a.Users, base.Users), Groups: groups}
}
