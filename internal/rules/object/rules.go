// Package object judges whether the API server takes an object at all: the object family.
package object

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{invalidRule, removedRule}
