// Package probe judges where the kubelet sends its probes: the probe family.
package probe

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{targetRule}
