// Package hostpath judges what a pod takes from its node: the host-path family.
package hostpath

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{absentRule, typeRule}
