//go:build linux

package main

import (
	"context"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podmend/podmend/e2e/kubelet/internal/node"
	"github.com/podmend/podmend/e2e/kubelet/internal/servers"
	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
	"github.com/podmend/podmend/e2e/kubelet/internal/trial"
)

// packagesPath is where the sandbox has Debian's unpacked packages.
const packagesPath = "/opt/debian"

// compareServers holds the profiles against the real programs.
func (o *options) compareServers(ctx context.Context) (*trial.Report, error) {
	images, err := servers.Images(packagesPath)
	if err != nil {
		return nil, err
	}
	pods, err := servers.Pods()
	if err != nil {
		return nil, err
	}
	run, err := o.serve(ctx, images, standin.OnlyHTTPS)
	if err != nil {
		return nil, err
	}
	// The pods share the node's network, so those of one port take turns.
	turns := map[int]*sync.Mutex{}
	trials := make([]trial.Trial, len(pods))
	for _, pod := range pods {
		turns[pod.Port] = &sync.Mutex{}
	}
	const atOnce = 6 // More would starve the databases past their probes' patience.
	places := make(chan struct{}, min(o.parallel, atOnce))
	group, ctx := errgroup.WithContext(ctx)
	for i, pod := range pods {
		group.Go(func() (err error) {
			turns[pod.Port].Lock()
			defer turns[pod.Port].Unlock()
			places <- struct{}{}
			defer func() { <-places }()
			trials[i], err = trial.TryServer(ctx, pod, func(ctx context.Context, manifest string) (node.Outcome, error) {
				if err := awaitFree(ctx, pod.Port); err != nil {
					return node.Outcome{}, err
				}
				return run(ctx, manifest)
			})
			if err != nil {
				return fmt.Errorf("%s: %w", pod.Name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return trial.NewServerReport(pods, trials), nil
}

// awaitFree waits until the pod that had a port before is gone.
func awaitFree(ctx context.Context, port int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
		if err == nil {
			return listener.Close()
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(200 * time.Millisecond):
		}
	}
}
