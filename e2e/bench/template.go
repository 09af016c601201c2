//go:build unix

package main

import (
	"embed"
	"fmt"
	"strings"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// instance is what a template is filled with.
type instance struct {
	Name, Namespace string
	// Size is how many containers, mounts or resources it has, where that varies.
	Size   int
	number int
}

func newInstance(number, namespaces int) instance {
	return instance{Name: fmt.Sprint("app-", number), Namespace: fmt.Sprint("team-", number%namespaces), number: number}
}

// Pick varies a value from one instance to the next.
func (i instance) Pick(choices ...string) string { return choices[i.number%len(choices)] }

// fill panics at a fault in the templates, which are built in.
func (i instance) fill(template string) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, template, i); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String()) + "\n"
}
