//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podmend/podmend/e2e/kubelet/internal/generate"
	"github.com/podmend/podmend/e2e/kubelet/internal/node"
	"github.com/podmend/podmend/e2e/kubelet/internal/sandbox"
	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
	"github.com/podmend/podmend/e2e/kubelet/internal/trial"
)

// compare is the work in the sandbox. It returns the exit status.
func (o *options) compare() (int, error) {
	compare := o.compareGenerated
	if o.servers != "" {
		compare = o.compareServers
	}
	report, err := compare(context.Background())
	if err != nil {
		return 0, err
	}
	if err := report.Save(filepath.Join(sandbox.Out, "disagreements")); err != nil {
		return 0, err
	}
	log.Printf("each disagreement is a file in %s", filepath.Join(o.out, "disagreements"))
	if _, err := fmt.Fprint(os.Stdout, report); err != nil || report.Short() {
		return exitShort, err
	}
	return 0, nil
}

// serve offers the images, and returns what runs a pod. The cluster starts when the first one needs it.
func (o *options) serve(ctx context.Context, images []standin.Image, schemes standin.Schemes) (trial.Runner, error) {
	fingerprint, err := standin.Serve(programPath, images, schemes)
	if err != nil {
		return nil, err
	}
	cluster := sync.OnceValues(func() (*node.Node, error) {
		return node.Start(ctx, node.Options{Name: sandbox.Hostname, Address: sandbox.Address, Pause: standin.Pause, LogDir: sandbox.Out})
	})
	outcomes, err := trial.OpenOutcomes(filepath.Join(sandbox.Out, "outcomes", fingerprint), o.reuse,
		func(ctx context.Context, manifest string) (node.Outcome, error) {
			n, err := cluster()
			if err != nil {
				return node.Outcome{}, err
			}
			return n.Run(ctx, manifest)
		})
	return outcomes.Run, err
}

// compareGenerated tries the reported failures and the generator's pods.
func (o *options) compareGenerated(ctx context.Context) (*trial.Report, error) {
	generator := generate.New(o.seed)
	generator.ScriptedShare = o.scripted
	run, err := o.serve(ctx, slices.Concat(generator.Images(), trial.ReportedImages), standin.HTTPAndHTTPS)
	if err != nil {
		return nil, err
	}
	cases, err := trial.ReportedCases()
	if err != nil {
		return nil, err
	}
	reported := len(cases)
	for number := range o.count {
		c, err := generator.Case(o.first + number)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	trials, err := o.tryAll(ctx, cases, run)
	if err != nil {
		return nil, err
	}
	return trial.NewReport(trials[:reported], trials[reported:]), nil
}

func (o *options) tryAll(ctx context.Context, cases []generate.Case, run trial.Runner) ([]trial.Trial, error) {
	const progressStep = 50
	trials := make([]trial.Trial, len(cases))
	start := time.Now()
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(o.parallel)
	for i, c := range cases {
		group.Go(func() (err error) {
			if trials[i], err = trial.Try(ctx, c, run); err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
			if n := int(done.Add(1)); n%progressStep == 0 || n == len(cases) {
				log.Printf("%d of %d pods after %s", n, len(cases), time.Since(start).Round(time.Second))
			}
			return nil
		})
	}
	return trials, group.Wait()
}
