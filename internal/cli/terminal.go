package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/podmend/podmend/internal/output/report"
)

// maxTextWidth keeps prose readable in a wide window.
const maxTextWidth = 110

func readsTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// styleOf colours and wraps text for a terminal, and leaves it plain for anything else.
func styleOf(w io.Writer) report.Style {
	file, ok := w.(*os.File)
	if !ok {
		return report.Style{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return report.Style{}
	}
	return report.Style{
		Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
		Width: min(width, maxTextWidth),
	}
}
