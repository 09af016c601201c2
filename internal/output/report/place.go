package report

import (
	"fmt"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Stdin is the name under which standard input is parsed. It names no file.
const Stdin = "<stdin>"

// position tells where a span stands in text that the user can look at.
func (e *entry) position(at manifest.Span) manifest.Position {
	position := at.Position()
	if e.Place != nil {
		position = *e.Place
	} else if e.Build != nil {
		position = e.Build.Locate(at)
	}
	if e.Secrets.In(position.Source) {
		position.Source = ""
	}
	return position
}

// Heading names a resource, where it is written, and what builds and deploys it.
func (o Origin) Heading(r *manifest.Resource) string {
	e := &entry{finding.Finding{Owner: r, At: manifest.Span{Value: r.Root()}}, o}
	return address(e.position(e.At)) + ": " + e.fullSubject()
}

// filePosition is for formats that can only point into files. Of what came
// through a pipe it gives the file that the host named, whose lines are unknown.
func (e *entry) filePosition(at manifest.Span) manifest.Position {
	position := e.position(at)
	if file, _ := originOf(at.Resource()); position.File == Stdin && file != "" {
		return manifest.Position{File: file}
	}
	return position
}

// originOf returns the file that holds a resource, or "".
func originOf(r *manifest.Resource) (file string, index int) {
	if file, index = r.File(); file == Stdin {
		return "", 0
	}
	return file, index
}

// address spells a position as compilers do.
func address(p manifest.Position) string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}
