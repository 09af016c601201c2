// Package pull judges whether a pod gets the secrets that its images need: the pull-secret family.
package pull

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are in the order of the manual.
var Rules = rule.Set{missingRule, hiddenRule, droppedRule, invalidRule}
