package image

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// tagPattern is literal text with ranges of versions in it, such as
// v{2.7.0..2.11.14} or {1.30..1.33}-debian-12-r{0..99}.
type tagPattern struct {
	ranges []versionRange
	suffix string
}

// versionRange includes both of its ends, and follows the literal text in prefix.
type versionRange struct {
	prefix    string
	low, high version
}

// UnmarshalText reads a pattern from YAML.
func (p *tagPattern) UnmarshalText(text []byte) error {
	*p = tagPattern{suffix: string(text)}
	for strings.Contains(p.suffix, "{") {
		prefix, rest, _ := strings.Cut(p.suffix, "{")
		bounds, rest, closed := strings.Cut(rest, "}")
		lowText, highText, _ := strings.Cut(bounds, "..")
		low, high := parseVersion(lowText), parseVersion(highText)
		if !closed || low == nil || high == nil || slices.Compare(low, high.newest()) > 0 {
			return fmt.Errorf("the tag %q needs ranges of the form {LOW..HIGH}", text)
		}
		p.ranges = append(p.ranges, versionRange{prefix, low, high})
		p.suffix = rest
	}
	return nil
}

func (p *tagPattern) matches(tag string) bool {
	for _, r := range p.ranges {
		rest, ok := strings.CutPrefix(tag, r.prefix)
		tag = strings.TrimLeft(rest, "0123456789.")
		if !ok || !r.includes(parseVersion(strings.TrimSuffix(rest, tag))) {
			return false
		}
	}
	return tag == p.suffix
}

// includes takes a short version for the newest of its line, as registries do:
// 1.36 is in {1.36.0..1.36}, but not in {1.36.0..1.36.1}, which a later release may leave.
func (r versionRange) includes(v version) bool {
	return v != nil && slices.Compare(r.low, v.newest()) <= 0 && slices.Compare(v.newest(), r.high.newest()) <= 0
}

// version holds the numbers between the dots.
type version []uint64

// parseVersion returns nil unless s is numbers joined by dots.
func parseVersion(s string) version {
	var v version
	for part := range strings.SplitSeq(s, ".") {
		n, err := strconv.ParseUint(part, 10, 63)
		if err != nil {
			return nil
		}
		v = append(v, n)
	}
	return v
}

// newest sorts after every version that starts with v.
func (v version) newest() version { return append(slices.Clip(v), math.MaxUint64) }
