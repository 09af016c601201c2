package image

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// VersionRange includes both of its ends. One that is nil is open.
type VersionRange struct{ Low, High Version }

// Includes takes a short version for the newest of its line, as registries do:
// 1.36 is in {1.36.0..1.36}, but not in {1.36.0..1.36.1}, which a later release may leave.
func (r VersionRange) Includes(v Version) bool {
	return v != nil && slices.Compare(r.Low, v.Newest()) <= 0 && slices.Compare(v.Newest(), r.High.Newest()) <= 0
}

// Version holds the numbers between the dots.
type Version []uint64

// ParseVersion returns nil unless s is numbers joined by dots.
func ParseVersion(s string) Version {
	var v Version
	for part := range strings.SplitSeq(s, ".") {
		n, err := strconv.ParseUint(part, 10, 63)
		if err != nil {
			return nil
		}
		v = append(v, n)
	}
	return v
}

// Newest sorts after every version that starts with v.
func (v Version) Newest() Version { return append(slices.Clip(v), math.MaxUint64) }
