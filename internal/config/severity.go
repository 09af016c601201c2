package config

// Severity says how sure and how bad a finding is. The zero value is unset.
type Severity uint8

// The severities, from least to most.
const (
	// Info is harmless as far as is known, not analysed, or repaired.
	Info Severity = iota + 1
	// Warning fails under a likely condition that the input cannot show.
	Warning
	// Error is a failure that the input proves.
	Error
)

// String returns the name that configs and results use.
func (s Severity) String() string {
	return [...]string{"", "info", "warning", "error"}[s]
}
