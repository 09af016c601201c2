package app

import (
	"cmp"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/model/inventory"
)

// This file holds what the apps of one run learn from each other.

// introduceApps lets each app know of the objects that the others bring. Those that are not loaded are
// only asked for when an object seems to be missing.
func (in *Input) introduceApps(unloaded func() []App) {
	if len(in.Apps) < 2 && unloaded == nil {
		return
	}
	apps := slices.Clone(in.Apps)
	tree := inventory.NewTree(func(yield func(*inventory.Inventory) bool) {
		if unloaded != nil {
			apps = append(apps, unloaded()...)
		}
		for _, a := range apps {
			if !yield(a.inventory()) {
				return
			}
		}
	})
	for i := range in.Apps {
		in.Apps[i].outside.Tree = tree
	}
}

// shareVersion lets an API version in one app prove of all that their cluster is not old.
func (in *Input) shareVersion() {
	var proven cluster.Version
	for _, a := range in.Apps {
		proven = proven.Serving(a.Resources())
	}
	for i := range in.Apps {
		version := &in.Apps[i].config.Cluster.Version
		*version = cmp.Or(*version, proven)
	}
}
