package diagnosis

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
)

// ReplacedPath returns the value in env that takes the program's directory off the image's PATH, if one does.
func (f Failure) ReplacedPath() manifest.Value {
	if f.Container.Facts == nil || f.Container.Facts.Config == nil || !f.IsSoughtOnPath() {
		return manifest.Value{}
	}
	usual := f
	usual.Fault = &shell.Fault{FS: f.FS, Path: f.Container.Facts.Config.SearchPath()}
	for _, entry := range f.Container.EnvEntries() {
		if entry.TextOf("name") == "PATH" && usual.OnPath(f.Word.Text) != "" {
			return entry.Get("value")
		}
	}
	return manifest.Value{}
}

// ForeignVariable is an env entry of another container.
type ForeignVariable struct {
	Name   string
	Setter *workload.Container
	// Entry is an item of the setter's env or envFrom, and List is the same field of the container that lacks it.
	Entry, List manifest.Value
}

// SetElsewhere finds a variable that a word lacks and another container has.
func SetElsewhere(c *startup.Container, w shell.Word) *ForeignVariable {
	names := slices.Clone(w.Unset)
	source := w.Source()
	if w.IsSubstituted() {
		source = "$(" + source + ")" // The shell took the reference for a command.
	}
	for _, m := range shell.ReferencePattern().FindAllStringSubmatch(source, -1) {
		if !c.Declares(m[1]) && !c.Variables.MayBeSet(m[1]) {
			names = append(names, m[1])
		}
	}
	for _, name := range names {
		for _, other := range c.Walk.Containers {
			if other == c || !other.Declares(name) {
				continue
			}
			for _, entry := range other.EnvEntries() {
				if entry.TextOf("name") == name {
					return &ForeignVariable{name, other.Container, entry, c.Env}
				}
			}
			if sources := other.EnvFrom.Items(); len(sources) == 1 {
				return &ForeignVariable{name, other.Container, sources[0], c.EnvFrom}
			}
		}
	}
	return nil
}
