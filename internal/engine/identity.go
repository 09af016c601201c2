package engine

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// fault says what a finding is about, in terms that outlast edits around it:
// it has no list indices and no offsets. Several findings may share one.
type fault struct {
	owner                           *manifest.Resource
	rule, container, field, subject string
}

func faultOf(f *finding.Finding) fault {
	field := strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, f.At.Path())
	return fault{f.Owner.Original(), f.Rule, f.Container, field, f.Subject}
}

// identity tells one finding's repair from every other.
type identity struct {
	owner                                   *manifest.Resource
	rule, container, path, subject, summary string
	start                                   int
}

func identityOf(f *finding.Finding) identity {
	return identity{f.Owner.Original(), f.Rule, f.Container, f.At.Path(), f.Subject, f.Repair.Summary, f.At.Start}
}
