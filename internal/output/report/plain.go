package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain makes one line of text inert. Line breaks, terminal escapes and other
// unseen characters are spelt out, and so is what a CI runner takes for a command.
func Plain(text string) string {
	return inert(spellUnseen(text, ""))
}

// spellUnseen writes the characters that print nothing, but for those in keep, as Go escapes.
func spellUnseen(text, keep string) string {
	unseen := func(r rune) bool { return !unicode.IsGraphic(r) && !strings.ContainsRune(keep, r) }
	text = strings.ToValidUTF8(text, string(unicode.ReplacementChar))
	if !strings.ContainsFunc(text, unseen) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unseen(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// inert spoils the two forms of a workflow command: "::" at the start of a line, and "##[" anywhere.
func inert(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\x3a`, 1)
	}
	return strings.ReplaceAll(line, "##[", `##\x5b`)
}
