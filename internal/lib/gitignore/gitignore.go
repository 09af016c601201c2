// Package gitignore matches paths against patterns that are written as in a .gitignore file.
package gitignore

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Patterns are the lines of one file. The last that matches a path decides.
type Patterns []pattern

type pattern struct {
	glob                 string
	negated, onlyFolders bool
}

// Braces are plain text to git.
var braces = strings.NewReplacer("{", `\{`, "}", `\}`)

// Parse reads patterns. Empty lines and comments are left out, and a malformed pattern matches nothing.
func Parse(lines ...string) Patterns {
	var patterns Patterns
	for _, line := range lines {
		if line = strings.TrimRight(line, " \r\n"); line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.onlyFolders = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // It matches all that is inside, and not the folder itself.
		}
		p.glob = braces.Replace(strings.TrimPrefix(path.Clean("/"+line), "/"))
		patterns = append(patterns, p)
	}
	return patterns
}

// Validate tells what is wrong with a line.
func Validate(line string) error {
	for _, p := range Parse(line) {
		if !doublestar.ValidatePattern(p.glob) {
			return fmt.Errorf("%q is not a pattern as in .gitignore; a [ needs its ]", line)
		}
	}
	return nil
}

// Decide tells whether a path itself is ignored, and whether any pattern matches it. The path has slashes, and starts at the patterns' folder.
func (ps Patterns) Decide(rel string, isDir bool) (ignored, matched bool) {
	for _, p := range ps {
		if ok, _ := doublestar.Match(p.glob, rel); ok && (isDir || !p.onlyFolders) {
			ignored, matched = !p.negated, true
		}
	}
	return ignored, matched
}

// Ignores reports whether a path is ignored, itself or by a folder above it.
func (ps Patterns) Ignores(rel string, isDir bool) bool {
	if rel == "." || rel == "/" {
		return false
	}
	ignored, _ := ps.Decide(rel, isDir)
	return ignored || ps.Ignores(path.Dir(rel), true)
}
