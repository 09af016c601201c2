package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/output/explain"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules"
)

func newExplainCommand() *cobra.Command {
	var names []cobra.Completion
	for _, rule := range rules.All() {
		names = append(names, cobra.CompletionWithDesc(rule.Name, rule.Doc.Finds))
	}
	return &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "List the rules, or explain one with an example",
		Example:   "  podmend explain\n  podmend explain copy-source",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := explanation(args, styleOf(cmd.OutOrStdout()))
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
}

func explanation(args []string, style report.Style) (string, error) {
	if len(args) == 0 {
		return explain.List(style) + "\nRun `podmend explain RULE` for a rule's reasons, repair and example.\n", nil
	}
	var names []string
	for _, rule := range rules.All() {
		if rule.Name == args[0] {
			return explain.Rule(rule, style)
		}
		names = append(names, rule.Name)
	}
	if nearest, ok := suggest.Nearest(args[0], names); ok {
		return "", fmt.Errorf("there is no rule %q; did you mean %q?", args[0], nearest)
	}
	return "", fmt.Errorf("there is no rule %q; `podmend explain` lists them", args[0])
}
