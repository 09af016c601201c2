// Package explain writes the rules' documentation. It runs each example, so
// that the output it shows is the real one.
package explain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// exampleWidth keeps an example's output within a page, whose code blocks do not wrap.
const exampleWidth = 100

// List returns each rule's name and what it finds, by family.
func List(style report.Style) string {
	longest := 0
	for _, r := range rules.All() {
		longest = max(longest, len(r.Name))
	}
	column := len("  ") + longest + len("  ")
	style.Width = max(style.Width-column, 0)

	var out strings.Builder
	family := ""
	for _, r := range rules.All() {
		if r.Family != family {
			family = r.Family
			fmt.Fprintln(&out, family)
		}
		finds := strings.ReplaceAll(style.Wrap(r.Doc.Finds), "\n", "\n"+strings.Repeat(" ", column))
		fmt.Fprintf(&out, "  %-*s  %s\n", longest, r.Name, finds)
	}
	return out.String()
}

// Rule returns a rule's page as Markdown that also reads well in a terminal.
// It fails when the rule does not fire on its example.
func Rule(r *rule.Rule, style report.Style) (string, error) {
	example := strings.Trim(r.Doc.Example, "\n") + "\n"
	output, err := runExample(r, example, style)
	if err != nil {
		return "", fmt.Errorf("the example of %s: %w", r.Name, err)
	}
	return fmt.Sprintf("## %s\n\n%s\n\n```yaml\n%s```\n\n```text\n%s\n```\n", r.Name, style.Wrap(r.Doc.Markdown()), example, output), nil
}

// runExample returns what check says of the rule's own findings.
func runExample(r *rule.Rule, example string, style report.Style) (string, error) {
	stream, err := manifest.Parse("example.yaml", example)
	if err != nil {
		return "", err
	}
	layers, err := config.FromResources(stream.Resources())
	if err != nil {
		return "", err
	}
	cfg := config.Merge(layers...)
	cfg.Fix = config.FixNone
	outcome, err := engine.Run(rules.All(), engine.Input{Resources: stream.Resources(), Config: cfg})
	if err != nil {
		return "", err
	}
	outcome.Findings = slices.DeleteFunc(outcome.Findings, func(f finding.Finding) bool { return f.Rule != r.Name })
	if len(outcome.Findings) == 0 {
		return "", errors.New("the rule does not fire on it")
	}
	var findings report.Report
	findings.Add(outcome, report.Origin{})
	var out strings.Builder
	style.Width = cmp.Or(style.Width, exampleWidth)
	err = findings.WriteFindings(&out, style)
	return strings.TrimSpace(out.String()), err
}
