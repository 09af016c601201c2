// Package reference judges the names by which a pod asks for objects and variables: the reference family.
package reference

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{missingRule, lateRule, variableRule}
