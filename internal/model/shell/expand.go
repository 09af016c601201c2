package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

const defaultIFS = " \t\n"

// piece is a stretch of an expanded word.
type piece struct {
	text string
	// quoted pieces are no pattern. split pieces came from an expansion outside quotes.
	quoted, split bool
	// boundary starts a new word, between the parameters of "$@".
	boundary bool
	// many is set when it may be no word, or several.
	many bool
}

// expansion collects the pieces of one word.
type expansion struct {
	*shell
	pieces []piece
	unset  []string
	// assigned is set for the value of an assignment.
	assigned bool
}

// words expands the words of a command into its arguments. It also returns the last that an unset variable left nothing of.
func (s *shell) words(nodes []*syntax.Word) (words []Word, vanished *Word) {
	words = make([]Word, 0, len(nodes))
	for _, node := range nodes {
		written, first := s.written(node), len(words)
		if isBare(node) && !s.stopped() && s.spend(1+len(written.Text)/bytesPerStep) {
			written.Text = node.Parts[0].(*syntax.Lit).Value
			words = append(words, written)
			continue
		}
		if s.passesParams(node) && s.spend(len(s.params)) {
			words = append(words, s.params...)
			continue
		}
		alternatives := s.braces(node)
		if alternatives == nil {
			alternatives = []*syntax.Word{node}
		}
		for _, alternative := range alternatives {
			x := expansion{shell: s}
			x.parts(alternative.Parts, false)
			if words = x.fields(words, written); len(words) == first && len(x.unset) > 0 {
				vanished = new(written)
				vanished.Text, vanished.Unset = "", x.unset
			}
		}
		expanded := words[first:]
		if len(expanded) == 1 {
			expanded[0].locate = s.script.quotedText(node, expanded[0].Text)
		} else {
			for i := range expanded {
				expanded[i].form = fixed
			}
		}
		if !s.spend(len(expanded) / 2) {
			s.abandon()
			return nil, nil
		}
	}
	return words, vanished
}

// passesParams reports whether a word of an image's script gives the parameters as they are. They then stay the manifest's words.
func (s *shell) passesParams(node *syntax.Word) bool {
	if !s.script.inImage {
		return false
	}
	switch s.script.WordOf(node).Text {
	case `"$@"`, `"${@}"`:
		return true
	case "$@", "${@}", "$*":
		separators, _ := s.lookup("IFS")
		return !slices.ContainsFunc(s.params, func(w Word) bool { return w.Text == "" || strings.ContainsAny(w.Text, separators+"*?["+Unknown) })
	}
	return false
}

// isBare reports whether a word stands for itself, as most do.
func isBare(node *syntax.Word) bool {
	literal, ok := node.Parts[0].(*syntax.Lit)
	return ok && len(node.Parts) == 1 && !strings.ContainsAny(literal.Value, `\~*?[{`)
}

// written returns a word before its expansion.
func (s *shell) written(node *syntax.Word) Word {
	w := s.script.WordOf(node)
	w.varies = s.repeats && strings.ContainsAny(w.Text, "$`")
	return w
}

// quotedText returns the locator of a word that stands letter for letter between quotes.
func (sc *Script) quotedText(node *syntax.Word, text string) locator {
	start, end := int(node.Pos().Offset())+1, int(node.End().Offset())-1
	isLiteral := start <= end && end <= len(sc.Text) && sc.Text[start:end] == text
	if sc.locate == nil || !isLiteral {
		return nil
	}
	return func(offset int) (int, bool) { return sc.locate(start + offset) }
}

// text expands a word that is neither split nor a pattern, such as the subject of a case.
func (s *shell) text(node *syntax.Word) string {
	return s.word(node).Text
}

func (s *shell) word(node *syntax.Word) Word {
	x := expansion{shell: s}
	return x.unsplit(node)
}

func (s *shell) assignedWord(node *syntax.Word) Word {
	x := expansion{shell: s, assigned: true}
	return x.unsplit(node)
}

func (x *expansion) unsplit(node *syntax.Word) Word {
	if node == nil {
		return Word{}
	}
	x.parts(node.Parts, false)
	w := x.written(node)
	w.Text, w.Unset = x.joined(false), x.unset
	return w
}

// pattern expands a word into a pattern, with what was quoted escaped.
func (s *shell) pattern(node *syntax.Word) string {
	x := expansion{shell: s}
	if node != nil {
		x.parts(node.Parts, false)
	}
	return x.joined(true)
}

func (x *expansion) joined(asPattern bool) string {
	if len(x.pieces) == 1 && !asPattern {
		if p := x.pieces[0]; !p.boundary && len(p.text) <= maxText {
			return p.text
		}
	}
	var text strings.Builder
	for _, p := range x.pieces {
		if p.boundary {
			text.WriteByte(' ')
		}
		if asPattern && p.quoted {
			p.text = pattern.QuoteMeta(p.text, 0)
		}
		text.WriteString(p.text)
		if text.Len() > maxText {
			return Unknown
		}
	}
	return text.String()
}

