package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/output/report"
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
	apps, err := o.load(cmd, paths)
	if err != nil {
		return err
	}
	findings := o.newReport()
	var proposed proposals
	var verdict error
	for _, a := range apps {
		outcome, err := a.judge()
		if err != nil {
			return err
		}
		findings.Add(outcome, a.build())
		proposed.add(a, outcome.Findings)
		if report.Fails(outcome.Findings, a.config.FailOn) {
			verdict = errUnmet
		}
	}
	if err := o.writeReport(findings); err != nil {
		return err
	}
	switch out := cmd.OutOrStdout(); format {
	case "json":
		err = findings.WriteJSON(out)
	case "sarif":
		err = findings.WriteSARIF(out, currentVersion())
	case "github":
		err = findings.WriteGitHub(out)
	default:
		err = findings.WriteText(out, styleOf(out), o.hints(proposed, paths)...)
	}
	return cmp.Or(err, verdict)
}

// judge finds the faults of an app, and repairs none.
func (a app) judge() (*engine.Outcome, error) {
	a.config.Fix, a.config.Annotate = config.FixNone, false
	return a.run(a.Resources())
}
