package image

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/memo"
)

// Image is what a Store knows of one name.
type Image struct {
	Platforms []*Facts // none when the image is unknown
	Floating  bool     // locked by a tag without a version number, which may have moved since
	Stale     bool     // a lock knows the repository, but nobody this tag or digest
}

// Store finds the facts of images: the configuration beats locks, which beat
// the catalog. It is safe for concurrent use.
type Store struct {
	configured, locked repositories
	mirrors            []Mirror
	images             memo.Map[string, Image] // by the name as written
}

// repositories holds entries by [Ref.Name].
type repositories map[string][]Entry

func (r repositories) add(entries []Entry) {
	for _, e := range entries {
		r[e.Ref.Name()] = append(r[e.Ref.Name()], e)
	}
}

// NewStore returns a store of the given entries and the catalog, which is loaded on first need.
func NewStore(configured []Entry, locks []Lock, mirrors []Mirror) *Store {
	s := &Store{configured: repositories{}, locked: repositories{}, mirrors: mirrors}
	s.configured.add(configured)
	for _, lock := range locks {
		s.locked.add(lock.Images)
	}
	return s
}

// Lookup returns what is known of an image, named as in a pod.
func (s *Store) Lookup(name string) Image {
	return s.images.Get(name, func() Image { return s.lookup(name) })
}

func (s *Store) lookup(name string) Image {
	ref, err := ParseRef(name)
	if err != nil {
		return Image{}
	}
	spellings := ref.Spellings(s.mirrors)
	if entries := s.configured.matching(spellings); len(entries) > 0 {
		return Image{Platforms: merge(entries)}
	}
	if entries := s.locked.matching(spellings); len(entries) > 0 {
		platforms := merge(entries)
		fillBusyBox(platforms, spellings)
		return Image{Platforms: platforms, Floating: len(platforms) > 0 && ref.floats()}
	}
	if facts := inCatalog(spellings); facts != nil {
		return Image{Platforms: []*Facts{facts}}
	}
	return Image{Stale: slices.ContainsFunc(spellings, func(r Ref) bool { return len(s.locked[r.Name()]) > 0 })}
}

// Configured reports whether the configuration describes ref, so that no lock is asked about it.
func (s *Store) Configured(ref Ref) bool {
	return len(s.configured.matching(ref.Spellings(s.mirrors))) > 0
}

// Downloader returns the catalog's image with a shell and a wget that verifies TLS, spelt through the mirrors.
func (s *Store) Downloader() string {
	name := catalogDownloader()
	if ref, err := ParseRef(name); err == nil && ref.Mirrored(s.mirrors) != ref {
		return ref.Mirrored(s.mirrors).String()
	}
	return name
}

// matching returns the entries for the first spelling that has any.
func (r repositories) matching(spellings []Ref) []Entry {
	var entries []Entry
	for _, ref := range spellings {
		for _, e := range r[ref.Name()] {
			if e.describes(ref) {
				entries = append(entries, e)
			}
		}
		if len(entries) > 0 {
			break
		}
	}
	return entries
}

// describes reports whether e is about ref, given that their repositories are
// the same. As for the kubelet, a digest makes the tag beside it a mere comment.
func (e Entry) describes(ref Ref) bool {
	if ref.Digest != "" && e.Digest != "" {
		return e.Digest == ref.Digest
	}
	return e.Ref.Digest == "" && e.Ref.Tag == ref.Tag
}

func inCatalog(spellings []Ref) *Facts {
	for _, ref := range spellings {
		if facts := catalogLookup(ref); facts != nil {
			return facts
		}
	}
	return nil
}

// fillBusyBox takes from the catalog the version of a locked BusyBox that did not tell it.
func fillBusyBox(platforms []*Facts, spellings []Ref) {
	for _, facts := range platforms {
		if facts.Tools.Shell != "ash" || facts.Tools.BusyBox != "" {
			continue
		}
		if known := inCatalog(spellings); known != nil {
			facts.Tools.BusyBox = known.Tools.BusyBox
		}
	}
}
