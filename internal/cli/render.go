package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
)

func newRenderCommand(o *options) *cobra.Command {
	var r app.Rendering
	cmd := &cobra.Command{
		Use:   "render [DIR] [-- COMMAND...]",
		Short: "Build a folder and print it repaired",
		Long: `Build DIR, by default the working directory, and print it repaired. This is the Argo CD plugin.

A kustomization is built in process, a chart with the helm on PATH, and any other folder is read
as it is, without its subfolders. With COMMAND, what that prints in DIR is repaired instead.
podmend.yaml, podmend.lock.yaml and podmend.cluster.yaml are looked for in and above DIR.
A failed build prints nothing.`,
		Example: `  podmend render overlays/prod
  podmend render chart --release web --values prod.yaml
  podmend render . -- kustomize build --enable-alpha-plugins --enable-exec`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := setArguments(&r, args, cmd.ArgsLenAtDash()); err != nil {
				return err
			}
			r.Stderr = cmd.ErrOrStderr()
			in, err := o.open(cmd, func(options app.Options) (*app.Input, error) { return app.Render(cmd.Context(), options, r) })
			if err != nil {
				return err
			}
			return o.deploy(cmd, in.Apps[0])
		},
	}
	o.addFlags(cmd)
	cmd.Flags().StringVar(&r.Release, "release", "", "a chart's release `name` (default: the Argo CD application's, else release-name)")
	cmd.Flags().StringArrayVar(&r.Values, "values", nil, "a values `file` for a chart; may be repeated")
	completeWith(cmd, "release")
	return cmd
}

// setArguments reads [DIR] [-- COMMAND...]. dash is the number of arguments before "--", or -1.
func setArguments(r *app.Rendering, args []string, dash int) error {
	if dash >= 0 {
		if args, r.Command = args[:dash], args[dash:]; len(r.Command) == 0 {
			return errors.New("a command must follow --")
		}
	}
	if len(args) > 1 {
		return errors.New("render builds one folder; put -- before a command")
	}
	r.Dir = "."
	if len(args) == 1 {
		r.Dir = args[0]
	}
	info, err := os.Stat(r.Dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("render builds a folder; to repair a file, run `podmend < %s`", r.Dir)
	}
	return err
}
