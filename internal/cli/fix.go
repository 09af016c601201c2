package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/output/report"
)

func newFixCommand(o *options) *cobra.Command {
	var diff bool
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Repair files in place",
		Long: `Repair the files in or below each path; the default is the current folder. Only the repaired lines change.

A kustomization gets patches, so that shared and remote bases stay as they are.
A chart is not changed: let Helm run podmend as its post-renderer.
Safe repairs are made by default. Review the others with --fix unsafe --diff.`,
		Example: `  podmend fix --diff .
  podmend fix overlays/prod
  podmend fix --fix unsafe deployment.yaml`,
		PreRunE: o.failOnErrors,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if slices.Contains(paths, stdinPath) {
				return errors.New("fix changes files; to repair standard input, run podmend with no command")
			}
			if len(paths) == 0 {
				paths = []string{"."}
			}
			return o.fixPaths(cmd, paths, diff)
		},
	}
	o.addFlags(cmd)
	cmd.Flags().BoolVar(&diff, "diff", false, "change nothing, print a diff, and exit 1 if there is one")
	return cmd
}

func (o *options) fixPaths(cmd *cobra.Command, paths []string, diff bool) error {
	apps, err := o.load(cmd, paths)
	if err != nil {
		return err
	}
	findings := o.newReport()
	var changes []source.Change
	var verdict error
	for _, a := range apps {
		m, err := a.mend(cmd.Context())
		if err != nil {
			return err
		}
		changes = append(changes, m.changes...)
		if diff {
			m.unapply()
		}
		findings.Add(m.made, a.build())
		findings.Add(m.left, m.after.build())
		if report.Fails(m.left.Findings, a.config.FailOn) || diff && len(m.changes) > 0 {
			verdict = errUnmet
		}
	}
	if err := o.writeReport(findings); err != nil {
		return err
	}
	if diff {
		return cmp.Or(showChanges(cmd, changes, findings), verdict)
	}
	return cmp.Or(makeChanges(cmd, changes, findings), verdict)
}

// showChanges keeps stdout to the diff, so that it can be applied.
func showChanges(cmd *cobra.Command, changes []source.Change, findings *report.Report) error {
	out := cmd.OutOrStdout()
	for _, c := range changes {
		if err := report.WriteDiff(out, styleOf(out), c.Path, c.Before, c.After); err != nil {
			return err
		}
	}
	err := findings.WriteLines(cmd.ErrOrStderr())
	notef(cmd, "%s would change", report.Count(len(changes), "file"))
	return err
}

func makeChanges(cmd *cobra.Command, changes []source.Change, findings *report.Report) error {
	files := make([]atomicfile.File, len(changes))
	paths := make([]string, len(changes))
	for i, c := range changes {
		files[i], paths[i] = atomicfile.File{Path: c.Path, Data: c.After}, c.Path
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return err
	}
	note := "No file changed."
	if len(changes) > 0 {
		note = fmt.Sprintf("Wrote %s: %s.", report.Count(len(changes), "file"), strings.Join(paths, ", "))
	}
	return findings.WriteText(cmd.OutOrStdout(), styleOf(cmd.OutOrStdout()), note)
}
