package image

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// catalogSpecs parses every file of the built-in catalog.
func catalogSpecs(t *testing.T) (catalog, map[string]catalogSpec) {
	t.Helper()
	c, err := builtInCatalog()
	if err != nil {
		t.Fatal(err)
	}
	specs := map[string]catalogSpec{}
	for name, file := range c {
		if specs[name], err = file.parse(); err != nil {
			t.Fatal(err)
		}
	}
	return c, specs
}

// taggedEntries returns the facts of every entry that has tags, by its file and first tag.
func taggedEntries(t *testing.T) map[string]*Facts {
	t.Helper()
	c, specs := catalogSpecs(t)
	all := map[string]*Facts{}
	for file, spec := range specs {
		for i := range spec.Entries {
			if entry := &spec.Entries[i]; len(entry.Tags) > 0 {
				name := file + ":" + entry.Tags[0].corners()[0]
				facts, err := c.build(entry)
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				all[name] = facts
			}
		}
	}
	return all
}

// corners returns the tags that p spells with each range at one of its ends.
// When two patterns overlap, one of them matches a corner of the other.
func (p *tagPattern) corners() []string {
	tags := []string{""}
	for _, r := range p.ranges {
		var longer []string
		for _, tag := range tags {
			for _, end := range []Version{r.Low, r.High} {
				numbers := strings.Trim(fmt.Sprint([]uint64(end)), "[]")
				longer = append(longer, tag+r.prefix+strings.ReplaceAll(numbers, " ", "."))
			}
		}
		tags = longer
	}
	for i := range tags {
		tags[i] += p.suffix
	}
	return tags
}

func TestCatalogEntriesHaveASourceAndAUse(t *testing.T) {
	_, specs := catalogSpecs(t)
	used := map[string]bool{}
	for _, spec := range specs {
		for _, entry := range spec.Entries {
			for _, base := range entry.From {
				used[base] = true
			}
		}
	}
	for file, spec := range specs {
		for i, entry := range spec.Entries {
			name := file + "/" + entry.Name
			switch {
			case !strings.HasPrefix(entry.Source, "https://"):
				t.Errorf("%s: entry %d has no public source", file, i)
			case entry.Name == "" && len(entry.Tags) == 0:
				t.Errorf("%s: entry %d has neither tags nor a name", file, i)
			case entry.Name != "" && !used[name]:
				t.Errorf("nothing builds on %s, or the name is given twice", name)
			}
			delete(used, name)
		}
	}
}

func TestCatalogRepositoriesAreSpeltInFullAndListedOnce(t *testing.T) {
	c, specs := catalogSpecs(t)
	files := map[string]string{}
	for file, spec := range specs {
		for _, repository := range spec.Repositories {
			if ref, err := ParseRef(repository); err != nil || ref.Name() != repository {
				t.Errorf("%s: %s is read as %q (error: %v)", file, repository, ref.Name(), err)
			}
			if !strings.Contains(c[file].head, repository) {
				t.Errorf("%s: %s must stand before the entries, where lookups search", file, repository)
			}
			if other, twice := files[repository]; twice {
				t.Errorf("%s is in both %s and %s", repository, other, file)
			}
			files[repository] = file
		}
	}
}

func TestCatalogRangesDoNotOverlap(t *testing.T) {
	_, specs := catalogSpecs(t)
	for file, spec := range specs {
		var patterns []tagPattern
		for _, entry := range spec.Entries {
			patterns = append(patterns, entry.Tags...)
		}
		for i, pattern := range patterns {
			for _, tag := range pattern.corners() {
				for j, other := range patterns {
					if got := other.matches(tag); got != (i == j) {
						t.Errorf("%s: %s is a corner of pattern %d, and pattern %d matches it: %v", file, tag, i, j, got)
					}
				}
			}
		}
	}
}

// Every published image starts, so an entry by whose facts it could not is wrong.
func TestCatalogImagesCanStart(t *testing.T) {
	for image, f := range taggedEntries(t) {
		if f.Config == nil {
			t.Fatalf("%s has no config", image)
		}
		if command := slices.Concat(f.Config.Entrypoint, f.Config.Cmd); len(command) > 0 {
			if got := locate(f, command[0]); !strings.HasPrefix(got, "/") {
				t.Errorf("%s: the command %s is %s", image, command[0], got)
			}
		}
		if dir := f.Config.WorkingDir; dir != "" {
			if file, presence := f.Stat(dir); presence != Present || file.Type != Directory {
				t.Errorf("%s: the working directory %s is not there", image, dir)
			}
		}
		user, _, _ := strings.Cut(f.Config.User, ":")
		if _, presence := f.User(user); presence != Present && strings.Trim(user, "0123456789") != "" {
			t.Errorf("%s: the user %s has no account", image, user)
		}
		if got := locate(f, "sh"); (f.Tools.Shell != "") != strings.HasPrefix(got, "/") {
			t.Errorf("%s: the shell is %q, but sh is %s", image, f.Tools.Shell, got)
		}
	}
}

