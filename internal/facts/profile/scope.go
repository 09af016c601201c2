package profile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/wildcard"
	"github.com/podmend/podmend/internal/manifest"
)

// Scope says which images something holds for. An empty field allows all.
type Scope struct {
	// Repositories are spelt in full, with their registry.
	Repositories Patterns
	Tags         Patterns
	Versions     []Range
}

// subject is an image that a profile is sought for.
type subject struct {
	// names are its repository's spellings.
	names []string
	// tag is empty when only a digest is given.
	tag string
}

// fit says whether a scope takes in an image, as far as its name tells.
type fit uint8

const (
	misses fit = iota
	mayFit
	fits
)

func fitIf(holds bool) fit {
	if holds {
		return fits
	}
	return misses
}

func (sc *Scope) fit(s subject, recent Version) fit {
	if len(sc.Repositories) > 0 && !slices.ContainsFunc(s.names, sc.Repositories.Match) {
		return misses
	}
	return min(sc.fitTag(s.tag), sc.fitVersion(versionOf(s.tag), recent))
}

func (sc *Scope) fitTag(tag string) fit {
	if len(sc.Tags) > 0 && tag == "" {
		return mayFit
	}
	return fitIf(len(sc.Tags) == 0 || sc.Tags.Match(tag))
}

// fitVersion takes a tag without a version for any from the recent one on.
func (sc *Scope) fitVersion(v image.Version, recent Version) fit {
	best := fitIf(len(sc.Versions) == 0)
	for _, r := range sc.Versions {
		switch {
		case v != nil:
			best = max(best, fitIf(r.Includes(v)))
		case r.High == nil && slices.Compare(r.Low, image.Version(recent)) <= 0:
			return fits
		case r.High == nil || slices.Compare(image.Version(recent), r.High.Newest()) <= 0:
			best = mayFit
		}
	}
	return best
}

// versionOf returns the version that a tag starts with, or nil.
func versionOf(tag string) image.Version {
	tag = strings.TrimPrefix(tag, "v")
	rest := strings.TrimLeft(tag, "0123456789.")
	return image.ParseVersion(strings.TrimSuffix(strings.TrimSuffix(tag, rest), "."))
}

// Version is numbers joined by dots.
type Version image.Version

// UnmarshalText reads a version from YAML.
func (v *Version) UnmarshalText(text []byte) error {
	if *v = Version(image.ParseVersion(string(text))); *v == nil {
		return fmt.Errorf("%q is not a version, such as 1.27", text)
	}
	return nil
}

// Range is LOW..HIGH, where either end may be left open.
type Range struct{ image.VersionRange }

// UnmarshalText reads a range from YAML.
func (r *Range) UnmarshalText(text []byte) error {
	low, high, isRange := strings.Cut(string(text), "..")
	r.Low, r.High = image.ParseVersion(low), image.ParseVersion(high)
	wellFormed := isRange && (low == "") == (r.Low == nil) && (high == "") == (r.High == nil)
	if !wellFormed || r.High != nil && !r.Includes(r.High) {
		return fmt.Errorf("%q is not a range of versions, such as 1.2..1.9, 2.. or ..3.1", text)
	}
	return nil
}

// Patterns are texts in which * stands for any text, ? for any letter, and [ab] for one of those.
type Patterns []string

// UnmarshalManifest refuses a pattern that could never match.
func (p *Patterns) UnmarshalManifest(list manifest.Value) error {
	if err := list.Decode((*[]string)(p)); err != nil {
		return err
	}
	for _, item := range list.Items() {
		if _, err := path.Match(item.Text(), ""); err != nil {
			return mustBe(item, "a well-formed pattern")
		}
	}
	return nil
}

// Match reports whether any of the patterns matches all of text.
func (p Patterns) Match(text string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return wildcard.MatchText(pattern, text) })
}
