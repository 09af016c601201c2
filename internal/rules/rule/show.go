package rule

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
)

var readable = strings.NewReplacer(shell.Unknown, "…", shell.UnknownDir, ".", "/..timestamp", "", "\r", `\r`, "\n", `\n`)

// Show makes a text of the shell model fit for a message.
func Show(text string) string {
	const longest = 120
	text = readable.Replace(text)
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}

// ShowWord gives a word as it is written, and what that comes to where the two differ.
func ShowWord(w shell.Word) string {
	if source := w.Source(); strings.Contains(source, "$") && source != w.Text {
		return fmt.Sprintf("%s (that is, %s)", Show(source), cmp.Or(Show(w.Text), "nothing"))
	}
	return cmp.Or(Show(w.Text), `""`)
}