func TestCatalogFilesLeadNowhereAbsent(t *testing.T) {
	for image, f := range taggedEntries(t) {
		f.Files.root.walk("/", func(dir string, n *node) {
			for name := range n.children {
				p := strings.TrimSuffix(dir, "/") + "/" + name
				file, _ := f.Stat(p)
				interpreter, _, _ := strings.Cut(file.Program.Interpreter, " ")
				for _, needed := range []string{p, interpreter, file.Program.Loader} {
					if needed != "" && locate(f, needed) == "absent" {
						t.Errorf("%s: %s needs %s, which is absent", image, p, needed)
					}
				}
			}
		})
	}
}

func fakeCatalog(t *testing.T, files map[string]string) catalog {
	t.Helper()
	data := fstest.MapFS{}
	for name, text := range files {
		data["catalog/"+name+".yaml"] = &fstest.MapFile{Data: []byte(text)}
	}
	c, err := openCatalog(data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var appV1 = Ref{Registry: "example.com", Repository: "app", Tag: "v1"}

func TestCatalogLaysAnEntryOverItsBases(t *testing.T) {
	c := fakeCatalog(t, map[string]string{
		"unrelated": "this: [file, is, never, parsed",
		"namesake":  "repositories: [example.com/app-tools]\nentries: [{tags: [v1]}]",
		"os": `
entries:
  - name: base
    args: {bin: /bin}
    config: {cmd: [sh], user: root}
    accounts: {complete: true, users: [{name: root}], groups: {root: 0}}
    files: "${bin} complete\n exec: sh\n maybe: tool"
  - {name: tool, from: [os/base], files: "${bin}\n exec: tool"}
  - {name: other, from: [os/base]}`,
		"app": `
repositories: [example.com/app]
entries:
  - tags: [v1]
    from: [os/tool, os/other]
    args: {bin: /usr/bin}
    config: {entrypoint: [tool]}
    accounts: {users: [{name: app, uid: 7}], groups: {app: 7}}`,
	})
	f, err := c.lookup(appV1)
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Named("tool"); !slices.Equal(got, []string{"/usr/bin/tool"}) {
		t.Errorf("tool is at %q: the entry's argument must win, and a shared base be laid once", got)
	}
	if f.Config.Cmd != nil || f.Config.User != "" {
		t.Errorf("the base's config shows through: %+v", f.Config)
	}
	if a := f.Accounts; a.Complete || len(a.Users) != 2 || !maps.Equal(a.Groups, map[string]int64{"root": 0, "app": 7}) {
		t.Errorf("accounts = %+v, want those of both, incomplete", a)
	}
}

func TestCatalogRefusesABrokenEntry(t *testing.T) {
	for _, tt := range []struct{ entry, want string }{
		{`{tags: [v1], file: x}`, "catalog/app.yaml:2:24: unknown key"},
		{`{tags: ["v{2..1}"]}`, `the tag "v{2..1}" needs ranges`},
		{`{tags: [v1], from: [app/gone]}`, `there is no base "app/gone"`},
		{`{tags: [v1], from: [app]}`, `there is no base "app"`},
		{`{tags: [v1], from: [gone/base]}`, `there is no base "gone/base"`},
		{`{tags: [v1], name: loop, from: [app/loop]}`, `the base "loop" builds on itself`},
		{`{tags: [v1], files: "${prefix}/bin"}`, `no entry gives the argument "prefix"`},
		{`{tags: [v1], files: "exec: sh"}`, "must follow a line that names their directory"},
	} {
		c := fakeCatalog(t, map[string]string{"app": "repositories: [example.com/app]\nentries: [" + tt.entry + "]"})
		if _, err := c.lookup(appV1); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: error = %v, want %q", tt.entry, err, tt.want)
		}
	}
}

// BenchmarkCatalog measures the first look-up of a run, with all the parsing that it needs.
func BenchmarkCatalog(b *testing.B) {
	for _, name := range []string{"example.com/unknown:1", "busybox:1.36", "curlimages/curl:8.10.1", "quay.io/argoproj/argocd:v2.13.3"} {
		ref, err := ParseRef(name)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(ref.Repository, func(b *testing.B) {
			for b.Loop() {
				c, err := openCatalog(catalogData)
				if err != nil {
					b.Fatal(err)
				}
				if _, err := c.lookup(ref); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
