package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/input/snapshot"
	"github.com/podmend/podmend/internal/model/workload"
)

// snapshotOptions are the flags of `podmend snapshot`.
type snapshotOptions struct {
	snapshot.Options
	output string
}

func newSnapshotCommand() *cobra.Command {
	s := &snapshotOptions{}
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Record a cluster's version, nodes, classes and the names of its objects",
		Long: `snapshot reads a cluster through your kubectl, and prints a ClusterSnapshot. It changes nothing,
and keeps no value of a Secret or ConfigMap. The other commands then judge for that cluster without a network.
A kind that you may not list stays unknown.

Exit codes: 0 the snapshot is written; 2 the cluster could not be read, and nothing was written.`,
		Example: `  podmend snapshot -o podmend.cluster.yaml   # found by check, fix and render; commit it
  podmend snapshot --context prod --namespace shop > prod.yaml
  podmend check --cluster prod.yaml .`,
		Args: cobra.NoArgs,
		RunE: s.snapshot,
	}
	flags := cmd.Flags()
	flags.StringVarP(&s.output, "output", "o", "", "write this `file` instead of printing")
	flags.StringVar(&s.Context, "context", "", "the `name` of a context in the kubeconfig (default its current one)")
	flags.StringArrayVar(&s.Namespaces, "namespace", nil, "read only the namespace of this `name`; may be repeated (default all)")
	completeWith(cmd, "context")
	completeWith(cmd, "namespace")
	return cmd
}

func (s *snapshotOptions) snapshot(cmd *cobra.Command, _ []string) error {
	for _, name := range s.Namespaces {
		if !workload.IsName(name) {
			return fmt.Errorf("--namespace: %q is not a Kubernetes name; repeat the flag for each namespace", name)
		}
	}
	s.Stdin, s.Stderr = cmd.InOrStdin(), cmd.ErrOrStderr()
	taken, err := app.Snapshot(cmd.Context(), s.Options, s.output)
	if err != nil {
		return err
	}
	for _, omission := range taken.Omissions {
		notef(cmd, "%s is left out of complete: %s", omission.Kind, omission.Reason)
	}
	if s.output != "" {
		notef(cmd, "wrote %s, objects: %d", s.output, taken.Objects)
		return nil
	}
	_, err = cmd.OutOrStdout().Write(taken.Text)
	return err
}
