package build

import "errors"

// UnavailableError tells why something that may well be sound cannot be rendered here.
type UnavailableError struct {
	// Reason is a lower-case clause, and Cure a whole sentence.
	Reason, Cure string
}

func (e *UnavailableError) Error() string { return e.Reason }

// Unavailable returns err as an [*UnavailableError], with the cure unless it has its own.
func Unavailable(err error, cure string) *UnavailableError {
	if unavailable, ok := errors.AsType[*UnavailableError](err); ok {
		return unavailable
	}
	return &UnavailableError{err.Error(), cure}
}
