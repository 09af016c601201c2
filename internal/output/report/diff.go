package report

import (
	"bufio"
	"io"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// WriteDiff writes a unified diff of one file, which is new if before is nil and removed if after is.
// A line with a Secret's data is replaced by a note, even where it is only context.
func WriteDiff(w io.Writer, style Style, path string, before, after []byte) error {
	name := Plain(filepath.ToSlash(path))
	from, to := "a/"+name, "b/"+name
	if before == nil {
		from = "/dev/null"
	}
	if after == nil {
		to = "/dev/null"
	}
	old := string(before)
	diff, err := udiff.ToUnifiedDiff(from, to, old, udiff.Lines(old, string(after)), udiff.DefaultContextLines)
	if err != nil {
		return err
	}
	oldSecrets, newSecrets := secretLinesOf(before), secretLinesOf(after)
	for _, hunk := range diff.Hunks {
		withhold(hunk.Lines, hunk.FromLine, udiff.Insert, oldSecrets)
		withhold(hunk.Lines, hunk.ToLine, udiff.Delete, newSecrets)
	}

	p := printer{bufio.NewWriter(w), style}
	for line := range strings.Lines(diff.String()) {
		// Tabs and carriage returns stay, so that the diff applies.
		text, ending := strings.TrimRight(line, "\r\n"), "\n"
		if strings.HasSuffix(line, "\r\n") {
			ending = "\r\n"
		}
		text = inert(spellUnseen(text, "\t\ufeff"))
		if color, ok := diffInks[line[0]]; ok {
			text = p.paint(color, text)
		}
		_, _ = p.WriteString(text + ending)
	}
	return p.Flush()
}

var diffInks = map[byte]ink{'-': red, '+': green, '@': cyan}

// withhold goes through one side of a hunk, which starts at a line and lacks the lines of the other kind.
func withhold(lines []udiff.Line, number int, other udiff.OpKind, secrets secretLines) {
	for i := range lines {
		if lines[i].Kind == other {
			continue
		}
		if secrets.cover(number) {
			lines[i].Content = withheld + "\n"
		}
		number++
	}
}
