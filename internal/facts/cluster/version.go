package cluster

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/podmend/podmend/internal/lib/memo"
)

// Version is a Kubernetes version, whose patch number may be unknown. The zero
// value is wholly unknown. Where the answer depends on what is unknown, both
// Before and AtLeast are false.
type Version struct {
	major, minor, patch int
	hasPatch            bool
	// orLater is set when only the oldest possible version is known.
	orLater bool
}

// Vendors append their own suffixes: v1.30.2-eks-1552ad0, v1.31.4+k3s1, 1.31+.
var versionPattern = memo.Regexp(`^v?([1-9])\.(\d{1,4})(?:\.(\d{1,4})|\.x)?(?:[-+][-+.\w]*)?$`)

// ParseVersion reads a version as kubectl, Helm or Argo CD print it.
func ParseVersion(text string) (Version, error) {
	parts := versionPattern().FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf(`%q is not a Kubernetes version such as "1.33" or "v1.33.2"`, text)
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // the pattern admits only digits, or no patch
		return n
	}
	return Version{number(parts[1]), number(parts[2]), number(parts[3]), parts[3] != "", false}, nil
}

// UnmarshalText is ParseVersion.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVersion(string(text))
	return err
}

// Known reports whether at least the minor version is known.
func (v Version) Known() bool {
	return v.major != 0 && !v.orLater
}

// Before reports whether v is certainly older than the given version.
func (v Version) Before(major, minor, patch int) bool {
	newest := []int{v.major, v.minor, v.patch}
	if !v.hasPatch {
		newest[2] = math.MaxInt
	}
	return v.Known() && slices.Compare(newest, []int{major, minor, patch}) < 0
}

// AtLeast reports whether v is certainly the given version or a newer one.
func (v Version) AtLeast(major, minor, patch int) bool {
	return v.major != 0 && slices.Compare([]int{v.major, v.minor, v.patch}, []int{major, minor, patch}) >= 0
}

// Minor returns the minor number, or false if it is not known.
func (v Version) Minor() (int, bool) {
	return v.minor, v.Known()
}

// String returns "1.33.2", "1.33" or "unknown".
func (v Version) String() string {
	switch {
	case v.hasPatch:
		return fmt.Sprintf("%d.%d.%d", v.major, v.minor, v.patch)
	case v.Known():
		return fmt.Sprintf("%d.%d", v.major, v.minor)
	default:
		return "unknown"
	}
}
