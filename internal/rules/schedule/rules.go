// Package schedule judges whether a pod finds a node, and its claims their volumes: the schedule family.
package schedule

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{nodeRule, claimRule}
