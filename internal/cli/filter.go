package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
)

var errEmpty = errors.New("the input holds no Kubernetes resource, and empty output can prune an app; pass --allow-empty if that is meant")

// filter is podmend with no command.
func (o *options) filter(cmd *cobra.Command, _ []string) error {
	if readsTerminal(cmd.InOrStdin()) {
		return cmd.Help()
	}
	in, err := o.open(cmd, func(options app.Options) (*app.Input, error) {
		return app.Filter(options, cmd.InOrStdin())
	})
	if err != nil {
		return err
	}
	return o.deploy(cmd, in.Apps[0])
}

// deploy prints an app repaired, and its findings on stderr.
func (o *options) deploy(cmd *cobra.Command, a app.App) error {
	if !o.allowEmpty && a.DeploysNothing() {
		return errEmpty
	}
	deployed, err := a.Deploy()
	if err != nil {
		return err
	}
	return o.conclude(cmd, deployed.Result, func() error {
		err := deployed.Write(cmd.OutOrStdout())
		if err == nil && !deployed.HostShowsResults() {
			_ = deployed.Report.WriteLines(cmd.ErrOrStderr()) // A closed stderr must not fail a deployment.
		}
		return err
	})
}
