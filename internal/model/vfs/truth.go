package vfs

// Truth is an answer that may be unknown. The zero value is Maybe.
type Truth uint8

// The three answers.
const (
	Maybe Truth = iota
	No
	Yes
)

// Is turns a known fact into a Truth.
func Is(fact bool) Truth {
	if fact {
		return Yes
	}
	return No
}

// Not negates t.
func (t Truth) Not() Truth {
	return [...]Truth{Maybe: Maybe, No: Yes, Yes: No}[t]
}

// And is No when either is, and Yes when both are.
func (t Truth) And(u Truth) Truth {
	if t == No || u == No {
		return No
	}
	return t.Either(u)
}

// Or is Yes when either is, and No when both are.
func (t Truth) Or(u Truth) Truth {
	return t.Not().And(u.Not()).Not()
}

// Either is the answer when one of t and u applies, but not which.
func (t Truth) Either(u Truth) Truth {
	if t == u {
		return t
	}
	return Maybe
}
