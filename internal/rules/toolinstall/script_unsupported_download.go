package toolinstall

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// translation turns a plain call of one downloader into a call of the other.
type translation struct {
	// program is the other downloader, with the options that make it act alike.
	program []string
	// options go by single option. One that is mapped to "" is left out.
	options map[string]string
	// tuning are the options that are left out together with their value.
	tuning []string
	// outputs are the options that say where the file goes; byDefault is needed without any.
	outputs, byDefault []string
}

var translations = map[string]translation{
	"curl": {
		program: []string{"wget", "-q"},
		options: map[string]string{
			"-f": "", "-s": "", "-S": "", "-L": "", "-O": "", "-o": "-O", "-k": "--no-check-certificate", "-H": "--header",
			"--fail": "", "--silent": "", "--show-error": "", "--location": "", "--output": "-O", "--insecure": "--no-check-certificate",
		},
		tuning:  []string{"--retry", "--retry-delay", "--retry-max-time", "--connect-timeout", "--max-time", "-m"},
		outputs: []string{"-o", "-O", "--output"}, byDefault: []string{"-O", "-"},
	},
	"wget": {
		program: []string{"curl", "-fsSL"},
		options: map[string]string{"-q": "", "-O": "-o", "-O-": "", "--quiet": "", "--no-check-certificate": "-k", "--header": "-H"},
		outputs: []string{"-O", "-O-"}, byDefault: []string{"-O"},
	},
}

func otherDownloader(f diagnosis.Failure) *finding.Repair {
	t, known := translations[f.Call.Name()]
	if !known || f.OnPath(t.program[0]) == "" {
		return nil
	}
	r, program := scriptedit.New(), slices.Concat(t.program, t.byDefault)
	for i, w := range f.Call.Words[1:] {
		if slices.Contains(t.tuning, w.Text) || slices.Contains(t.tuning, f.Call.Words[i].Text) {
			r.Word(w)
			continue
		}
		if !w.IsOption() || w.Text == "-" {
			continue
		}
		var kept []string
		for _, option := range singleOptions(w) {
			other, ok := t.options[option]
			if !ok {
				return nil
			}
			if other != "" {
				kept = append(kept, other)
			}
			if slices.Contains(t.outputs, option) {
				program = t.program
			}
		}
		r.Word(w, kept...)
	}
	return scriptedit.New().Word(f.Word, program...).Add(r.Edits, !r.Impossible).Repair("download with %s", t.program[0])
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
