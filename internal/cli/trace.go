package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
)

func newTraceCommand(o *options) *cobra.Command {
	var pod string
	cmd := &cobra.Command{
		Use:   "trace [PATH...]",
		Short: "Show how each pod starts, step by step, and where podmend stops knowing",
		Long: `Show each pod's way to Ready: each container's image, user, mounts and command, each step of
its scripts with the outcome, and the step from which on podmend no longer knows.

It finds apps as check does. For a pod from kubectl it starts at the container that the status says is failing.`,
		Example: `  podmend trace overlays/prod --pod web
  kubectl get pod web-7d4b9c-x2x5k -o yaml | podmend trace --pull`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.goesOn = true
			in, err := o.load(cmd, paths)
			if err != nil {
				return err
			}
			traced, err := in.Trace(pod)
			if err != nil {
				return failWith(cmd, append(in.Failures(), err))
			}
			return o.conclude(cmd, traced.Result, func() error { return writeTraces(cmd.OutOrStdout(), traced) })
		},
	}
	o.addFlags(cmd)
	o.addTreeFlags(cmd)
	o.addChartFlags(cmd)
	cmd.Flags().StringVar(&pod, "pod", "", "show only the workload of this `name`, or that of a running pod")
	completeWith(cmd, "pod")
	cmd.Flags().Lookup("fix").Hidden = true // accepted like every common flag, but trace changes nothing
	return cmd
}

func writeTraces(w io.Writer, traced *app.Traced) error {
	var out strings.Builder
	for _, pod := range traced.Pods {
		fmt.Fprintln(&out, pod.Text(styleOf(w)))
	}
	if _, err := io.WriteString(w, out.String()); err != nil {
		return err
	}
	return traced.Report.WriteUnopened(w, styleOf(w))
}
