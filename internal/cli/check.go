package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/output/report"
)

func newCheckCommand(o *options) *cobra.Command {
	var format, since string
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Tell which pods will not start, and why",
		Long: `Judge files, folders or a whole repository as they are. With no path, or "-", judge standard input.

A kustomization or a chart is built first, and its findings point at the files that you edit.
podmend.yaml, podmend.lock.yaml and podmend.cluster.yaml are looked for in and above each folder.`,
		Example: `  podmend check .
  podmend check --pull .
  podmend check --since "$(git merge-base origin/main HEAD)" .
  podmend check chart --values prod.yaml
  podmend check --kube-version 1.33 overlays/prod
  helm template . | podmend check
  podmend check --format sarif . > podmend.sarif`,
		PreRunE: o.failOnErrors,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return o.check(cmd, paths, format, since)
		},
	}
	o.addFlags(cmd)
	o.addTreeFlags(cmd)
	o.addChartFlags(cmd)
	cmd.Flags().StringVar(&since, "since", "", "tell only of the findings that this git `revision` did not have")
	completeWith(cmd, "since")
	cmd.Flags().StringVar(&format, "format", "text", "the `name` of the output's format: text, json, sarif or github")
	completeWith(cmd, "format", formats...)
	cmd.Flags().Lookup("fix").Hidden = true // accepted like every common flag, but check changes nothing
	return cmd
}

var formats = []string{"text", "json", "sarif", "github"}

func (o *options) check(cmd *cobra.Command, paths []string, format, since string) error {
	if !slices.Contains(formats, format) {
		return fmt.Errorf("--format: %q is not text, json, sarif or github", format)
	}
	o.goesOn = true
	load := o.load
	if since != "" {
		if len(paths) == 0 {
			paths = []string{"."}
		}
		load = func(cmd *cobra.Command, paths []string) (*app.Input, error) { return o.loadSince(cmd, paths, since) }
	}
	in, err := load(cmd, paths)
	if err != nil {
		return err
	}
	defer in.Close()
	checked := in.Check()
	if since == "" && checked.Report.IsEmpty() && len(checked.Failures) > 0 {
		return failWith(cmd, checked.Failures)
	}
	noteSkipped(cmd, slices.DeleteFunc(checked.StillUnopened, func(s source.Skipped) bool { return !o.tellsOtherwise(s) }))
	notes := o.hints(checked, paths)
	if since != "" {
		notes = slices.Insert(notes, 0, fmt.Sprintf("The changes since %s reach %s; left out as not new: %s.",
			since, report.Count(len(in.Apps), "app"), report.Count(checked.Old, "finding")))
	}
	return o.conclude(cmd, checked.Result, func() error {
		switch out := cmd.OutOrStdout(); format {
		case "json":
			return checked.Report.WriteJSON(out)
		case "sarif":
			return checked.Report.WriteSARIF(out, currentVersion())
		case "github":
			return checked.Report.WriteGitHub(out)
		default:
			return checked.Report.WriteText(out, styleOf(out), notes...)
		}
	})
}
