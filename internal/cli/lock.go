package cli

import (
	"bytes"
	"errors"
	"io/fs"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
)

// lockOptions are the flags of `podmend lock`.
type lockOptions struct {
	*options
	output string
	check  bool
	layout string
}

func newLockCommand(o *options) *cobra.Command {
	l := &lockOptions{options: o}
	cmd := &cobra.Command{
		Use:   "lock [PATH...]",
		Short: "Read the images in use and record what their pods can reach",
		Long: `lock reads the images that files, folders or stdin use, with your Docker credentials,
and prints an ImageLock: their configuration, users, tools and the files that the pods can reach.
The other commands then judge those images without a network.

Exit codes: 0 the lock is current; 1 an image could not be read, or --check found a difference; 2 bad input.`,
		Example: `  podmend lock . -o podmend.lock.yaml   # make or update the lock; commit it
  podmend lock . --check                # in CI: is it still true?`,
		RunE: l.lock,
	}
	o.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&l.output, "output", "o", "", "update this `file` instead of printing")
	flags.BoolVar(&l.check, "check", false, "only compare the lock with the images and the manifests")
	flags.StringVar(&l.layout, "oci-layout", "", "read images from the OCI layout in this `folder`, not from registries")
	// They are accepted, so that one set of flags serves every command, but no finding is told.
	for _, name := range []string{"fix", "fail-on", "report"} {
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

func (l *lockOptions) lock(cmd *cobra.Command, paths []string) error {
	apps, err := l.load(cmd, paths)
	if err != nil {
		return err
	}
	from := registry.Remote()
	if l.layout != "" {
		if from, err = registry.Layout(l.layout); err != nil {
			return err
		}
	}
	if !l.check {
		return l.update(cmd, from, apps)
	}
	groups := [][]app{apps}
	if l.output == "" {
		groups = byLocks(apps)
	}
	return l.compare(cmd, from, groups)
}

func (l *lockOptions) update(cmd *cobra.Command, from registry.Source, apps []app) error {
	old, oldText, err := l.oldLock(apps)
	if err != nil {
		return err
	}
	locker := newLocker(from, apps)
	wanted := wantedImages(cmd, apps)
	stop := showProgress(cmd.ErrOrStderr(), &locker.Progress)
	lock, results, err := locker.Update(cmd.Context(), wanted, old)
	stop()
	if err != nil {
		return err
	}
	text, err := lock.Marshal()
	switch {
	case err != nil:
	case l.output == "":
		_, err = cmd.OutOrStdout().Write(text)
	case !bytes.Equal(text, oldText):
		err = atomicfile.Write(l.output, text)
	}
	if err != nil {
		return err
	}
	if l.output != "" {
		tellChanges(cmd, l.output, old, lock, results)
	}
	return tellFailures(cmd, results)
}

func (l *lockOptions) compare(cmd *cobra.Command, from registry.Source, groups [][]app) error {
	var all []registry.Result
	for _, apps := range groups {
		old, _, err := l.oldLock(apps)
		if err != nil {
			return err
		}
		results, err := newLocker(from, apps).Check(cmd.Context(), wantedImages(cmd, apps), old)
		if err != nil {
			return err
		}
		all = append(all, results...)
	}
	return errors.Join(tellDifferences(cmd, all), tellFailures(cmd, all))
}

// oldLock returns what there is to start from: the file of -o and its text, or else the locks that the apps are judged with.
func (l *lockOptions) oldLock(apps []app) (image.Lock, []byte, error) {
	var locks []image.Lock
	var documents []*manifest.Resource
	var text []byte
	if l.output != "" {
		// Any other document is refused, so that a slip never overwrites a manifest.
		file, err := source.ReadFile(l.output)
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

func (a app) ownLocks() []*manifest.Resource {
	return image.LocksAmong(a.Resources())
}

// byLocks groups the apps that are judged with the same locks.
func byLocks(apps []app) [][]app {
	var groups [][]app
	for _, a := range apps {
		i := slices.IndexFunc(groups, func(group []app) bool {
			return reflect.DeepEqual(group[0].locks, a.locks) && slices.Equal(group[0].ownLocks(), a.ownLocks())
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], a)
	}
	return groups
}
