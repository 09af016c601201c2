// Package imageneeds holds the rules about what an image's entrypoint and program need of their pod.
package imageneeds

import "github.com/podmend/podmend/internal/rules/rule"

// Rules are the family's rules, in the order of the manual.
var Rules = rule.Set{privilegeMissing, startRefused, serviceLink}
