// Package fsgroup judges whether a non-root user can use its volumes: the fs-group family.
package fsgroup

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{unreadableRule, claimRule, misplacedRule}
