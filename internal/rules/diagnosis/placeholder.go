package diagnosis

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
)

// This file tells the steps that fail only because their text is yet to be filled in.

var (
	// tag matches what a template engine, argocd-vault-plugin or sed replaces, and what means nothing to a shell.
	tag = memo.Regexp(`(?s)\{\{.*?\}\}|\{%.*?%\}|<path:[^<>\n]+>|<[A-Za-z][\w.-]*>|__[A-Z][A-Z0-9_]*__`)
	// bracedVariable matches the one spelling of a variable that Flux replaces.
	bracedVariable = memo.Regexp(`\$\{([A-Za-z_]\w*)\}`)
)

// failsOnPlaceholder reports whether the walk took a placeholder for the text that the step will have.
func (f Failure) failsOnPlaceholder() bool {
	switch f.Kind {
	case shell.Syntax:
		return f.Call.Script != nil && parsesOnceFilled(f.Call.Script.Text)
	case shell.UnsetVariable, shell.Refused, shell.Unsupported:
		return false // Their word is not expanded.
	default:
	}
	if f.holdsPlaceholder(f.Word.Text) || f.holdsPlaceholder(f.Place.Path) || f.mayLieInMount() {
		return true
	}
	// The shell has read <name> as two redirections, or cut {{ name }} into three words.
	isRedirection := f.Call.Script != nil && strings.Contains(f.Call.Script.Text, "<"+f.Word.Text+">")
	return isRedirection || slices.ContainsFunc(f.Call.Words, opensTag)
}

func parsesOnceFilled(script string) bool {
	if _, err := shell.Parse(script); err == nil {
		return false
	}
	_, err := shell.Parse(tag().ReplaceAllString(script, "x"))
	return err == nil
}

// holdsPlaceholder judges a text that is expanded already. A ${NAME} that is left in it was not
// meant for a shell, unless the container has that variable.
func (f Failure) holdsPlaceholder(text string) bool {
	if !strings.ContainsAny(text, "{<") && !strings.Contains(text, "__") {
		return false
	}
	isForeign := func(match []string) bool {
		_, isSet := f.Container.Variables.Vars[match[1]]
		return !isSet && match[1] != "HOME"
	}
	return tag().MatchString(text) || slices.ContainsFunc(bracedVariable().FindAllStringSubmatch(text, -1), isForeign)
}

func opensTag(w shell.Word) bool {
	return strings.Contains(w.Text, "{{") && !strings.Contains(w.Text, "}}") || strings.HasPrefix(w.Text, "{%") && !strings.Contains(w.Text, "%}")
}

// mayLieInMount reports whether a mountPath may come to cover the path, once it is filled in.
func (f Failure) mayLieInMount() bool {
	return f.Place.Mount != nil && f.Place.InImage() && slices.ContainsFunc(f.Container.Mounts, func(m *startup.Mount) bool {
		written := m.Field.TextOf("mountPath")
		return f.holdsPlaceholder(written) && strings.HasPrefix(f.Place.Path, written[:strings.IndexAny(written, "${<_")])
	})
}

// followsPlaceholder reports whether an earlier step is yet to be filled in, and so may have done anything.
func (f Failure) followsPlaceholder() bool {
	earlier := f.Run.Faults[:max(0, slices.Index(f.Run.Faults, f.Fault))]
	return slices.ContainsFunc(earlier, func(other *shell.Fault) bool {
		return Failure{Fault: other, Invocation: f.Invocation}.failsOnPlaceholder()
	})
}

// mayBeSubstituted reports whether the step fails for want of a variable that the manifest's script writes as ${NAME}.
func (f Failure) mayBeSubstituted() bool {
	if f.Call.Script == nil || f.Call.InImage() {
		return false
	}
	if f.isAboutVariables() {
		return f.lacksVariable(func(name string) bool { return strings.Contains(f.Call.Script.Text, "${"+name+"}") })
	}
	// A variable in the place of the program leaves no word behind.
	first, _, _ := strings.Cut(f.Call.Statement().Source(), " ")
	return f.IsProgram() && strings.HasPrefix(first, "${") && f.holdsPlaceholder(first)
}
