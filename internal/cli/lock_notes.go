package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
)

// maxCause cuts short the web page that a proxy may answer with.
const maxCause = 800

// stateWords say what is wrong with an entry, and what an update did about it.
var stateWords = map[registry.State]struct{ fault, remedy string }{
	registry.Missing: {"is not in the lock", "added"},
	registry.Moved:   {"has moved to another digest", "updated"},
	registry.Narrow:  {"is locked without files or platforms that the manifests now reach", "extended"},
	registry.Older:   {"", "renewed"},
	registry.Gone:    {"is locked, but no longer in its registry", ""},
	registry.Back:    {"is locked as absent, but is in its registry now", "added"},
}

func tellChanges(cmd *cobra.Command, file string, locked *app.Locked) {
	changed, results := false, locked.Results
	for _, r := range results {
		if r.Err == nil && r.State != registry.Current {
			changed = true
			notef(cmd, "%s %s", stateWords[r.State].remedy, r.Ref)
		}
	}
	kept := map[image.Ref]bool{}
	for _, e := range locked.New.Images {
		kept[e.Ref] = true
	}
	for _, e := range locked.Old.Images {
		if !kept[e.Ref] {
			changed = true
			notef(cmd, "removed %s, which these manifests do not need", e.Ref)
		}
	}
	if locked.Partial {
		notef(cmd, "removed nothing, since an app that was skipped may need it")
	}
	if !changed && !slices.ContainsFunc(results, func(r registry.Result) bool { return r.Err != nil }) {
		notef(cmd, "%s is up to date", file)
	}
}

// tellDifferences returns errUnmet when an entry is untrue or too narrow.
func tellDifferences(cmd *cobra.Command, results []registry.Result) (unmet error) {
	for _, r := range results {
		if fault := stateWords[r.State].fault; fault != "" {
			notef(cmd, "%s %s", r.Ref, fault)
			unmet = errUnmet
		}
	}
	if unmet != nil {
		notef(cmd, "the lock is out of date; update it with `podmend lock PATH -o FILE`")
	}
	return unmet
}

// tellFailures returns errUnmet when an image could not be read.
func (l *lockOptions) tellFailures(cmd *cobra.Command, results []registry.Result) (unmet error) {
	for _, r := range results {
		switch {
		case r.Absent && l.check && r.State == registry.Current: // the lock says so
		case r.Absent && !l.check:
			notef(cmd, "cannot read %s: %v. The lock records that", r.Ref, r.Err)
			unmet = errUnmet
		case r.Err != nil && (r.State == registry.Missing || r.Absent):
			notef(cmd, "cannot read %s: %.*v", r.Ref, maxCause, r.Err)
			unmet = errUnmet
		case r.Err != nil:
			notef(cmd, "cannot read %s, so its old entry stays: %.*v", r.Ref, maxCause, r.Err)
			unmet = errUnmet
		case r.Omitted != nil:
			notef(cmd, "%s: %v", r.Ref, r.Omitted)
		}
	}
	return unmet
}
