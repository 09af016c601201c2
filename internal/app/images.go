package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
)

// usualArch is what is read for nodes of which nothing is known.
var usualArch = []string{"amd64", "arm64"}

// wants gathers the images to read.
type wants struct {
	byRef map[image.Ref]registry.Want
	// badNames are mostly placeholders that an operator fills in.
	badNames map[string]error
}

// add takes the images that an app uses, but for those that are known.
func (w *wants) add(a App, known func(image.Ref) bool) {
	if w.byRef == nil {
		w.byRef, w.badNames = map[image.Ref]registry.Want{}, map[string]error{}
	}
	for _, pod := range a.pods() {
		arch := pod.Nodes(a.cluster()).Arch
		if len(arch) == 0 {
			arch = usualArch
		}
		for _, c := range pod.Containers {
			switch ref, err := image.ParseRef(c.Image); {
			case c.Image == "", a.Secrets.In(c.Image): // A lock or a note would show the name.
			case err != nil:
				w.badNames[c.Image] = err
			case !known(ref):
				want := w.byRef[ref]
				w.byRef[ref] = registry.Want{Ref: ref, Arch: union(want.Arch, arch), Mirrors: union(want.Mirrors, a.config.Mirrors)}
			}
		}
	}
}

// list returns them by name.
func (w *wants) list() []registry.Want {
	return slices.SortedFunc(maps.Values(w.byRef), func(a, b registry.Want) int { return strings.Compare(a.Ref.String(), b.Ref.String()) })
}

func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}
