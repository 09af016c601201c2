package diagnosis

import (
	"fmt"
	"path"

	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/rule"
)

// This file words what several rules say about a missing file.

// PathsOf lists the candidates for a message.
func PathsOf(candidates []Candidate) string {
	var names []string
	for _, n := range candidates {
		names = append(names, rule.Show(n.Name))
	}
	return rule.Choices(names)
}

// WhatIsThere lists the nearest directory that exists, if that is short enough to help.
func (f Failure) WhatIsThere() string {
	const most = 8
	dir := f.Place.Path
	for len(dir) > 1 && f.Resolve(dir).Is(vfs.Dir) != vfs.Yes {
		dir = path.Dir(dir)
	}
	if names := f.List(dir); len(names) > 0 && len(names) <= most {
		return fmt.Sprintf("Correct the path: %s holds %s.", rule.Show(dir), rule.Show(rule.AndList(names)))
	}
	return "Correct the path, or use an image that has the file."
}

// WhyAbsent continues a sentence on a missing file with what made its path, if that is not plain to see.
func (f Failure) WhyAbsent() string {
	switch {
	case len(f.Word.Unset) > 0:
		return ": nothing sets $" + f.Word.Unset[0]
	case !path.IsAbs(f.Word.Text):
		return ": the working directory is " + rule.Show(f.Dir)
	default:
		return ""
	}
}
