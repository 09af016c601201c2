// Package rules lists podmend's rules. Each package below it holds the rules that share
// a diagnosis. A rule's file has its name, its documentation and a pure check; files
// that start with the same name hold its further cases and repairs.
package rules

import (
	"slices"

	"github.com/podmend/podmend/internal/rules/command"
	"github.com/podmend/podmend/internal/rules/fsgroup"
	"github.com/podmend/podmend/internal/rules/hostpath"
	"github.com/podmend/podmend/internal/rules/mount"
	"github.com/podmend/podmend/internal/rules/protocol"
	"github.com/podmend/podmend/internal/rules/pull"
	"github.com/podmend/podmend/internal/rules/rule"
)

var all = slices.Concat(command.Rules, protocol.Rules, fsgroup.Rules, pull.Rules, hostpath.Rules, mount.Rules)

// All returns every rule, in the order of the manual.
func All() rule.Set {
	return all
}
