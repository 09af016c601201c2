package image

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// lineWidth is where a line of names is wrapped.
const lineWidth = 100

// statement is one thing that a listing says.
type statement struct {
	dir  string // "" for a searched name
	head string // all before the colon; "" says that dir is complete
	name string
}

// statements returns all that t knows, in the order of a listing.
func (t *Tree) statements() []statement {
	if t == nil {
		return nil
	}
	var all []statement
	for name := range t.searched {
		all = append(all, statement{head: "searched", name: name})
	}
	t.root.walk("/", func(dir string, n *node) {
		if t.whole || n.complete {
			all = append(all, statement{dir: dir})
		}
		for name, child := range n.children {
			all = append(all, statement{dir, child.head(), name})
		}
	})
	slices.SortFunc(all, func(a, b statement) int {
		return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.head, b.head), cmp.Compare(a.name, b.name))
	})
	return all
}

// listing writes sorted statements as text that [Tree.parse] reads.
func listing(statements []statement) string {
	var b strings.Builder
	var last statement
	lineStart := 0
	startLine := func(text string) {
		if b.Len() > 0 {
			b.WriteByte('\n')
		}
		lineStart = b.Len()
		b.WriteString(text)
	}
	for _, s := range statements {
		if s.dir != last.dir {
			startLine(quote(s.dir))
		}
		name := " " + quote(s.name)
		switch {
		case s.head == "":
			b.WriteString(" complete")
		case s.dir == last.dir && s.head == last.head && b.Len()-lineStart+len(name) <= lineWidth:
			b.WriteString(name)
		case s.dir == "":
			startLine(s.head + ":" + name)
		default:
			startLine("  " + s.head + ":" + name)
		}
		last = s
	}
	startLine("")
	return b.String()
}

// head describes a node by its kind and the attributes that differ from that kind's defaults.
func (n *node) head() string {
	if !n.known() {
		return "maybe"
	}
	f := n.file.Value()
	words := []string{f.kind()}
	add := func(when bool, word string) {
		if when {
			words = append(words, word)
		}
	}
	p := f.Program
	add(f.Mode != kinds[words[0]].defaults.Mode, "mode="+strconv.FormatUint(uint64(f.Mode), 8))
	add(f.UID != 0, "uid="+strconv.FormatInt(f.UID, 10))
	add(f.GID != 0, "gid="+strconv.FormatInt(f.GID, 10))
	add(f.Target != "", "to="+quote(f.Target))
	add(p.Interpreter != "", "interpreter="+quote(p.Interpreter))
	add(p.Arch != "", "arch="+quote(p.Arch))
	add(p.Loader != "", "loader="+quote(p.Loader))
	add(p.ELF && p.Loader == "" && !p.LoaderUnknown, "static")
	add(p.BusyBox, "busybox")
	add(p.Capabilities.Permitted != 0, "caps="+p.Capabilities.Permitted.String())
	add(p.Capabilities.Effective, "effective")
	return strings.Join(words, " ")
}

func (f File) kind() string {
	switch {
	case f.Type == Directory:
		return "dir"
	case f.Type == Symlink:
		return "link"
	case f.Type == Special:
		return "special"
	case f.Program.ELF:
		return "elf"
	case f.Program.Interpreter != "":
		return "script"
	case f.executable():
		return "exec"
	}
	return "file"
}

// quote keeps a word on its line, in ASCII, and free of what a terminal would act on.
func quote(word string) string {
	if quoted := strconv.QuoteToASCII(word); len(quoted) != len(word)+2 || strings.ContainsFunc(word, isDelimiter) {
		return quoted
	}
	return word
}
