package trace

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/output/report"
)

// labelWidth fits the longest label, "schedule", and a space.
const labelWidth = 9

// Text returns the trace in columns.
func (t Trace) Text(style report.Style) string {
	var out strings.Builder
	out.WriteString(style.Bold(report.Plain(t.heading)) + "\n")
	for _, l := range t.lines {
		lead := strings.Repeat("  ", l.depth+1)
		if l.label != "" {
			lead += fmt.Sprintf("%-*s", labelWidth, l.label)
		}
		text := report.Plain(l.text)
		if l.label == "" && style.Width > 0 {
			narrow := style
			narrow.Width = max(style.Width-len(lead), 1)
			text = strings.ReplaceAll(narrow.Wrap(text), "\n", "\n"+lead)
		}
		out.WriteString(style.Marked(l.mark, lead+text) + "\n")
	}
	return out.String()
}
