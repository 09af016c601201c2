package need

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/vfs"
)

// maxConfigFiles bounds the files of one config, and ends includes that go in a circle.
const maxConfigFiles = 256

// config is what a program finds in its config files.
type config struct {
	byKey map[string][]value
	// unread is set when a file's text is not known, and unreadDropIn when that file is only one that the image's own config includes.
	unread, unreadDropIn bool
	missing              []Unmet
}

// values returns those of a setting's key. The last is unknown if a file that could not be read may have another.
func (c *config) values(s *profile.Setting) []value {
	values := c.byKey[normalKey(s.Key)]
	if c.unread || c.unreadDropIn && !s.MainOnly {
		return append(slices.Clip(values), unknown)
	}
	return values
}

// configReader follows a program through its config files.
type configReader struct {
	*trial
	*config
	format *profile.Config
	// includeBase is the directory in which a relative include starts.
	includeBase string
	files       int
}

// reference names a config file.
type reference struct {
	value
	optional bool
	// byImage says that the image's own config names it.
	byImage bool
}

// settings returns the program's config.
func (t *trial) settings() *config {
	if t.config != nil {
		return t.config
	}
	t.config = &config{byKey: map[string][]value{}}
	r := &configReader{trial: t, config: t.config, format: &t.Profile.Config, includeBase: t.base()}
	for _, pattern := range r.format.DropIns {
		for _, v := range t.expand(pattern) {
			r.include(reference{value: v, optional: true})
		}
	}
	for _, file := range t.expand(r.format.File) {
		name, _ := t.pathOf(file, t.base())
		if r.format.Syntax == profile.Nginx {
			r.includeBase = path.Dir(name)
		}
		r.include(reference{value: value{name, file.at}})
	}
	for _, inline := range t.options(r.format.Inline, nil) {
		r.read(inline, false)
	}
	return t.config
}

func (r *configReader) include(ref reference) {
	name, known := r.pathOf(ref.value, r.includeBase)
	r.files++
	if !known || r.files > maxConfigFiles {
		r.giveUp(ref)
		return
	}
	if isPattern(name) {
		r.includeAll(name, ref)
		return
	}
	place := r.fs.Resolve(name, nil)
	shipped, isShipped := r.Profile.Shipped[name]
	switch original := r.isOriginal(place); {
	case place.Node == nil:
		r.open(name, ref)
	case original && isShipped:
		r.read(value{text: shipped}, true)
	case original && ref.optional: // The defaults stand for the image's other files.
	case place.Is(vfs.Dir) == vfs.Yes:
		r.includeAll(name+"/*", ref)
	case place.Exists() == vfs.Yes && place.Node.Content != nil:
		r.read(value{place.Node.Content.Text, manifest.Span{Value: place.Node.Content.Field}}, false)
	default:
		r.giveUp(ref)
	}
}

func (r *configReader) includeAll(pattern string, ref reference) {
	names, complete := r.matching(pattern)
	ref.optional = true
	if !complete {
		r.giveUp(ref)
	}
	for _, ref.text = range names {
		r.include(ref)
	}
}

func (r *configReader) giveUp(ref reference) {
	if ref.byImage {
		r.unreadDropIn = true
	} else {
		r.unread = true
	}
}

// open notes a file that must be there and is not. The program gets no further, so nothing more is known of its config.
func (r *configReader) open(name string, ref reference) {
	place := r.fs.Resolve(name, nil)
	if place.Node != nil || ref.optional {
		return
	}
	// A mount of a missing subPath has a finding of its own.
	if m := r.volumeMount(place); len(r.missing) == 0 && (m == nil || !m.Created) {
		r.missing = append(r.missing, Unmet{Kind: NoFile, Need: &profile.Need{}, User: r.user, Path: name, Mount: m, At: ref.at})
	}
	r.unread = true
}

func (r *configReader) read(file value, shipped bool) {
	parse := parseLines
	if r.format.Syntax == profile.Nginx {
		parse = parseNginx
	}
	for _, st := range parse(file.text) {
		if len(r.format.Sections) > 0 && st.section != "" && !slices.Contains(r.format.Sections, st.section) && !strings.HasPrefix(st.key, "!") {
			continue
		}
		v := value{st.value, file.at}
		ref := reference{value: v, optional: st.conditional || slices.Contains(r.format.MayInclude, st.key), byImage: shipped}
		switch {
		case slices.Contains(r.format.Includes, st.key) || slices.Contains(r.format.MayInclude, st.key):
			r.include(ref)
		case slices.Contains(r.format.Opens, st.key):
			if name, known := r.pathOf(v, r.base()); known {
				r.open(name, ref)
			}
		case st.conditional:
			r.byKey[st.key] = append(r.byKey[st.key], unknown)
		default:
			r.byKey[st.key] = append(r.byKey[st.key], v)
		}
	}
}
