package cli

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/output/report"
)

// hints tells how to get the proposed repairs, in commands that can be pasted.
func (o *options) hints(c *app.Checked, paths []string) []string {
	flags := o.analysisFlags()
	paths = withoutStdin(paths)
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		paths = slices.Insert(paths, 0, "--")
	}
	var hints []string
	hint := func(n int, kind, format, command string) {
		if n > 0 {
			hints = append(hints, fmt.Sprintf(format, report.Count(n, kind+" repair"))+": "+command)
		}
	}
	hint(c.InFiles.Safe, "safe", "To make %s", commandLine("podmend fix", flags, paths))
	hint(c.InFiles.Unsafe, "unsafe", "To review %s", commandLine("podmend fix --fix unsafe --diff", flags, paths))
	hint(c.InPipe.Safe, "safe", "To make %s, pipe the manifests through", commandLine("podmend", flags))
	hint(c.InPipe.Unsafe, "unsafe", "To make %s, pipe the manifests through", commandLine("podmend --fix unsafe", flags))
	hint(c.InCharts.Safe, "safe", "To make %s, edit the chart or give Helm", "--post-renderer podmend")
	hint(c.InCharts.Unsafe, "unsafe", "To make %s, edit the chart or give Helm", "--post-renderer podmend --post-renderer-args --fix=unsafe")
	return hints
}

// analysisFlags returns the given flags that another command needs to reach the same findings.
func (o *options) analysisFlags() []string {
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--config", o.config)
	for _, lock := range o.locks {
		add("--lock", lock)
	}
	if o.pull {
		words = append(words, "--pull")
	}
	for _, pattern := range o.exclude {
		add("--exclude", pattern)
	}
	add("--cluster", o.cluster)
	add("--kube-version", o.kubeVersion)
	add("--namespace", o.namespace)
	return words
}

// commandLine spells a command so that a shell takes each argument as it is.
func commandLine(command string, arguments ...[]string) string {
	words := []string{command}
	for _, argument := range slices.Concat(arguments...) {
		quoted, _ := syntax.Quote(argument, syntax.LangBash) // It refuses only a NUL, which no argument holds.
		words = append(words, quoted)
	}
	return strings.Join(words, " ")
}
