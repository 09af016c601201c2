package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/input/registry"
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
	o.addTreeFlags(cmd)
	o.addChartFlags(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&l.output, "output", "o", "", "update this `file` instead of printing")
	flags.BoolVar(&l.check, "check", false, "only compare the lock with the images and the manifests")
	flags.StringVar(&l.layout, "oci-layout", "", "read images from the OCI layout in this `folder`, not from registries")
	// They are accepted, so that one set of flags serves every command, but change nothing here.
	for _, name := range []string{"fix", "fail-on", "report", "pull", "pull-timeout"} {
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

func (l *lockOptions) lock(cmd *cobra.Command, paths []string) error {
	l.pullsCharts = l.pull || l.layout == ""
	l.pull = false // what is pulled for one run must not pass for an old lock
	in, err := l.load(cmd, paths)
	if err != nil {
		return err
	}
	locking := app.Locking{File: l.output}
	if l.layout == "" {
		var done func()
		locking.From, done = openRegistries(cmd)
		defer done()
	} else if locking.From, err = registry.Layout(l.layout); err != nil {
		return err
	}
	run := locking.Update
	if l.check {
		run = locking.Check
	}
	stop := showProgress(cmd.ErrOrStderr(), &locking.From.Progress)
	locked, err := run(cmd.Context(), in)
	stop()
	if err != nil {
		return err
	}
	for _, bad := range locked.BadNames {
		notef(cmd, "skipped: %v", bad)
	}
	switch {
	case l.check:
		err = tellDifferences(cmd, locked.Results)
	case l.output != "":
		tellChanges(cmd, l.output, locked)
	default:
		if _, err := cmd.OutOrStdout().Write(locked.Text); err != nil {
			return err
		}
	}
	return errors.Join(err, l.tellFailures(cmd, locked.Results))
}
