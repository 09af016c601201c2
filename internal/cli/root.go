// Package cli is the podmend command: flags, standard streams and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/output/report"
)

// The exit codes.
const (
	exitOK       = 0
	exitUnmet    = 1
	exitBadInput = 2
)

// errUnmet ends a command that did its work, and has said what falls short, with exit code 1.
var errUnmet = errors.New("something is left")

// Run runs the command that args name, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	forgetHookRepository()
	o := &options{}
	root := newRootCommand(o)
	// A host runs its function with no arguments, and need not wait for the other commands to be set up.
	if len(args) > 0 || readsTerminal(stdin) {
		root.AddCommand(newSubcommands(o)...)
	}
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errUnmet):
		return exitUnmet
	default:
		noteError(root, err)
		return exitBadInput
	}
}

// forgetHookRepository drops the variables by which git points a hook at its repository. With them, the clone of a
// remote base would be checked out into the user's index. kustomize runs git with this process's environment.
func forgetHookRepository() {
	for _, name := range []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"} {
		_ = os.Unsetenv(name) // It fails only for a name that is none.
	}
}

func newRootCommand(o *options) *cobra.Command {
	root := &cobra.Command{
		Use:   "podmend",
		Short: "Find the pods that will not start, and repair their manifests",
		Long: `podmend finds the Kubernetes pods that will not start, and repairs their manifests.
It follows what the kubelet would do, from the manifests and from what it knows of the images.

With no command it is a filter: YAML in, repaired YAML out, findings on stderr.
That is also how kustomize, kpt and Helm run it.

Exit codes: 0 nothing at or above --fail-on is left; 1 something is; 2 bad input, and nothing was written.`,
		Example: `  podmend check .                 # what will fail, and why
  podmend fix --diff .            # the repairs, as a diff
  podmend fix .                   # make the safe ones
  kustomize build . | podmend     # repair on the way to the cluster`,
		Version:       currentVersion(),
		Args:          noStrayArgument,
		RunE:          o.filter,
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
	}
	o.addFlags(root)
	root.SetVersionTemplate("podmend {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	return root
}

func newSubcommands(o *options) []*cobra.Command {
	return []*cobra.Command{
		newCheckCommand(o),
		newFixCommand(o),
		newTraceCommand(o),
		newRenderCommand(o),
		newLockCommand(o),
		newSnapshotCommand(),
		newExplainCommand(),
		newVersionCommand(),
	}
}

func noStrayArgument(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := os.Stat(args[0]); err == nil {
		return fmt.Errorf("the filter reads standard input only; to judge %s, run `podmend check %[1]s`", args[0])
	}
	if nearest := root.SuggestionsFor(args[0]); len(nearest) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], nearest[0])
	}
	return fmt.Errorf("there is no command %q; see `podmend --help`", args[0])
}

// notef prints one line on stderr.
func notef(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(report.Plain("podmend: " + fmt.Sprintf(format, args...)))
}

// noteError prints an error on stderr, with its further lines indented.
func noteError(cmd *cobra.Command, err error) {
	first, rest, _ := strings.Cut(err.Error(), "\n")
	notef(cmd, "%s", first)
	for line := range strings.Lines(rest) {
		cmd.PrintErrln(report.Plain("  " + strings.TrimRight(line, "\r\n")))
	}
}
