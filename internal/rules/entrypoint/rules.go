// Package entrypoint judges whether a container's command can be started: the entrypoint family.
package entrypoint

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{commandMissing, commandShape, scriptSyntax, commandBlocked, nonRootUser, lockStale}
