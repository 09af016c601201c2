package app

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
)

// Locking makes and checks locks.
type Locking struct {
	From *registry.Source
	// File is the lock to update or check. Without one, the locks that the apps are judged with are the start.
	File string
}

// Locked tells what became of each image.
type Locked struct {
	Results []registry.Result
	// BadNames are the images that could not be asked for, which are mostly placeholders that an operator fills in.
	BadNames []error

	// Old, New and the Text of New are set by an update.
	Old, New image.Lock
	Text     []byte
	// Partial says that the update removed nothing, since an app that could not be built may need it.
	Partial bool
}

// Update reads the images that the apps use, and writes the File if there is one.
func (l Locking) Update(ctx context.Context, in *Input) (*Locked, error) {
	old, oldText, err := l.oldLock(in.Apps)
	if err != nil {
		return nil, err
	}
	wanted, badNames := wantedImages(in.Apps)
	locked := &Locked{Old: old, BadNames: badNames, Partial: len(old.Images) > 0 && in.lacksAnApp()}
	locker := newLocker(l.From, in.Apps)
	locker.Partial = locked.Partial
	if locked.New, locked.Results, err = locker.Update(ctx, wanted, old); err != nil {
		return nil, err
	}
	if locked.New.Name == "" {
		locked.New.Name = newLockName(in.Apps)
	}
	if locked.Text, err = locked.New.Marshal(); err == nil && l.File != "" && !bytes.Equal(locked.Text, oldText) {
		err = atomicfile.Write(l.File, locked.Text)
	}
	return locked, err
}

// lacksAnApp reports whether the paths hold an app whose resources are unknown.
func (in *Input) lacksAnApp() bool {
	return len(in.Failures()) > 0 || slices.ContainsFunc(in.Apps, func(a App) bool {
		return a.Kind != build.KindPlain && len(a.Files) == 0 && a.deployed == nil || len(a.gaps()) > 0
	})
}

func newLockName(apps []App) string {
	var workloads []string
	for _, a := range apps {
		for _, pod := range a.pods() {
			workloads = append(workloads, path.Join(pod.Resource.Kind, pod.Resource.Namespace, pod.Resource.Name))
		}
	}
	return image.LockName(workloads)
}

// Check compares the locks with the images and the apps, and changes nothing.
func (l Locking) Check(ctx context.Context, in *Input) (*Locked, error) {
	groups := [][]App{in.Apps}
	if l.File == "" {
		groups = byLocks(in.Apps)
	}
	locked := &Locked{}
	for _, apps := range groups {
		old, _, err := l.oldLock(apps)
		if err != nil {
			return nil, err
		}
		wanted, badNames := wantedImages(apps)
		results, err := newLocker(l.From, apps).Check(ctx, wanted, old)
		if err != nil {
			return nil, err
		}
		locked.Results, locked.BadNames = append(locked.Results, results...), append(locked.BadNames, badNames...)
	}
	return locked, nil
}

// wantedImages lists the images that the apps use and their config does not describe.
func wantedImages(apps []App) (list []registry.Want, badNames []error) {
	var wanted wants
	for _, a := range apps {
		wanted.add(a, image.NewStore(a.config.Images, nil, a.config.Mirrors).Configured)
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.badNames)) {
		badNames = append(badNames, wanted.badNames[name])
	}
	return wanted.list(), badNames
}

// newLocker returns a locker that keeps what any judgement of the apps would look at.
func newLocker(from *registry.Source, apps []App) *registry.Locker {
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

// oldLock returns what there is to start from: the File and its text, or else the locks that the apps are judged with.
func (l Locking) oldLock(apps []App) (image.Lock, []byte, error) {
	var locks []image.Lock
	var documents []*manifest.Resource
	var text []byte
	if l.File != "" {
		// Any other document is refused, so that a slip never overwrites a manifest.
		file, err := source.ReadFile(l.File)
		if err == nil {
			documents, text = file.Resources(), []byte(file.Text)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return image.Lock{}, nil, err
		}
	} else {
		for _, group := range byLocks(apps) {
			locks = append(locks, group[0].locks...)
			documents = append(documents, group[0].ownLocks()...)
		}
	}
	read, err := manifest.ReadEach(documents, image.ReadLock)
	var old image.Lock
	locks = append(locks, read...)
	for _, lock := range locks {
		old.Images = append(old.Images, lock.Images...)
	}
	// A name that changed would be a line on which two branches conflict.
	if l.File != "" && len(locks) > 0 {
		old.Name = locks[0].Name
	}
	return old, text, err
}

func (a App) ownLocks() []*manifest.Resource {
	return image.LocksAmong(a.Resources())
}

// byLocks groups the apps that are judged with the same locks.
func byLocks(apps []App) [][]App {
	var groups [][]App
	for _, a := range apps {
		i := slices.IndexFunc(groups, func(group []App) bool {
			return reflect.DeepEqual(group[0].locks, a.locks) && slices.Equal(group[0].ownLocks(), a.ownLocks())
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], a)
	}
	return groups
}
