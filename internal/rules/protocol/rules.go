// Package protocol judges the protocols of ports: the port-protocol family.
package protocol

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{missingRule, wrongRule}
