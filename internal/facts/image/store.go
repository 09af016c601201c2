package image

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/memo"
)

// Image is what a Store knows of one name.
type Image struct {
	Platforms []*Facts // none when the image is unknown
	Published
	Fresh    bool // the registry told it during this run
	Floating bool // known by a tag without a version number, which may have moved since
	Public   bool // the catalog has it under this very name, so anyone can pull it
	Stale    bool // a lock knows the repository, but nobody this tag or digest
}

// Unknown reports whether nothing is known of the image's content, and it may well exist.
func (i Image) Unknown() bool { return len(i.Platforms) == 0 && i.Absent == "" }

// Store finds the facts of images: the configuration beats locks, which beat
// what was pulled, which beats the catalog. It is safe for concurrent use.
type Store struct {
	configured, locked, pulled repositories
	mirrors                    []Mirror
	images                     memo.Map[string, Image] // by the name as written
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
	s := &Store{configured: repositories{}, locked: repositories{}, pulled: repositories{}, mirrors: mirrors}
	s.configured.add(configured)
	for _, lock := range locks {
		if lock.Pulled {
			s.pulled.add(lock.Images)
		} else {
			s.locked.add(lock.Images)
		}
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
		return joined(entries, ref)
	}
	if entries := s.lockedOrPulled(spellings); len(entries) > 0 {
		found := joined(entries, ref)
		fillBusyBox(found.Platforms, spellings)
		found.Floating = len(found.Platforms) > 0 && ref.floats() && !found.Fresh
		found.Public = !found.Private && catalogLookup(ref) != nil
		return found
	}
	if facts := inCatalog(spellings); facts != nil {
		return Image{Platforms: []*Facts{facts}, Floating: ref.Tag == latest, Public: catalogLookup(ref) != nil}
	}
	return Image{Stale: slices.ContainsFunc(spellings, func(r Ref) bool { return describeContent(s.locked[r.Name()]) })}
}

// joined returns all that entries for one image say of it, or nothing if they contradict each other.
func joined(entries []Entry, ref Ref) Image {
	platforms := merge(entries)
	if contradicted := platforms == nil && slices.ContainsFunc(entries, func(e Entry) bool { return len(e.Platforms) > 0 }); contradicted {
		return Image{}
	}
	return Image{Platforms: platforms, Published: published(entries, ref), Fresh: entries[0].Fresh}
}

// lockedOrPulled lets a pull overrule a lock which says that the image is absent.
func (s *Store) lockedOrPulled(spellings []Ref) []Entry {
	locked, pulled := s.locked.matching(spellings), s.pulled.matching(spellings)
	if len(pulled) == 0 || describePresent(locked) {
		return locked
	}
	return pulled
}

func describeContent(entries []Entry) bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return !e.onlyAbsent() })
}

func describePresent(entries []Entry) bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return e.Absent == "" })
}

// Describes reports whether the configuration or a lock describes ref, so that it need not be read.
func (s *Store) Describes(ref Ref) bool {
	return s.Configured(ref) || describePresent(s.locked.matching(ref.Spellings(s.mirrors)))
}

// Configured reports whether the configuration describes ref, so that no lock is asked about it.
func (s *Store) Configured(ref Ref) bool {
	return len(s.configured.matching(ref.Spellings(s.mirrors))) > 0
}

// Downloader returns the catalog's image with a shell and a wget that verifies TLS, spelt through the mirrors.
func (s *Store) Downloader() string {
	if ref, err := ParseRef(catalogDownloader); err == nil && ref.Mirrored(s.mirrors) != ref {
		return ref.Mirrored(s.mirrors).String()
	}
	return catalogDownloader
}

// matching returns the entries for the first spelling that has any. One for
// just that name which stands alone is not joined with others that share its digest.
func (r repositories) matching(spellings []Ref) []Entry {
	var entries []Entry
	for _, ref := range spellings {
		for _, e := range r[ref.Name()] {
			if e.Ref == ref && e.standsAlone() {
				return []Entry{e}
			}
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
