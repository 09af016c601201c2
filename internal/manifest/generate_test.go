package manifest

import (
	"fmt"
	"strconv"
	"strings"
)

// chooser returns a number below n. It lets rapid and the fuzzer drive the same generators.
type chooser func(n int) int

func (c chooser) oneIn(n int) bool { return c(n) == n-1 }

func pick[T any](c chooser, items ...T) T { return items[c(len(items))] }

// awkward is text that YAML could take for something else.
var awkward = []string{
	"word", "two words", "", " ", " lead", "trail ", "yes", "No", "80", "0400", "1e3", "1:30", "~", "null", "2001-02-03", "<<", "=",
	"it's", `say "hi"`, `back\slash`, "$(rm -rf /)", "`id`", "a: b", "a #b", "#c", "- d", "-", "[e]", "{f}", "g, h", "*i", "&j", "!k", "|", ">", "%l", "@m", "?",
	"---", "...", "one\ntwo", "one\ntwo\n", "\n", "\n\nlate", "keep\n\n", " in\nout", "a\n  b\nc", "a \nb", "a\n---\nb\n", "a\n# b", "\ttab", "cr\r\nlf",
	"\x1b[31mred", "\x00", "\x7f", "é✓🙂", "\u00a0", "\u0085", "\u2028", "\ufeff",
}

// author writes valid YAML in every style that it knows, with numbered comments.
type author struct {
	choose   chooser
	tidy     bool // keep to what programs print
	scalars  []string
	maps     []string
	anchors  int
	comments int
}

func (a *author) fancy(n int) bool { return !a.tidy && a.choose.oneIn(n) }

func (a *author) comment() string {
	if !a.choose.oneIn(5) {
		return ""
	}
	a.comments++
	return fmt.Sprintf(" # note%d.", a.comments)
}

// gap returns the line break between two entries, perhaps with other lines after it.
func (a *author) gap(pad string) string {
	if comment := a.comment(); comment != "" {
		return "\n" + pad + comment[1:] + "\n" + pad
	}
	return pick(a.choose, "\n", "\n", "\n", "\n\n") + pad
}

func (a *author) anchor() string {
	a.anchors++
	return "a" + strconv.Itoa(a.anchors)
}

func (a *author) word() string {
	return pick(a.choose, "cp /a /b", "x", "80", "true", "null", "1.10", "é ü", "'it''s so'", `"a\tb \"c\" \u00e9"`, `""`, "a-b/c.d", "[]", "{}")
}

func (a *author) flow(pad string, depth int) string {
	if depth <= 0 || a.choose.oneIn(2) {
		return a.word()
	}
	isMap, spread := a.choose.oneIn(2), a.choose.oneIn(3)
	var b strings.Builder
	for i, count := 0, 1+a.choose(3); i < count; i++ {
		if spread {
			b.WriteString("\n" + pad + "   ")
		}
		if isMap {
			fmt.Fprintf(&b, "k%d: ", i)
		}
		b.WriteString(a.flow(pad+"  ", depth-1))
		if i < count-1 || a.choose.oneIn(4) {
			b.WriteString(pick(a.choose, ", ", ","))
		}
		if spread {
			b.WriteString(a.comment())
		}
	}
	if spread {
		b.WriteString("\n" + pad + " ")
	}
	if isMap {
		return "{" + b.String() + "}"
	}
	return "[" + b.String() + "]"
}

