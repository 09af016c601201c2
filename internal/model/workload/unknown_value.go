package workload

import (
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

// UnknownVariable starts the name of each variable that stands for an unknown value.
const UnknownVariable = "UNKNOWN_"

// UnknownValuePattern matches what UnknownValue returns.
const UnknownValuePattern = `\$` + UnknownVariable + `\w*`

var notInName = memo.Regexp(`\W`)

// UnknownValue returns the text that stands for a value which only the cluster has. It is spelt
// as a variable without braces, which passes unchanged through YAML, Flux's substitution and Helm.
func UnknownValue(name string) string {
	return "$" + UnknownVariable + notInName().ReplaceAllString(name, "_")
}

// HoldsUnknown reports whether an unknown value is part of a text, whose letter case a template may have changed.
func HoldsUnknown(text string) bool {
	return strings.Contains(text, "$") && strings.Contains(strings.ToUpper(text), "$"+UnknownVariable)
}
