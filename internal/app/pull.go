package app

import (
	"context"
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/manifest"
)

// Pull reads the images that neither config nor lock describes, and has the apps judged with them.
// An image that cannot be read before ctx ends stays unknown, which is no error.
func (in *Input) Pull(ctx context.Context, from *registry.Source) ([]*registry.Pulled, error) {
	var wanted wants
	lists := [][]App{in.Apps}
	if in.earlier != nil {
		if err := in.earlier.load(); err != nil {
			return nil, err
		}
		lists = append(lists, in.earlier.apps)
	}
	for _, a := range slices.Concat(lists...) {
		own, err := manifest.ReadEach(a.ownLocks(), image.ReadLock)
		if err != nil {
			return nil, err
		}
		wanted.add(a, image.NewStore(a.config.Images, slices.Concat(a.locks, own), a.config.Mirrors).Describes)
	}
	pulled := from.Pull(ctx, wanted.list())
	lock := image.Lock{Pulled: true}
	for _, p := range pulled {
		if p.Entry != nil {
			lock.Images = append(lock.Images, *p.Entry)
		}
	}
	for _, apps := range lists {
		for i := range apps {
			apps[i].locks = append(slices.Clip(apps[i].locks), lock)
		}
	}
	return pulled, nil
}

func (s settings) hasPulled() bool {
	return slices.ContainsFunc(s.locks, func(lock image.Lock) bool { return lock.Pulled })
}
