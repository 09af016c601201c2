package startup

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// Flux and its kin fill in ${NAME} and halve each $$ before they apply a manifest. What asks
// for that may lie outside the input, so that the doubled signs are the only evidence of it.

var (
	// doubledDollar matches a $$ that a script would hardly mean as its process id.
	doubledDollar = memo.Regexp(`\$\$[{(A-Za-z_]`)
	// doubledReference matches what becomes a reference for the kubelet once it is halved.
	doubledReference = memo.Regexp(`\$\$\((\w+)\)`)
)

// hasDoubledDollars reports whether a text, as a shell would get it, is written for a substitution that is still to come.
func hasDoubledDollars(text string) bool {
	return strings.Contains(text, "$$") && doubledDollar().MatchString(text)
}

// awaitsSubstitution reports whether a field, which the kubelet expands to the given text, means something else after a substitution.
func (d *declared) awaitsSubstitution(field, expanded string) bool {
	isDeclared := func(match []string) bool { return d.Declares(match[1]) }
	return hasDoubledDollars(expanded) || strings.Contains(field, "$$(") && slices.ContainsFunc(doubledReference().FindAllStringSubmatch(field, -1), isDeclared)
}

// maySubstitute reports whether a command line escapes some of its variables, and has ${name} for a substitution to fill in.
func (c *Container) maySubstitute(name string) bool {
	return slices.ContainsFunc(slices.Concat(c.Command.Unplaced().Items(), c.Args.Unplaced().Items()), func(item manifest.Value) bool {
		text := item.Text()
		return hasDoubledDollars(text) && strings.Contains(strings.ReplaceAll(text, "$$", ""), "${"+name)
	})
}
