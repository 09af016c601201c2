package cli

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/output/report"
)

// options are the flags that the commands share.
type options struct {
	config      string
	locks       []string
	cluster     string
	fix         string
	failOn      string
	kubeVersion string
	namespace   string
	report      string
	allowEmpty  bool
	exclude     []string
	release     string
	values      []string
	pullOptions

	// defaults are the command's own, below every other setting.
	defaults config.Layer
	// goesOn is set for a command that judges the rest when a file or folder is broken.
	goesOn bool
}

func (o *options) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.config, "config", "", "read settings from this PodMend `file`")
	flags.StringArrayVar(&o.locks, "lock", nil, "read facts about images from this ImageLock `file`; may be repeated")
	flags.StringVar(&o.cluster, "cluster", "", "read facts about the cluster from this ClusterSnapshot `file`")
	flags.StringVar(&o.fix, "fix", "", "the `level` of repairs to make: none, safe or unsafe (default safe)")
	flags.StringVar(&o.failOn, "fail-on", "", "exit 1 when a finding of this `severity` is left: never, error or warning\n(default error for check and fix, else never)")
	flags.StringVar(&o.kubeVersion, "kube-version", "", "the cluster's Kubernetes `version`, such as 1.33 (default $KUBE_VERSION)")
	flags.StringVar(&o.namespace, "namespace", "", "the `name` of the namespace for objects that have none")
	flags.StringVar(&o.report, "report", "", "also write the findings as JSON to this `file`")
	flags.BoolVar(&o.allowEmpty, "allow-empty", false, "accept input that holds no resource")
	o.addPullFlags(cmd)

	completeWith(cmd, "fix", "none", "safe", "unsafe")
	completeWith(cmd, "fail-on", "never", "error", "warning")
	completeWith(cmd, "kube-version")
	completeWith(cmd, "namespace")
}

// addTreeFlags is for the commands that walk a tree.
func (o *options) addTreeFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.exclude, "exclude", nil, "leave out the paths that match this `pattern`, written as in .gitignore; may be repeated")
}

// addChartFlags is for the commands that judge a chart which a path names.
func (o *options) addChartFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.release, "release", "", "the release `name` for a chart that a path names (default release-name)")
	cmd.Flags().StringArrayVar(&o.values, "values", nil, "a values `file` for a chart that a path names; may be repeated")
	completeWith(cmd, "release")
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	// This fails only for a flag that does not exist, and a test completes each.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// flagLayer holds the settings that were given as flags.
func (o *options) flagLayer() (config.Layer, error) {
	var layer config.Layer
	for _, flag := range []struct{ name, key, value string }{
		{"fix", "fix", o.fix},
		{"fail-on", "failOn", o.failOn},
		{"kube-version", "kubernetesVersion", o.kubeVersion},
		{"namespace", "namespace", o.namespace},
	} {
		if flag.value == "" {
			continue
		}
		if err := layer.Set(flag.key, flag.value); err != nil {
			return layer, fmt.Errorf("--%s: %w", flag.name, err)
		}
	}
	return layer, nil
}

// conclude ends a command that judges: it serves --report, calls output, and gives the verdict.
func (o *options) conclude(cmd *cobra.Command, result app.Result, output func() error) error {
	if err := o.writeReport(result.Report); err != nil {
		return err
	}
	switch err := output(); {
	case err != nil:
		return err
	case len(result.Failures) > 0:
		return failWith(cmd, result.Failures)
	case result.Failed:
		return errUnmet
	default:
		return nil
	}
}

// writeReport serves --report. The file may be a device or a pipe, so it is written in place.
func (o *options) writeReport(r *report.Report) error {
	if o.report == "" {
		return nil
	}
	var out bytes.Buffer
	if err := r.WriteJSON(&out); err != nil {
		return err
	}
	if err := os.WriteFile(o.report, out.Bytes(), 0o666); err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return nil
}

// failOnErrors is the default outside the deploy path.
func (o *options) failOnErrors(*cobra.Command, []string) error {
	return o.defaults.Set("failOn", "error")
}
