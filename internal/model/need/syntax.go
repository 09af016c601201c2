package need

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
)

// statement is a key of a config file with its value.
type statement struct {
	key, value string
	// section is that of an ini file.
	section string
	// conditional is set within a block such as Apache's <IfModule>.
	conditional bool
}

// normalKey spells a key as it is compared. MySQL takes a dash for an underscore, and Apache any case.
func normalKey(key string) string {
	return strings.ReplaceAll(strings.ToLower(key), "-", "_")
}

var (
	keyAndValue = memo.Regexp(`^([^\s=:]+)\s*[=:]?\s*(.*?)(\s+#.*)?$`)
	nginxToken  = memo.Regexp(`#.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|[;{}]|(\$\{\w*\}|[^\s;{}])+`)
)

// parseLines reads a file with a statement on each line.
func parseLines(text string) []statement {
	var statements []statement
	section, depth := "", 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[':
			section = strings.ToLower(strings.Trim(line, "[] "))
		case strings.HasPrefix(line, "</"):
			depth--
		case line[0] == '<':
			depth++
		default:
			if match := keyAndValue().FindStringSubmatch(line); match != nil {
				statements = append(statements, statement{normalKey(match[1]), lineValue(line, match), section, depth > 0})
			}
		}
	}
	return statements
}

// lineValue takes a key that stands alone for a switch that is on.
func lineValue(line string, match []string) string {
	if line == match[1] {
		return "on"
	}
	return unquoted(match[2])
}

// parseNginx reads directives, whatever block they stand in. A block's own value is its brace.
func parseNginx(text string) []statement {
	type block struct {
		name  string
		first int
	}
	var statements []statement
	var words []string
	var open []block
	for _, token := range nginxToken().FindAllString(text, -1) {
		switch {
		case token[0] == '#':
		case token == "}" && len(open) > 0:
			last := open[len(open)-1]
			// The port of a server without listen depends on who runs it.
			if last.name == "server" && !slices.ContainsFunc(statements[last.first:], func(s statement) bool { return s.key == "listen" }) {
				statements = append(statements, statement{key: "listen", value: shell.Unknown})
			}
			open, words = open[:len(open)-1], nil
		case token == "{" && len(words) > 0:
			open = append(open, block{words[0], len(statements)})
			statements, words = append(statements, statement{key: words[0], value: token}), nil
		case token == ";" && len(words) > 1:
			// What follows a path or an address are its options, which do not matter.
			statements, words = append(statements, statement{key: words[0], value: unquoted(words[1])}), nil
		case token == ";":
			words = nil
		default:
			words = append(words, token)
		}
	}
	return statements
}
