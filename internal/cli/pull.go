package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/input/cache"
	"github.com/podmend/podmend/internal/input/chart"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/output/report"
)

// The defaults of --pull-timeout.
const (
	// deployPullTime ends before Argo CD, after a minute, gives up on a plugin.
	deployPullTime = 45 * time.Second
	checkPullTime  = 2 * time.Minute
)

// pullOptions are the flags that let a command read images.
type pullOptions struct {
	pull        bool
	pullsCharts bool          // also without pull
	pullTimeout time.Duration // zero is the command's default
}

func (o *pullOptions) addPullFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&o.pull, "pull", false, "read the images that no config or lock describes from their registries,\nand fetch remote charts, through a cache")
	flags.DurationVar(&o.pullTimeout, "pull-timeout", 0,
		fmt.Sprintf("stop pulling after this `time`, and judge with what was read\n(default %v for the filter and render, else %v)", deployPullTime, checkPullTime))
	completeWith(cmd, "pull-timeout")
}

func (o *pullOptions) timeLimit(cmd *cobra.Command) time.Duration {
	if deploys := !cmd.HasParent() || cmd.Name() == "render"; deploys {
		return cmp.Or(o.pullTimeout, deployPullTime)
	}
	return cmp.Or(o.pullTimeout, checkPullTime)
}

// openCharts serves --pull for charts, which are needed before it is known which images there are.
func (o *pullOptions) openCharts(cmd *cobra.Command) (charts *chart.Store, done func()) {
	if !o.pull && !o.pullsCharts {
		return nil, func() {}
	}
	c, _ := cache.Open() // What is wrong with the cache is told when the images are read.
	return chart.NewStore(registry.Remote(c), o.timeLimit(cmd)), func() { _ = c.Close() }
}

// pullImages serves --pull. What goes wrong with a registry is told, and fails nothing.
func (o *pullOptions) pullImages(cmd *cobra.Command, in *app.Input) error {
	if !o.pull {
		return nil
	}
	from, done := openRegistries(cmd)
	defer done()
	ctx, cancel := context.WithTimeout(cmd.Context(), o.timeLimit(cmd))
	defer cancel()
	stop := showProgress(cmd.ErrOrStderr(), &from.Progress)
	pulled, err := in.Pull(ctx, from)
	stop()
	if err := cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	if troubled := tellPulled(cmd, pulled); troubled && ctx.Err() != nil {
		notef(cmd, "pulling stopped after %v. The layers read so far are cached, so run it again, or raise --pull-timeout", o.timeLimit(cmd))
	}
	return nil
}

// openRegistries does without a cache where it cannot have one.
func openRegistries(cmd *cobra.Command) (from *registry.Source, done func()) {
	warn := func(err error) {
		if err != nil {
			notef(cmd, "cannot keep a cache, so the next run reads the images again; set PODMEND_CACHE to a folder of your own: %v", err)
		}
	}
	c, err := cache.Open()
	warn(err)
	return registry.Remote(c), func() { warn(c.Close()) }
}

// tellPulled gives one line to all images of a registry that fared alike, and reports whether a registry failed.
func tellPulled(cmd *cobra.Command, pulled []*registry.Pulled) bool {
	type fate struct {
		registry string
		failure  registry.Failure
		cached   bool
	}
	fateOf := func(p *registry.Pulled) fate { return fate{p.Ref.Registry, registry.FailureOf(p.Err), p.Entry != nil} }
	alike := map[fate][]string{}
	for _, p := range pulled {
		if p.Err != nil {
			alike[fateOf(p)] = append(alike[fateOf(p)], p.Ref.String())
		}
	}
	for _, p := range pulled {
		switch names := alike[fateOf(p)]; {
		case p.Omitted != nil && p.Err == nil:
			notef(cmd, "%s: %v", p.Ref, p.Omitted)
		case p.Err == nil || names[0] != p.Ref.String():
		case p.Entry != nil:
			notef(cmd, "using what is cached of %s: %.*v", report.FirstFew(names), maxCause, p.Err)
		default:
			notef(cmd, "cannot read %s: %.*v", report.FirstFew(names), maxCause, p.Err)
		}
	}
	return len(alike) > 0
}
