package build

import (
	"bytes"
	"context"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

// OCIScheme starts the address of a chart in a registry.
const OCIScheme = "oci://"

// Charts gets charts that are not in the repository.
type Charts interface {
	// Fetch returns a chart's archive, or an [*UnavailableError].
	Fetch(context.Context, ChartRef) ([]byte, error)
}

// ChartRef names a remote chart.
type ChartRef struct {
	// Repository is an http, https or oci address. Without a Name it is that of the chart itself.
	Repository, Name string
	// Version is a version or a range. Without one it is the newest.
	Version string
	// Pin is ":TAG" or "@DIGEST", in place of a Version. TagFilter is a regular expression for the tags that count as versions.
	Pin, TagFilter string
}

// Address joins the repository and the name.
func (r ChartRef) Address() string {
	return strings.TrimSuffix(strings.TrimSuffix(r.Repository, "/")+"/"+r.Name, "/")
}

func (r ChartRef) String() string {
	return strings.TrimSpace(WithoutLogin(r.Address()) + r.Pin + " " + r.Version)
}

var loginInURL = memo.Regexp(`//[^/\s]*@`)

// WithoutLogin returns a URL that can be shown.
func WithoutLogin(url string) string { return loginInURL().ReplaceAllString(url, "//") }

// IsArchive reports whether data starts as a chart's archive does.
func IsArchive(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }
