package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// compile returns nil for a pattern that is unknown, or that shells read differently.
func (s *shell) compile(glob string) *regexp.Regexp {
	const longest = 1024
	portable := Known(glob) && !strings.Contains(glob, "[^")
	if !portable || len(glob) > longest || !s.spend(4+len(glob)/4) {
		return nil
	}
	return s.Cache.patterns.Get(glob, func() *regexp.Regexp {
		expr, err := pattern.Regexp(glob, pattern.EntireString)
		if err != nil {
			return nil
		}
		matcher, _ := regexp.Compile(expr) // An invalid one is nil, and so unknown.
		return matcher
	})
}

func (s *shell) match(glob, text string) vfs.Truth {
	if s.nocasematch {
		glob, text = strings.ToLower(glob), strings.ToLower(text)
	}
	switch {
	case glob == "*":
		return vfs.Yes
	case !strings.ContainsAny(glob, `*?[\`) && Known(glob) && Known(text):
		return vfs.Is(glob == text)
	case !Known(text):
		return vfs.Maybe
	}
	if matcher := s.compile(glob); matcher != nil && s.spend(len(glob)*len(text)/bytesPerStep) {
		return vfs.Is(matcher.MatchString(text))
	}
	return vfs.Maybe
}

// glob returns the paths that a pattern matches, and whether they are known.
func (s *shell) glob(glob string) (paths []string, known bool) {
	paths = []string{""}
	for i, element := range strings.Split(glob, "/") {
		matcher := s.compile(element)
		// Shells differ on whether .* matches . and ..
		if matcher == nil || strings.HasPrefix(element, ".") && pattern.HasMeta(element, 0) {
			return nil, false
		}
		var next []string
		for _, dir := range paths {
			if i > 0 {
				dir += "/"
			}
			if !pattern.HasMeta(element, 0) {
				literal, _ := matcher.LiteralPrefix()
				next = append(next, dir+literal)
				continue
			}
			place := s.fs.Resolve(s.absolute(dir), s.User)
			names, complete := s.list(place)
			if !s.spend(1+len(names)) || !complete {
				return nil, false
			}
			for _, name := range names {
				if name[0] != '.' && matcher.MatchString(name) {
					next = append(next, dir+name)
				}
			}
		}
		paths = next
	}
	return s.existing(paths)
}

func (s *shell) existing(paths []string) (found []string, known bool) {
	for _, name := range paths {
		switch s.fs.ResolveLink(s.absolute(name), s.User).Exists() {
		case vfs.Maybe:
			return nil, false
		case vfs.Yes:
			found = append(found, name)
		case vfs.No:
		}
	}
	return found, len(found) <= maxEntries
}

// list returns the names in a directory, and whether the user sees exactly those.
func (s *shell) list(dir vfs.Place) (names []string, complete bool) {
	s.needed = append(s.needed, dir.Path+"/*")
	if dir.Is(vfs.Dir) == vfs.No {
		return nil, true
	}
	names, complete = s.fs.List(dir)
	return names, complete && s.User.Can(vfs.Read, dir.Node) == vfs.Yes
}

// braces expands {a,b} where the shell does, and is nil elsewhere.
func (s *shell) braces(node *syntax.Word) []*syntax.Word {
	if !s.dialect.mayBeBash() {
		return nil
	}
	split := s.splitBraces(node)
	if split == nil {
		return nil
	}
	var words []*syntax.Word
	for word, err := range expand.BracesSeq(nil, split) {
		words = append(words, word)
		if expanded := err == nil && s.dialect == Bash; !expanded || len(words) > maxEntries || !s.spend(len(word.Parts)) {
			// Any part that the model does not know expands to unknown words.
			return []*syntax.Word{{Parts: []syntax.WordPart{&syntax.BraceExp{}}}}
		}
	}
	return words
}

// splitBraces returns a word with its brace expansions split out, or nil if it has none.
func (s *shell) splitBraces(word *syntax.Word) *syntax.Word {
	const most = 16
	opened := 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			opened += strings.Count(literal.Value, "{")
		}
	}
	if opened > most {
		s.abandon()
	}
	if opened == 0 || opened > most {
		return nil
	}
	split := new(*word)
	syntax.SplitBraces(split)
	for _, part := range split.Parts {
		if _, ok := part.(*syntax.BraceExp); ok {
			return split
		}
	}
	return nil
}
