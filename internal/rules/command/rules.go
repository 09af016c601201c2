// Package command judges what containers run: the tool-install and entrypoint families.
//
// Many of its rules could claim one failed step, so they share a diagnosis. A failure
// is a step that no earlier one explains, its harm is what that does to the pod, and
// its cause picks the one rule that reports it. A file that is named for a rule holds
// that rule; the others serve several.
package command

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{
	copySource, variableElsewhere, scriptUnsupported, toolUndelivered, toolUnrunnable, writeDenied, downloadUnchecked, downloadTLS, scriptRerun,
	commandMissing, commandShape, scriptSyntax, commandBlocked, nonRootUser, lockStale,
}
