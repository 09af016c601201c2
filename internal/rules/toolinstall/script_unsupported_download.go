package toolinstall

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// translation is one entry of downloaders.yaml, which describes the fields.
type translation struct {
	Source                              string
	Program, Tuning, Outputs, ByDefault []string
	Options                             map[string]string
}

//go:embed downloaders.yaml
var translationTable string

var translations = manifest.Table[map[string]translation](translationTable)

func otherDownloader(f diagnosis.Failure) *finding.Repair {
	t, known := translations()[f.Call.Name()]
	if !known || f.OnPath(t.Program[0]) == "" {
		return nil
	}
	r, program := scriptedit.New(), slices.Concat(t.Program, t.ByDefault)
	for i, w := range f.Call.Words[1:] {
		if slices.Contains(t.Tuning, w.Text) || slices.Contains(t.Tuning, f.Call.Words[i].Text) {
			r.Word(w)
			continue
		}
		if !w.IsOption() || w.Text == "-" {
			continue
		}
		var kept []string
		for _, option := range singleOptions(w) {
			other, ok := t.Options[option]
			if !ok {
				return nil
			}
			if other != "" {
				kept = append(kept, other)
			}
			if slices.Contains(t.Outputs, option) {
				program = t.Program
			}
		}
		r.Word(w, kept...)
	}
	return scriptedit.New().Word(f.Word, program...).Then(r).Repair("download with %s", t.Program[0])
}

// singleOptions takes a group of short options apart.
func singleOptions(w shell.Word) []string {
	if strings.HasPrefix(w.Text, "--") {
		return []string{w.Text}
	}
	var options []string
	for _, letter := range w.Text[1:] {
		if letter == '-' {
			options[len(options)-1] += "-"
		} else {
			options = append(options, "-"+string(letter))
		}
	}
	return options
}