// leaf writes what follows a colon or a dash on its line.
func (a *author) leaf(pad string) string {
	line := "\n" + pad + pick(a.choose, "  ", "    ", " ")
	switch {
	case a.choose.oneIn(5):
		header := pick(a.choose, "|", "|-")
		if !a.tidy {
			header = pick(a.choose, header, "|+", ">", ">-", ">+") + a.comment()
		}
		return header + line + "set -e" + pick(a.choose, "", line+"mv a b", "\n"+line+"# é", line+"  deeper"+line+"back ")
	case a.fancy(6):
		return pick(a.choose, "one"+line+"two three", "'one\n"+line+"it''s'", `"one \`+line+`\ two`+line+`three"`, "!!str 80", line+"below") + a.comment()
	case a.fancy(4):
		return a.flow(pad, 2) + a.comment()
	case len(a.scalars) > 0 && a.fancy(3):
		return "*" + pick(a.choose, append(a.scalars, a.maps...)...) + a.comment()
	case a.fancy(10):
		a.scalars = append(a.scalars, a.anchor())
		return "&" + a.scalars[len(a.scalars)-1] + " " + a.word() + a.comment()
	}
	return a.word() + a.comment()
}

func (a *author) object(pad string, depth int) string {
	var entries []string
	if len(a.maps) > 0 && a.fancy(3) {
		entries = append(entries, "<<: *"+pick(a.choose, a.maps...))
	}
	for i := range 1 + a.choose(3) {
		entries = append(entries, fmt.Sprintf(pick(a.choose, "k%d:", "k%d:", `"k%d":`, "é%d:"), i)+a.afterColon(pad, depth))
	}
	return a.join(entries, pad)
}

func (a *author) join(entries []string, pad string) string {
	for i := range entries[1:] {
		entries[i] += a.gap(pad)
	}
	return strings.Join(entries, "")
}

func (a *author) afterColon(pad string, depth int) string {
	switch inner := pad + pick(a.choose, "  ", "    ", " "); {
	case depth <= 0 || a.choose.oneIn(3):
		return " " + a.leaf(pad)
	case a.choose.oneIn(8):
		return a.comment()
	case a.choose.oneIn(2):
		inner = pick(a.choose, pad, inner)
		return a.comment() + a.gap(inner) + a.list(inner, depth-1)
	case a.fancy(5):
		name := a.anchor()
		text := " &" + name + a.comment() + a.gap(inner) + a.object(inner, depth-1)
		a.maps = append(a.maps, name)
		return text
	default:
		return a.comment() + a.gap(inner) + a.object(inner, depth-1)
	}
}

func (a *author) list(pad string, depth int) string {
	dash := pick(a.choose, "- ", "- ", "-   ")
	inner := pad + spaces(len(dash))
	var items []string
	for range 1 + a.choose(3) {
		switch {
		case depth <= 0 || a.choose.oneIn(2):
			items = append(items, dash+a.leaf(pad))
		case a.choose.oneIn(6):
			items = append(items, dash+a.list(inner, depth-1))
		case a.fancy(6):
			items = append(items, "-"+a.comment()+"\n"+inner+a.object(inner, depth-1))
		default:
			items = append(items, dash+a.object(inner, depth-1))
		}
	}
	return a.join(items, pad)
}

func (a *author) resource(pad string) string {
	kind := pick(a.choose, "Pod", "Pod", "Role")
	switch {
	case a.fancy(8):
		return fmt.Sprintf("{kind: %s, spec: %s}", kind, a.flow(pad, 3))
	case a.fancy(7):
		text := `{~ "kind": "` + kind + `",~ "spec": {~  "a": [1, "b \u00e9\n", null],~  "c": {},~  "d": []~ }~}`
		return strings.ReplaceAll(text, "~", pick(a.choose, "", "\n"+pad))
	}
	return "kind: " + kind + a.gap(pad) + a.object(pad, 3)
}

// document writes a resource, or a list of them.
func (a *author) document(listKinds ...string) string {
	a.scalars, a.maps = nil, nil
	kind := pick(a.choose, listKinds...)
	if kind == "" {
		return a.resource("")
	}
	pad := pick(a.choose, "", "  ", "    ")
	var items []string
	for range 1 + a.choose(3) {
		items = append(items, "- "+a.resource(pad+"  "))
	}
	list := "items:" + a.comment() + a.gap(pad) + a.join(items, pad)
	return pick(a.choose, "kind: "+kind+"\n"+list, list+"\nkind: "+kind)
}

// generateFile writes a whole file, saved in one of the usual ways.
func generateFile(choose chooser) string {
	a := author{choose: choose}
	text := pick(choose, "", "", "---\n", "# top\n---\n") + a.document("", "", "List", resourceListKind)
	for choose.oneIn(2) && !strings.Contains(text, resourceListKind) {
		text += pick(choose, "\n---\n", "\n--- # next\n", "\n...\n---\n", "\n---\n# none\n---\n") + a.document("", "", "List")
	}
	text += pick(choose, "\n", "\n", "", "\n# end\n", "\n...\n")
	if choose.oneIn(4) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return pick(choose, "", "", "", bom) + text
}
