package image

import (
	"fmt"
	"slices"
	"strings"
)

// tagPattern is literal text with ranges of versions in it, such as
// v{2.7.0..2.11.14} or {1.30..1.33}-debian-12-r{0..99}.
type tagPattern struct {
	ranges []prefixedRange
	suffix string
}

// prefixedRange follows the literal text in prefix.
type prefixedRange struct {
	prefix string
	VersionRange
}

// UnmarshalText reads a pattern from YAML.
func (p *tagPattern) UnmarshalText(text []byte) error {
	*p = tagPattern{suffix: string(text)}
	for strings.Contains(p.suffix, "{") {
		prefix, rest, _ := strings.Cut(p.suffix, "{")
		bounds, rest, closed := strings.Cut(rest, "}")
		lowText, highText, _ := strings.Cut(bounds, "..")
		low, high := ParseVersion(lowText), ParseVersion(highText)
		if !closed || low == nil || high == nil || slices.Compare(low, high.Newest()) > 0 {
			return fmt.Errorf("the tag %q needs ranges of the form {LOW..HIGH}", text)
		}
		p.ranges = append(p.ranges, prefixedRange{prefix, VersionRange{low, high}})
		p.suffix = rest
	}
	return nil
}

func (p *tagPattern) matches(tag string) bool {
	for _, r := range p.ranges {
		rest, ok := strings.CutPrefix(tag, r.prefix)
		tag = strings.TrimLeft(rest, "0123456789.")
		if !ok || !r.Includes(ParseVersion(strings.TrimSuffix(rest, tag))) {
			return false
		}
	}
	return tag == p.suffix
}
