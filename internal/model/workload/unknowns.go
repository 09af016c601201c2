package workload

// Unknowns says which parts of a pod or container the manifest leaves to others.
// It is empty for one that reaches the API server as it is written.
type Unknowns uint8

// The parts that may be unknown.
const (
	// Additions are the containers, volumes, mounts, variables and security settings that an operator or a base adds.
	Additions Unknowns = 1 << iota
	// IDs are the user and groups that others fill in where the manifest gives none.
	IDs
	// Base is the rest of a pod that is patched: the base that a patch is for, or the patch that an operator applies.
	Base
	// Schema is the meaning of the fields around a pod that was found in an unknown kind.
	Schema
	// Parameters are the values of an operator's own variables, such as {{inputs.x}} or $(params.x).
	Parameters
	// Defaults is the operator's own container, over which this one is merged. Its command is unknown unless given.
	Defaults
	// Plaintext is the values that SOPS has encrypted. They may say anything, so such a pod omits its Base too.
	Plaintext
)

// Omits reports whether the manifest leaves any of these parts to others.
func (u Unknowns) Omits(parts Unknowns) bool {
	return u&parts != 0
}

// when returns the parts if the condition holds, and else none.
func (u Unknowns) when(condition bool) Unknowns {
	if condition {
		return u
	}
	return 0
}
