package profile

import (
	"embed"
	"slices"
	"sync"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/filehead"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// Set finds the profile of an image: the first of the user's that fits, or else a built-in one.
// It is safe for concurrent use. A nil Set has no profiles.
type Set struct {
	own     []entry
	mirrors []image.Mirror
	byName  memo.Map[string, *Profile]
}

// entry is a profile of which only the head has to be read to tell what it is for.
type entry struct {
	head  *Profile
	whole func() *Profile
}

// NewSet returns the user's profiles and the built-in ones, which are loaded on first need.
func NewSet(own []Profile, mirrors []image.Mirror) *Set {
	s := &Set{mirrors: mirrors}
	for i := range own {
		s.own = append(s.own, entry{&own[i], func() *Profile { return &own[i] }})
	}
	return s
}

// OfImage returns the profile as it holds for an image, or nil. The image is named as in a pod; its facts may be nil.
func (s *Set) OfImage(name string, facts *image.Facts) *Profile {
	if s == nil {
		return nil
	}
	if p := s.byName.Get(name, func() *Profile { return s.named(name) }); p != nil {
		return p
	}
	if facts == nil || facts.Config == nil {
		return nil
	}
	return s.first(subject{}, func(head *Profile) bool { return head.marks(facts) })
}

// OfProgram returns the profile that holds for a program in any image, or nil.
func (s *Set) OfProgram(name string) *Profile {
	if s == nil {
		return nil
	}
	return s.first(subject{}, func(head *Profile) bool { return head.AnyImage && head.Programs.Match(name) })
}

func (s *Set) named(name string) *Profile {
	ref, err := image.ParseRef(name)
	if err != nil {
		return nil
	}
	sought := subject{tag: ref.Tag}
	for _, spelling := range ref.Spellings(s.mirrors) {
		for _, origin := range spelling.Spellings(publicMirrors()) {
			sought.names = append(sought.names, origin.Name())
		}
	}
	return s.first(sought, func(head *Profile) bool {
		return len(head.Repositories) > 0 && head.fit(sought, head.Recent) == fits && !slices.ContainsFunc(sought.names, head.Except.Match)
	})
}

func (s *Set) first(sought subject, accept func(head *Profile) bool) *Profile {
	for _, entries := range [][]entry{s.own, builtIn()} {
		if i := slices.IndexFunc(entries, func(e entry) bool { return accept(e.head) }); i >= 0 {
			return entries[i].whole().narrowed(sought)
		}
	}
	return nil
}

// marks reports whether a locked image is of the profile's family. A lock keeps
// each path that was asked about, so the entrypoint is looked at first.
func (p *Profile) marks(facts *image.Facts) bool {
	if p.Holds == "" || !slices.Equal(p.Entrypoint, facts.Config.Entrypoint) {
		return false
	}
	_, presence := facts.Stat(p.Holds)
	return presence == image.Present
}

//go:embed builtin/*.yaml
var builtInFiles embed.FS

// builtIn has a profile for each file. The file's first paragraph is its head.
var builtIn = sync.OnceValue(func() (entries []entry) {
	files, err := filehead.Glob(builtInFiles, "builtin/*.yaml", "\n\n")
	if err != nil {
		panic(err) // No input can cause this.
	}
	for _, file := range files {
		entries = append(entries, entry{manifest.Table[*Profile](file.Head + "\n")(), sync.OnceValue(func() *Profile {
			text, _ := builtInFiles.ReadFile(file.Name) // What is embedded can be read.
			return manifest.Table[*Profile](string(text))()
		})})
	}
	return entries
})

//go:embed mirrors.yaml
var mirrorTable string

var publicMirrors = manifest.Table[[]image.Mirror](mirrorTable)
