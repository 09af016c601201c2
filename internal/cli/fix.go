package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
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
	o.addTreeFlags(cmd)
	cmd.Flags().BoolVar(&diff, "diff", false, "change nothing, print a diff, and exit 1 if there is one")
	return cmd
}

func (o *options) fixPaths(cmd *cobra.Command, paths []string, diff bool) error {
	in, err := o.load(cmd, paths)
	if err != nil {
		return err
	}
	fixed, err := in.Fix(cmd.Context(), diff)
	if err != nil {
		return err
	}
	if diff {
		fixed.Failed = fixed.Failed || len(fixed.Changes) > 0
		return o.conclude(cmd, fixed.Result, func() error { return showChanges(cmd, fixed) })
	}
	return o.conclude(cmd, fixed.Result, func() error { return makeChanges(cmd, fixed) })
}

// showChanges keeps stdout to the diff, so that it can be applied.
func showChanges(cmd *cobra.Command, fixed *app.Fixed) error {
	out := cmd.OutOrStdout()
	for _, c := range fixed.Changes {
		if err := report.WriteDiff(out, styleOf(out), c.Path, c.Before, c.After); err != nil {
			return err
		}
	}
	err := fixed.Report.WriteLines(cmd.ErrOrStderr())
	for _, note := range brokenPatchNotes(fixed) {
		notef(cmd, "%s", note)
	}
	notef(cmd, "%s would change", report.Count(len(fixed.Changes), "file"))
	return err
}

// makeChanges takes the changes back if it cannot tell of them, since exit code 2 promises that no file has changed.
func makeChanges(cmd *cobra.Command, fixed *app.Fixed) error {
	if err := atomicfile.Apply(fixed.Changes); err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if err := fixed.Report.WriteText(out, styleOf(out), append(changeNotes(fixed.Changes), brokenPatchNotes(fixed)...)...); err != nil {
		return errors.Join(err, atomicfile.Undo(fixed.Changes))
	}
	return nil
}

func changeNotes(changes []atomicfile.Change) []string {
	if len(changes) == 0 {
		return []string{"No file changed."}
	}
	var written, removed []string
	for _, c := range changes {
		if c.After == nil {
			removed = append(removed, c.Path)
		} else {
			written = append(written, c.Path)
		}
	}
	notes := []string{fmt.Sprintf("Wrote %s: %s.", report.Count(len(written), "file"), strings.Join(written, ", "))}
	if len(removed) > 0 {
		notes = append(notes, fmt.Sprintf("Removed %s, since the base now has these repairs.", strings.Join(removed, ", ")))
	}
	return notes
}

func brokenPatchNotes(fixed *app.Fixed) []string {
	var notes []string
	for _, path := range fixed.BrokenPatches {
		notes = append(notes, fmt.Sprintf("With these repairs %s no longer applies. Remove it and its entry, and run: %s",
			path, commandLine("podmend fix", []string{filepath.Dir(path)})))
	}
	return notes
}
