package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
)

// rendering is what `podmend render` was asked to build.
type rendering struct {
	dir     string
	command []string
	release string
	values  []string
}

func newRenderCommand(o *options) *cobra.Command {
	var r rendering
	cmd := &cobra.Command{
		Use:   "render [DIR] [-- COMMAND...]",
		Short: "Build a folder and print it repaired",
		Long: `Build DIR, by default the working directory, and print it repaired. This is the Argo CD plugin.

A kustomization is built in process, a chart with the helm on PATH, and any other folder is read
as it is, without its subfolders. With COMMAND, what that prints in DIR is repaired instead.
podmend.yaml and podmend.lock.yaml are looked for in and above DIR. A failed build prints nothing.`,
		Example: `  podmend render overlays/prod
  podmend render chart --release web --values prod.yaml
  podmend render . -- kustomize build --enable-alpha-plugins --enable-exec`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := r.setArguments(args, cmd.ArgsLenAtDash()); err != nil {
				return err
			}
			return o.render(cmd, r)
		},
	}
	o.addFlags(cmd)
	cmd.Flags().StringVar(&r.release, "release", "", "a chart's release `name` (default: the Argo CD application's, else release-name)")
	cmd.Flags().StringArrayVar(&r.values, "values", nil, "a values `file` for a chart; may be repeated")
	completeWith(cmd, "release")
	return cmd
}

// setArguments reads [DIR] [-- COMMAND...]. dash is the number of arguments before "--", or -1.
func (r *rendering) setArguments(args []string, dash int) error {
	if dash >= 0 {
		if args, r.command = args[:dash], args[dash:]; len(r.command) == 0 {
			return errors.New("a command must follow --")
		}
	}
	if len(args) > 1 {
		return errors.New("render builds one folder; put -- before a command")
	}
	r.dir = "."
	if len(args) == 1 {
		r.dir = args[0]
	}
	info, err := os.Stat(r.dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("render builds a folder; to repair a file, run `podmend < %s`", r.dir)
	}
	return err
}

func (o *options) render(cmd *cobra.Command, r rendering) error {
	argo, err := readArgoApp()
	if err != nil {
		return err
	}
	repository, inRepository := argo.repository(r.dir)
	if o.root, err = build.NewRoot(repository); err != nil {
		return err
	}
	// A chart's templates see the namespace and the version, so settings are needed before the build too.
	s, err := o.settings(r.dir, nil, argo.layer)
	if err != nil {
		return err
	}

	buildOptions := s.buildOptions()
	buildOptions.Stderr, buildOptions.Root = cmd.ErrOrStderr(), o.root
	// Outside a repository there is no telling how far up a kustomization's bases may rightly lie.
	buildOptions.BasesAbove = !inRepository
	if err := r.addChartOptions(&buildOptions, argo); err != nil {
		return err
	}
	app, err := r.build(cmd.Context(), buildOptions)
	if err != nil {
		return err
	}
	noteSkipped(cmd, app.Skipped)

	if s, err = o.settings(r.dir, app.Streams(), argo.layer); err != nil {
		return err
	}
	// kustomize leaves out local config too, and Argo CD would apply it.
	return o.deploy(cmd, app.Streams(), s, (*manifest.Resource).IsLocalConfig)
}

// builds reports whether podmend itself builds the folder, as this kind.
func (r rendering) builds(kind build.Kind) bool {
	return r.command == nil && build.Detect(r.dir) == kind
}

// addChartOptions takes each option from its flag, or else from Argo CD.
func (r rendering) addChartOptions(o *build.Options, argo argoApp) (err error) {
	if !r.builds(build.KindChart) {
		if r.release != "" || argo.release != "" || len(r.values)+len(argo.values) > 0 {
			return fmt.Errorf("a release name or values were given, but what %s builds is not a chart", r.dir)
		}
		return nil
	}
	o.Release = cmp.Or(r.release, argo.release, argo.name)
	o.APIVersions = argo.apiVersions
	o.Dependencies = argo.sourcePath != "" // Argo CD's copy of the repository is ours to write in.
	if o.Values = r.values; len(o.Values) == 0 {
		o.Values, err = argo.valuesFiles(r.dir, o.Root)
	}
	return err
}

func (r rendering) build(ctx context.Context, o build.Options) (*source.App, error) {
	var out []byte
	var err error
	switch {
	case r.command != nil:
		out, err = build.Command(ctx, r.dir, r.command, o)
	case r.builds(build.KindKustomization):
		out, err = build.Kustomization(r.dir, o)
	case r.builds(build.KindChart):
		out, err = build.Chart(ctx, r.dir, o)
	default:
		files, err := build.Folder(r.dir, o)
		if err != nil {
			return nil, err
		}
		return source.Plain(r.dir, files).Load(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	file, err := source.Parse(report.Stdin, string(out))
	if err != nil {
		return nil, fmt.Errorf("in the build of %s: %w", r.dir, err)
	}
	return &source.App{Files: []source.File{file}}, nil
}
