// Package mount judges whether mounts lead somewhere and fit their places: the mount family.
package mount

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{referenceRule, conflictRule}
