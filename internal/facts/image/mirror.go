package image

import (
	"fmt"
	"slices"
	"strings"
)

// Mirror says that the images below From are also served below To. Each is a
// registry, with or without a path.
type Mirror struct {
	From string `yaml:"from"`
	To   string `yaml:"to"`
}

// Validate refuses a mirror that could never match an image.
func (m Mirror) Validate() error {
	for _, side := range []string{m.From, m.To} {
		host, _, _ := strings.Cut(side, "/")
		if _, err := ParseRef(prefix(side) + "image"); err != nil || !isHost(host) {
			return fmt.Errorf("from and to must each be a registry with an optional path, such as registry.example.com/hub, not %q", side)
		}
	}
	return nil
}

// prefix is what the names of the images below one side of a mirror start with.
func prefix(side string) string {
	side = strings.TrimSuffix(side, "/") + "/"
	if rest, ok := strings.CutPrefix(side, "index.docker.io/"); ok {
		return dockerHub + "/" + rest
	}
	return side
}

// move rewrites a name at or below from to the same place below to.
func (r Ref) move(from, to string) (Ref, bool) {
	if host, _, _ := strings.Cut(from, "/"); host != r.Registry && host != "index.docker.io" {
		return r, false
	}
	rest, ok := strings.CutPrefix(r.Name()+"/", prefix(from))
	if !ok {
		return r, false
	}
	return r.named(strings.TrimSuffix(prefix(to)+rest, "/")), true
}

// Mirrored spells r through the mirror whose From matches most of it, if any does.
func (r Ref) Mirrored(mirrors []Mirror) Ref {
	best, longest := r, 0
	for _, m := range mirrors {
		moved, matches := r.move(m.From, m.To)
		// A mirror may lie inside what it mirrors; an image there has arrived.
		if _, arrived := r.move(m.To, m.From); arrived && len(m.To) > len(m.From) {
			continue
		}
		if matches && len(m.From) > longest {
			best, longest = moved, len(m.From)
		}
	}
	return best
}

// InMirror reports whether r names an image at one of the mirrors, and not at its own registry.
func (r Ref) InMirror(mirrors []Mirror) bool {
	return slices.ContainsFunc(mirrors, func(m Mirror) bool {
		_, below := r.move(m.To, m.From)
		return below
	})
}

// Spellings returns r, then the other names that the mirrors give the same image.
func (r Ref) Spellings(mirrors []Mirror) []Ref {
	refs := []Ref{r}
	add := func(ref Ref) {
		if !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	add(r.Mirrored(mirrors))
	for _, m := range mirrors {
		if origin, ok := r.move(m.To, m.From); ok {
			add(origin)
			add(origin.Mirrored(mirrors))
		}
	}
	return refs
}
