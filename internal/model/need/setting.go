package need

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// value is that of a setting. Its text may contain [shell.Unknown].
type value struct {
	text string
	// at is where the manifest gives it. It is zero for the image's own.
	at manifest.Span
}

var unknown = value{text: shell.Unknown}

// expand returns what a template comes to: nothing if it names something unset, and several for a setting that has several values.
func (t *trial) expand(template profile.Template) []value {
	text := string(template)
	if name, isReference := strings.CutPrefix(text, "${"); isReference && strings.Index(name, "}") == len(name)-1 {
		return t.lookup(name[:len(name)-1])
	}
	expanded, complete := value{}, text != ""
	expanded.text = os.Expand(text, func(name string) string {
		values := t.lookup(name)
		if complete = complete && len(values) > 0; !complete {
			return ""
		}
		expanded.at = values[0].at
		return values[0].text
	})
	if !complete {
		return nil
	}
	return []value{expanded}
}

// lookup returns the values of a setting, or else that of a variable. One that the profile does not give the image is unknown.
func (t *trial) lookup(name string) []value {
	if _, isSetting := t.Profile.Settings[name]; isSetting {
		return t.setting(name)
	}
	if values := t.variable(name); values != nil {
		return values
	}
	return []value{unknown}
}

func (t *trial) setting(name string) []value {
	s := t.Profile.Settings[name]
	values := t.options(s.Args, s.Operand)
	for _, variable := range s.Env {
		if len(values) == 0 {
			values = t.variable(variable)
		}
	}
	if len(values) == 0 && s.Key != "" {
		values = t.settings().values(&s)
	}
	switch {
	case len(values) == 0 && s.Default != "":
		return []value{{text: s.Default}}
	case len(values) == 0 || s.Many:
		return values
	default:
		return values[len(values)-1:]
	}
}

func (t *trial) variable(name string) []value {
	switch text, set := t.getenv(name); {
	case set == vfs.Maybe:
		return []value{unknown}
	case text == "":
		return nil
	default:
		return []value{{text, t.declaration(name)}}
	}
}

// declaration returns the entry of env that sets a variable, or the zero Span.
func (t *trial) declaration(name string) manifest.Span {
	for _, entry := range slices.Backward(t.c.EnvEntries()) {
		if entry.TextOf("name") == name {
			return manifest.Span{Value: entry}
		}
	}
	return manifest.Span{}
}

// options returns the values that the arguments give: as NAME=VALUE, NAME VALUE or -nVALUE, or as an operand.
func (t *trial) options(names, operand profile.Patterns) []value {
	var values []value
	add := func(text string, w shell.Word) { values = append(values, value{unquoted(text), written(w)}) }
	for i, w := range t.args {
		switch name, text, assigns := strings.Cut(w.Text, "="); {
		case assigns && names.Match(name):
			add(text, w)
		case w.IsOption() && names.Match(w.Text) && i+1 < len(t.args):
			add(t.args[i+1].Text, t.args[i+1])
		case w.IsOption() && len(w.Text) > len("-n") && names.Match(w.Text[:len("-n")]):
			add(w.Text[len("-n"):], w)
		case !w.IsOption() && !t.mayBeValue(i) && operand.Match(w.Text):
			add(w.Text, w)
		}
	}
	if len(names)+len(operand) > 0 && t.hasUnknownArgument() {
		values = append(values, unknown)
	}
	return values
}

// mayBeValue reports whether an argument follows an option that may take it.
func (t *trial) mayBeValue(i int) bool {
	return i > 0 && t.args[i-1].IsOption() && !strings.Contains(t.args[i-1].Text, "=")
}

// hasUnknownArgument reports whether some argument may be any option at all.
func (t *trial) hasUnknownArgument() bool {
	for i, w := range t.args {
		name, _, _ := strings.Cut(w.Text, "=")
		if (!shell.Known(name) || strings.HasPrefix(name, "$")) && !path.IsAbs(name) && !t.mayBeValue(i) {
			return true
		}
	}
	return false
}

// written returns where the manifest has a word, or the zero Span for one of the image's.
func written(w shell.Word) manifest.Span {
	if w.IsItem() || w.InScript() {
		return w.At
	}
	return manifest.Span{}
}

func unquoted(text string) string {
	return strings.Trim(text, `"'`)
}
