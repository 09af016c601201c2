// Package toolinstall judges how containers fetch, copy and hand on files: the tool-install family.
package toolinstall

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{
	copySource, variableElsewhere, scriptUnsupported, toolUndelivered, toolUnrunnable, writeDenied, downloadUnchecked, downloadTLS, scriptRerun,
}
