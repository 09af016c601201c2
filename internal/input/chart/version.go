package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

func isExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

// pick returns the index of the version that Helm would take: the one that is spelt as wanted, or else the highest in that range.
func pick(versions []string, wanted string) (int, error) {
	if i := slices.Index(versions, wanted); i >= 0 && wanted != "" {
		return i, nil
	}
	wanted = cmp.Or(wanted, "*")
	within, err := semver.NewConstraint(wanted)
	if err != nil {
		return 0, fmt.Errorf("%q is no version range", wanted)
	}
	var highest *semver.Version
	var best int
	for i, text := range versions {
		if v, err := semver.NewVersion(text); err == nil && within.Check(v) && (highest == nil || v.GreaterThan(highest)) {
			highest, best = v, i
		}
	}
	if highest == nil {
		return 0, fmt.Errorf("none of its %d versions is within %q", len(versions), wanted)
	}
	return best, nil
}
