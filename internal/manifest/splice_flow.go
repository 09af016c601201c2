package manifest

import "strings"

// flowSplice edits the entries of one map or list in flow style or JSON.
type flowSplice struct {
	*splicer
	old *node
	// inner is what the slots of the entries have in common.
	inner     slot
	ownLines  bool
	separator string
}

func (p *splicer) flowEntries(at slot, old, edited *node) bool {
	if len(old.kids()) == 0 || len(edited.kids()) == 0 || p.isBracketless(old) {
		return false
	}
	f := flowSplice{splicer: p, old: old, inner: slot{flow: true, depth: at.depth + 1}, separator: p.layout.comma}
	count := len(old.kids()) / old.stride()
	if f.inner.pad, f.ownLines = p.indentation(f.start(count - 1)); f.ownLines {
		f.separator, f.inner.spread = ","+p.layout.newline+f.inner.pad, p.layout.json
	} else if count > 1 && p.text[f.end(0):f.start(1)] == "," {
		f.separator = ","
	}
	for _, g := range diff(old, edited) {
		switch {
		case len(g.added) > 0:
			f.insert(g)
		case g.from < g.to:
			f.remove(g)
		}
		if len(g.kept) == 0 {
			continue
		}
		entry, inner := old.kids()[g.to*old.stride():][:old.stride()], f.inner
		if old.kind == mapNode {
			p.key(entry[0], g.kept[0])
			inner.key = entry[0]
			inner.lead, _ = p.afterColon(inner.key)
		}
		p.value(inner, entry[len(entry)-1], g.kept[len(entry)-1])
	}
	return true
}

func (f flowSplice) start(entry int) int { return int(f.old.kids()[entry*f.old.stride()].start) }

func (f flowSplice) end(entry int) int { return f.entryEnd(f.old, entry*f.old.stride()) }

func (f flowSplice) insert(g gap) {
	entries := make([]string, len(g.added))
	for i, entry := range g.added {
		entries[i] = f.layout.flowEntry(f.quotedLikeTheRest(entry), f.inner.pad, f.inner.spread)
	}
	text := strings.Join(entries, f.separator)
	switch {
	case g.from < g.to:
		f.put(f.start(g.from), f.end(g.to-1), text)
	case len(g.kept) > 0:
		f.put(f.start(g.to), f.start(g.to), text+f.separator)
	default:
		f.appendAt(f.end(g.from-1), text)
	}
}

// quotedLikeTheRest gives a new string in a list the quotes of the first item.
func (f flowSplice) quotedLikeTheRest(entry []*node) []*node {
	item, first := *entry[0], f.old.kids()[0]
	if f.old.kind != listNode || !item.isString() || first.kind != scalarNode {
		return entry
	}
	item.style = first.style
	return []*node{&item}
}

// appendAt adds entries after the last, which keeps its comment.
func (f flowSplice) appendAt(end int, text string) {
	afterComma := f.afterComma(end)
	if !f.ownLines || f.comment(afterComma) == "" {
		f.put(end, end, f.separator+text)
		return
	}
	if afterComma == end {
		f.put(end, end, ",")
	} else {
		text += ","
	}
	f.put(f.lineEnd(afterComma), f.lineEnd(afterComma), f.separator[len(","):]+text)
}

func (f flowSplice) remove(g gap) {
	end := f.afterComma(f.end(g.to - 1))
	if len(g.kept) > 0 {
		f.put(f.start(g.from), f.skipSpace(end+len(f.comment(end))), "")
		return
	}
	last := f.end(g.from - 1)
	if !strings.Contains(f.text[last:f.start(g.from)], "#") && f.comment(end) == "" {
		f.put(last, f.end(g.to-1), "")
		return
	}
	// The comment of the entry that is now last stays, and its comma with it.
	start := f.start(g.from)
	if end += len(f.comment(end)); f.ownLines && f.atLineEnd(end) {
		blanks, _ := f.indentation(start)
		start, end = start-len(blanks), f.nextLine(end)
	}
	f.put(start, end, "")
}
