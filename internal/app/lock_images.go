package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/model/inventory"
)

// usualArch is what is locked for nodes of which nothing is known.
var usualArch = []string{"amd64", "arm64"}

// imageUse is one container's need of an image.
type imageUse struct {
	name string
	arch []string
}

func (a App) imageUses() []imageUse {
	var uses []imageUse
	resources := a.Resources()
	index := inventory.New(resources, a.config.Workloads, a.config.Namespace).View()
	for _, r := range resources {
		for _, pod := range index.Pods(r) {
			arch := pod.Nodes(a.config.Cluster).Arch
			if len(arch) == 0 {
				arch = usualArch
			}
			for _, c := range pod.Containers {
				if c.Image != "" {
					uses = append(uses, imageUse{c.Image, arch})
				}
			}
		}
	}
	return uses
}

// wantedImages lists, by name, the images that the apps use and their config does not describe.
func wantedImages(apps []App) (wants []registry.Want, badNames []error) {
	wanted := map[image.Ref]registry.Want{}
	told := map[string]bool{}
	for _, a := range apps {
		store := image.NewStore(a.config.Images, nil, a.config.Mirrors)
		for _, use := range a.imageUses() {
			switch ref, err := image.ParseRef(use.name); {
			case err != nil && !told[use.name]:
				told[use.name] = true
				badNames = append(badNames, err)
			case err == nil && !store.Configured(ref):
				want := wanted[ref]
				wanted[ref] = registry.Want{Ref: ref, Arch: union(want.Arch, use.arch), Mirrors: union(want.Mirrors, a.config.Mirrors)}
			}
		}
	}
	return slices.SortedFunc(maps.Values(wanted), func(a, b registry.Want) int { return strings.Compare(a.Ref.String(), b.Ref.String()) }), badNames
}

func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// newLocker returns a locker that keeps what any judgement of the apps would look at.
func newLocker(from registry.Source, apps []App) *registry.Locker {
	return &registry.Locker{Source: from, Judge: func(lock image.Lock) error {
		for _, a := range apps {
			a.locks = []image.Lock{lock}
			a.config.Ignore, a.config.Rules, a.config.Annotate = nil, nil, false
			resources := slices.DeleteFunc(a.Resources(), image.IsLock)
			// Each level of repair leads the pods along other paths.
			for _, a.config.Fix = range []config.Fix{config.FixNone, config.FixSafe, config.FixUnsafe} {
				if _, err := a.run(resources); err != nil {
					return err
				}
			}
		}
		return nil
	}}
}
