package cli

import (
	"slices"

	"github.com/spf13/cobra"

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
}

func tellChanges(cmd *cobra.Command, file string, old, lock image.Lock, results []registry.Result) {
	changed := false
	for _, r := range results {
		if r.Err == nil && r.State != registry.Current {
			changed = true
			notef(cmd, "%s %s", stateWords[r.State].remedy, r.Ref)
		}
	}
	for _, e := range old.Images {
		if !slices.ContainsFunc(lock.Images, func(kept image.Entry) bool { return kept.Ref == e.Ref }) {
			changed = true
			notef(cmd, "removed %s, which these manifests do not need", e.Ref)
		}
	}
	if !changed && !slices.ContainsFunc(results, func(r registry.Result) bool { return r.Err != nil }) {
		notef(cmd, "%s is up to date", file)
	}
}

// tellDifferences returns errUnmet when an entry is not current.
func tellDifferences(cmd *cobra.Command, results []registry.Result) (unmet error) {
	for _, r := range results {
		if r.State != registry.Current {
			notef(cmd, "%s %s", r.Ref, stateWords[r.State].fault)
			unmet = errUnmet
		}
	}
	if unmet != nil {
		notef(cmd, "the lock is out of date; update it with `podmend lock PATH -o FILE`")
	}
	return unmet
}

// tellFailures returns errUnmet when an image could not be read.
func tellFailures(cmd *cobra.Command, results []registry.Result) (unmet error) {
	for _, r := range results {
		switch {
		case r.Err != nil && r.State == registry.Missing:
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
