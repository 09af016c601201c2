// Package diagnosis decides which rule owns a failed step, so that one fault gets one finding.
//
// A Failure is a failed step that no earlier one explains. Its Harm is what that does to
// the pod, and its Cause picks the one rule that reports it. The families of rules ask
// here for their failures, and word and repair them; none needs to know another.
package diagnosis
