package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
)

// Locking makes and checks locks.
type Locking struct {
	From registry.Source
	// File is the lock to update or check. Without one, the locks that the apps are judged with are the start.
	File string
	// Watch is given the progress of an update, which it may show until stop is called.
	Watch func(progress fmt.Stringer) (stop func())
}

// Locked tells what became of each image.
type Locked struct {
	Results []registry.Result
	// BadNames are the images that could not be asked for, which are mostly placeholders that an operator fills in.
	BadNames []error

	// Old, New and the Text of New are set by an update.
	Old, New image.Lock
	Text     []byte
}

// Update reads the images that the apps use, and writes the File if there is one.
func (l Locking) Update(ctx context.Context, apps []App) (*Locked, error) {
	old, oldText, err := l.oldLock(apps)
	if err != nil {
		return nil, err
	}
	locker := newLocker(l.From, apps)
	wanted, badNames := wantedImages(apps)
	locked := &Locked{Old: old, BadNames: badNames}
	stop := l.Watch(&locker.Progress)
	locked.New, locked.Results, err = locker.Update(ctx, wanted, old)
	stop()
	if err != nil {
		return nil, err
	}
	if locked.Text, err = locked.New.Marshal(); err == nil && l.File != "" && !bytes.Equal(locked.Text, oldText) {
		err = atomicfile.Write(l.File, locked.Text)
	}
	return locked, err
}

// Check compares the locks with the images and the apps, and changes nothing.
func (l Locking) Check(ctx context.Context, apps []App) (*Locked, error) {
	groups := [][]App{apps}
	if l.File == "" {
		groups = byLocks(apps)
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
	for _, lock := range append(locks, read...) {
		old.Images = append(old.Images, lock.Images...)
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