func (x *expansion) parts(parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		if x.stopped() {
			return
		}
		switch part := part.(type) {
		case *syntax.Lit:
			x.literal(part.Value, quoted, i == 0)
		case *syntax.SglQuoted:
			x.add(x.singleQuoted(part, quoted), true)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				x.add("", true)
			}
			x.parts(part.Parts, true)
		case *syntax.ParamExp:
			x.parameter(part, quoted)
		case *syntax.CmdSubst:
			if len(part.Stmts) > 1 && x.dialect.mayBeBash() && strings.Contains(x.script.WordOf(part).Text, "<<") {
				x.abandon() // bash 5.2 may lose the semicolon after a here-document.
				return
			}
			output, st := x.substitute(part.Stmts)
			x.substituted = &st
			x.add(output, quoted)
		case *syntax.ArithmExp:
			x.add(x.arithmetic(part.X), quoted)
		case *syntax.ProcSubst:
			x.disturb()
			x.add(Unknown, true)
		default:
			x.add(Unknown, false)
		}
	}
}

var commonEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

func (x *expansion) singleQuoted(part *syntax.SglQuoted, inDoubleQuotes bool) string {
	switch {
	case inDoubleQuotes:
		return Unknown // Shells differ on what the single ones do in "${a:-'b'}".
	case !part.Dollar:
		return part.Value
	}
	if text := commonEscapes.Replace(part.Value); x.dialect == Bash && !strings.Contains(text, `\`) {
		return text
	}
	return Unknown
}

func (x *expansion) add(text string, quoted bool) {
	x.push(piece{text: text, quoted: quoted, split: !quoted})
}

func (x *expansion) push(p piece) {
	if x.spend(1 + len(p.text)/bytesPerStep) {
		x.pieces = append(x.pieces, p)
	} else if x.end == running {
		x.abandon()
	}
}

// literal expands text as it is written. In an assignment a ~ counts after each colon too, as in PATH=$PATH:~/bin.
func (x *expansion) literal(text string, quoted, first bool) {
	for x.assigned && !quoted {
		colon := strings.Index(text, ":~")
		if colon < 0 {
			break
		}
		x.unescape(text[:colon+1], quoted, first)
		text, first = text[colon+1:], true
	}
	x.unescape(text, quoted, first)
}

// unescape reads backslashes and, in the first part of a word, a leading ~.
func (x *expansion) unescape(text string, quoted, first bool) {
	if first && !quoted && strings.HasPrefix(text, "~") {
		home := Unknown
		if text == "~" || strings.HasPrefix(text, "~/") {
			home, _ = x.lookup("HOME")
		}
		x.add(home, true)
		text = text[1:]
	}
	for text != "" {
		before, after, escaped := strings.Cut(text, `\`)
		x.push(piece{text: before, quoted: quoted})
		switch {
		case !escaped:
			return
		case after == "" || quoted && !strings.ContainsAny(after[:1], "$`\"\\\n"):
			x.add(`\`, true)
			text = after
		default:
			x.add(strings.TrimPrefix(after[:1], "\n"), true)
			text = after[1:]
		}
	}
}

// fields splits the pieces, appends them to words, and expands the patterns among them.
func (x *expansion) fields(words []Word, written Word) []Word {
	written.Unset = x.unset
	if len(x.pieces) > 0 && !slices.ContainsFunc(x.pieces, func(p piece) bool { return !p.quoted || p.boundary }) {
		return x.matches(words, written) // What is all in quotes is one word.
	}
	separators, _ := x.lookup("IFS")
	field := expansion{shell: x.shell, pieces: make([]piece, 0, 4)}
	flush := func() {
		if slices.ContainsFunc(field.pieces, func(p piece) bool { return p.quoted || p.text != "" }) {
			words = field.matches(words, written)
		}
		field.pieces = field.pieces[:0]
	}
	for _, p := range x.pieces {
		if p.boundary {
			flush()
			p.boundary = false
		}
		if p.split && p.text != "" && strings.Trim(separators, defaultIFS) != "" {
			p.text = Unknown
		}
		for p.split && strings.ContainsAny(p.text, separators) && x.end == running {
			i := strings.IndexAny(p.text, separators)
			field.add(p.text[:i], false)
			flush()
			p.text = p.text[i+1:]
		}
		field.pieces = append(field.pieces, p)
	}
	flush()
	return words
}

// matches appends one field to words: itself, or the files that it matches.
func (x *expansion) matches(words []Word, w Word) []Word {
	w.Text = x.joined(false)
	// An unknown part after a known start, as in a URL, is taken to stay within its word.
	first := x.pieces[slices.IndexFunc(x.pieces, func(p piece) bool { return p.quoted || p.text != "" })]
	w.maySplit = first.split && strings.HasPrefix(first.text, Unknown) || slices.ContainsFunc(x.pieces, func(p piece) bool { return p.many })
	if x.noglob || !strings.ContainsAny(w.Text, "*?[") || strings.Contains(w.Text, "://") {
		return append(words, w)
	}
	glob := x.joined(true)
	if !pattern.HasMeta(glob, 0) {
		return append(words, w)
	}
	w.Globbed = true
	names, known := x.glob(glob)
	if !known {
		w.Text, w.maySplit = w.Text[:max(0, strings.IndexAny(w.Text, "*?["))]+Unknown, true
		return append(words, w)
	}
	if len(names) == 0 && !x.nullglob {
		return append(words, w)
	}
	for _, name := range names {
		words = append(words, Word{Text: name, At: w.At, Globbed: true})
	}
	return words
}
