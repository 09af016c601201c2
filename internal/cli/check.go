package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

func newCheckCommand(o *options) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Tell which pods will not start, and why",
		Long: `Judge files, folders or a whole repository as they are. With no path, or "-", judge standard input.

A kustomization or a chart is built first, and its findings point at the files that you edit.
podmend.yaml and podmend.lock.yaml are looked for in and above each folder.`,
		Example: `  podmend check .
  podmend check --pull .
  podmend check --kube-version 1.33 overlays/prod
  helm template . | podmend check
  podmend check --format sarif . > podmend.sarif`,
		PreRunE: o.failOnErrors,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return o.check(cmd, paths, format)
		},
	}
	o.addFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "the `name` of the output's format: text, json, sarif or github")
	completeWith(cmd, "format", formats...)
	cmd.Flags().Lookup("fix").Hidden = true // accepted like every common flag, but check changes nothing
	return cmd
}

var formats = []string{"text", "json", "sarif", "github"}

func (o *options) check(cmd *cobra.Command, paths []string, format string) error {
	if !slices.Contains(formats, format) {
		return fmt.Errorf("--format: %q is not text, json, sarif or github", format)
	}
	in, err := o.load(cmd, paths)
	if err != nil {
		return err
	}
	checked, err := in.Check()
	if err != nil {
		return err
	}
	return o.conclude(checked.Result, func() error {
		switch out := cmd.OutOrStdout(); format {
		case "json":
			return checked.Report.WriteJSON(out)
		case "sarif":
			return checked.Report.WriteSARIF(out, currentVersion())
		case "github":
			return checked.Report.WriteGitHub(out)
		default:
			return checked.Report.WriteText(out, styleOf(out), o.hints(checked, paths)...)
		}
	})
}
