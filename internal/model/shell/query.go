package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
)

// This file answers what rules ask about words, calls and scripts.

// IsOption reports whether the word begins with a dash.
func (w Word) IsOption() bool {
	return strings.HasPrefix(w.Text, "-")
}

// TextAfter returns the rest of the field that holds the word.
func (w Word) TextAfter() string {
	return w.At.Text()[w.At.End:]
}

// EndsLine reports whether the word is the last of a line of a script, and more lines follow.
func (w Word) EndsLine() bool {
	rest := strings.TrimLeft(w.TextAfter(), " ")
	return w.InScript() && strings.HasPrefix(rest, "\n") && strings.TrimSpace(rest) != ""
}

// IsSubstituted reports whether the word is all of a command substitution, as NAME is in $(NAME).
func (w Word) IsSubstituted() bool {
	return w.InScript() && strings.HasSuffix(w.At.Text()[:w.At.Start], "$(") && strings.HasPrefix(w.TextAfter(), ")")
}

// HasOption reports whether the model of the call's program has read one of the options, each by its first spelling.
func (c *Call) HasOption(names ...string) bool {
	return c.args.has(names...)
}

// Option returns the argument that holds an option, and its value.
func (c *Call) Option(name string) (option, value Word, given bool) {
	for _, o := range c.args.options {
		if o.name == name {
			return *o.word, o.value, true
		}
	}
	return option, value, false
}

// Operands returns the arguments that the model of the call's program has read as no options.
func (c *Call) Operands() []Word {
	return c.args.operands
}

// Sources returns the operands of a copy but for its destination.
func (c *Call) Sources() []Word {
	sources, _ := c.args.ends()
	return sources
}

// IsInlineOption reports whether a shell's option makes it run its next argument, as -c and -ec do.
func IsInlineOption(text string) bool {
	letters, ok := strings.CutPrefix(text, "-")
	return ok && strings.Trim(letters, "abcdefghijklmnopqrstuvwxyz") == "" && strings.Contains(letters, "c")
}

// IsOperator reports whether a text is one of the usual operators that join or redirect commands.
func IsOperator(text string) bool {
	return slices.Contains([]string{"&&", "||", "|", ">", ">>", "2>&1"}, text)
}

var (
	// VariablePattern matches $NAME and ${NAME}.
	VariablePattern = memo.Regexp(`\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}`)
	// ReferencePattern matches a $(NAME) that is meant for the kubelet, and not for a shell.
	ReferencePattern = memo.Regexp(`\$\(([A-Z_][A-Z0-9_]*)\)`)
)

var templateTag = memo.Regexp(`(?s)\{\{.*?\}\}|\{%.*?%\}`)

// MaskTags returns a text of the same length in which each tag of a template, such as {{ .Values.name }}, is one plain word.
func MaskTags(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return templateTag().ReplaceAllStringFunc(text, func(tag string) string { return strings.Repeat("x", len(tag)) })
}

// KeepsTags reports whether each tag of a template in a text is still whole in what was made of it.
func KeepsTags(text, made string) bool {
	return !slices.ContainsFunc(templateTag().FindAllString(text, -1), func(tag string) bool { return !strings.Contains(made, tag) })
}

// IsLine reports whether a text has several words, so that it may be a command line.
func IsLine(text string) bool {
	return len(strings.Fields(MaskTags(text))) > 1
}

// IsAssignment reports whether a text begins with NAME=.
func IsAssignment(text string) bool {
	name, _, assigns := strings.Cut(text, "=")
	return assigns && syntax.ValidName(name)
}

// EachNode visits the nodes of one type in a script, in the order written.
func EachNode[N syntax.Node](sc *Script, visit func(N)) {
	for _, stmt := range sc.Stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if n, ok := node.(N); ok {
				visit(n)
			}
			return true
		})
	}
}
