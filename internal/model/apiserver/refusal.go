package apiserver

import "github.com/podmend/podmend/internal/manifest"

// Reason is the kind of a refusal.
type Reason uint8

// The reasons.
const (
	// Unknown is a key that its object does not have.
	Unknown Reason = iota + 1
	// TooNew is a key that only releases after the given one know.
	TooNew
	// Mistyped is a value that cannot be decoded.
	Mistyped
	// Missing is a field that is absent or empty.
	Missing
	// Invalid is a value that breaks a rule, alone or together with others.
	Invalid
	// InvalidKey is a key of a map that breaks a rule.
	InvalidKey
	// Duplicate is a value that must be unique.
	Duplicate
	// Unrunnable is a value that the server takes, and the node refuses.
	Unrunnable
)

// Refusal is one objection to an object.
type Refusal struct {
	Reason Reason
	At     manifest.Value
	// Detail says what the value must be, as in "must be from 1 to 65535".
	// For a missing one it is a clause that says who needs it, or is empty.
	Detail string
	// Choices are the values that the server would take, if they are few.
	Choices []string
	// Others are the fields that take part, present or not.
	Others []manifest.Value
	// Depends is set if another server may take the object.
	Depends Dependence
}

// Dependence is something about the server that a refusal assumes.
type Dependence uint8

// The dependences.
const (
	OnNothing Dependence = iota
	// OnVersion assumes, where no version is given, the release that the model is tested against.
	OnVersion
	// OnClient assumes a client that sends a null as it is.
	OnClient
)
