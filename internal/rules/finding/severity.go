package finding

import "github.com/podmend/podmend/internal/config"

// Severity says how sure and how bad a finding is. It is defined in config, since settings can override it.
type Severity = config.Severity

// The severities, from least to most.
const (
	Info    = config.Info
	Warning = config.Warning
	Error   = config.Error
)
