// Package picture draws a terminal's text as an SVG image.
package picture

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode/utf8"
)

// The measures of the image, in pixels.
const (
	fontSize   = 15
	cellWidth  = 9
	lineHeight = 21
	margin     = 20
)

// styles has the SGR parameters that podmend uses.
var styles = map[string]string{
	"1":  `font-weight="bold"`,
	"2":  `fill="#8d96a5"`,
	"31": `fill="#ff8079"`,
	"32": `fill="#62d37c"`,
	"33": `fill="#e8c15a"`,
	"34": `fill="#7fb8ff"`,
	"36": `fill="#62ccd3"`,
}

// run matches text that is styled and then reset, or else plain text.
var run = regexp.MustCompile("\x1b\\[([\\d;]+)m([^\x1b]*)\x1b\\[0m|[^\x1b]+|\x1b")

// Draw returns the image of a terminal with that many columns. Each character of the text must fill one cell.
func Draw(text string, columns int) (string, error) {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">
<rect width="100%%" height="100%%" rx="8" fill="#171b22"/>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="%d" fill="#dde2ea">
`, columns*cellWidth+2*margin, len(lines)*lineHeight+2*margin, fontSize)
	for row, line := range lines {
		column := 0
		for _, match := range run.FindAllStringSubmatch(line, -1) {
			words, attributes, err := styled(match)
			if err != nil {
				return "", fmt.Errorf("%w in %q", err, line)
			}
			// Each run has its own place and length, so that columns line up in any font.
			if visible := strings.TrimSpace(words); visible != "" {
				indent := len(words) - len(strings.TrimLeft(words, " "))
				fmt.Fprintf(&svg, `<text x="%d" y="%d" textLength="%d" xml:space="preserve"%s>%s</text>`+"\n",
					margin+(column+indent)*cellWidth, margin+row*lineHeight+fontSize, utf8.RuneCountInString(visible)*cellWidth,
					attributes, html.EscapeString(visible))
			}
			column += utf8.RuneCountInString(words)
		}
	}
	return svg.String() + "</g>\n</svg>\n", nil
}

// styled returns the words of a match of [run], and their SVG attributes.
func styled(match []string) (words, attributes string, err error) {
	switch {
	case match[0] == "\x1b":
		return "", "", errors.New("an unknown escape sequence")
	case match[1] == "":
		return match[0], "", nil
	}
	for parameter := range strings.SplitSeq(match[1], ";") {
		if styles[parameter] == "" {
			return "", "", fmt.Errorf("the unknown style %s", parameter)
		}
		attributes += " " + styles[parameter]
	}
	return match[2], attributes, nil
}
