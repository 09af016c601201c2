package image

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/suggest"
)

// NearestTag returns the one of tags that an absent tag was most likely meant to be, or "".
// That is the closest version of the same flavour and major version, or else a tag that is spelt much alike.
func NearestTag(absent string, tags []string) string {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return tag == absent || !isTag(tag) })
	wanted, flavour := splitTag(absent)
	var best string
	var bestVersion Version
	for _, tag := range slices.Sorted(slices.Values(tags)) {
		v, f := splitTag(tag)
		if f == flavour && wanted.shared(v) > 0 && (best == "" || wanted.compareNearness(v, bestVersion) < 0) {
			best, bestVersion = tag, v
		}
	}
	if best == "" {
		best, _ = suggest.Nearest(absent, tags)
	}
	return best
}

// Respells reports whether two tags differ in spelling alone, and not in any number.
func Respells(a, b string) bool {
	numbers := func(tag string) []string {
		return strings.FieldsFunc(tag, func(r rune) bool { return r < '0' || r > '9' })
	}
	return slices.Equal(numbers(a), numbers(b))
}

// splitTag parts v1.2-alpine into 1.2 and -alpine.
func splitTag(tag string) (v Version, flavour string) {
	tag = strings.TrimPrefix(strings.ToLower(tag), "v")
	flavour = strings.TrimLeft(tag, "0123456789.")
	return ParseVersion(strings.TrimSuffix(tag, flavour)), flavour
}

// shared counts the numbers that two versions start with.
func (v Version) shared(other Version) int {
	n := 0
	for n < min(len(v), len(other)) && v[n] == other[n] {
		n++
	}
	return n
}

// gap is the difference in the first number that differs. It is zero for the same
// version, and largest when one version only leaves the other's last numbers out.
func (v Version) gap(other Version) uint64 {
	switch n := v.shared(other); {
	case n < min(len(v), len(other)):
		return max(v[n], other[n]) - min(v[n], other[n])
	case len(v) == len(other):
		return 0
	}
	return math.MaxUint64
}

// compareNearness orders a before b if it is nearer to v. Of two that are as near, the newer comes first.
func (v Version) compareNearness(a, b Version) int {
	return cmp.Or(cmp.Compare(v.shared(b), v.shared(a)), cmp.Compare(v.gap(a), v.gap(b)), slices.Compare(b, a))
}
