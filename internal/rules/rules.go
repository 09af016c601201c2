// Package rules lists podmend's rules. Each family has a package below
// this one. A rule's file has its name, its documentation and a pure check; files
// that start with the same name hold its further cases and repairs.
package rules

import (
	"slices"

	"github.com/podmend/podmend/internal/rules/admission"
	"github.com/podmend/podmend/internal/rules/coverage"
	"github.com/podmend/podmend/internal/rules/entrypoint"
	"github.com/podmend/podmend/internal/rules/fsgroup"
	"github.com/podmend/podmend/internal/rules/hostpath"
	"github.com/podmend/podmend/internal/rules/imageneeds"
	"github.com/podmend/podmend/internal/rules/images"
	"github.com/podmend/podmend/internal/rules/mount"
	"github.com/podmend/podmend/internal/rules/object"
	"github.com/podmend/podmend/internal/rules/probe"
	"github.com/podmend/podmend/internal/rules/protocol"
	"github.com/podmend/podmend/internal/rules/pull"
	"github.com/podmend/podmend/internal/rules/reference"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/schedule"
	"github.com/podmend/podmend/internal/rules/toolinstall"
)

var all = slices.Concat(object.Rules, toolinstall.Rules, entrypoint.Rules, imageneeds.Rules, protocol.Rules, fsgroup.Rules, images.Rules, pull.Rules, hostpath.Rules, mount.Rules,
	reference.Rules, admission.Rules, schedule.Rules, probe.Rules, coverage.Rules)

// All returns every rule, in the order of the manual.
func All() rule.Set {
	return all
}
