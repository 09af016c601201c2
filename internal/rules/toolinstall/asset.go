package toolinstall

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
)

// archSpelling is one entry of architectures.yaml, which describes the fields.
type archSpelling struct {
	Source, Beside, FromNode string
	Names                    map[string]string
}

//go:embed architectures.yaml
var archTable string

var archSpellings = manifest.Table[[]archSpelling](archTable)

// archName matches any spelling of an architecture, as a whole word.
var archName = sync.OnceValue(func() *regexp.Regexp {
	var names []string
	for _, spelling := range archSpellings() {
		names = slices.AppendSeq(names, maps.Values(spelling.Names))
	}
	return regexp.MustCompile(`(?:^|[^a-zA-Z0-9])(` + strings.Join(names, "|") + `)(?:$|[^a-zA-Z0-9])`)
})

// asset is a download for one architecture.
type asset struct {
	*shell.Download
	name, arch string
	spelling   archSpelling
}

func assetOf(d *shell.Download) (asset, bool) {
	url := d.URL.Text
	if d.Discarded || otherSystem(url) != "" || wellknown.PackageEndings.Ends(url) {
		return asset{}, false
	}
	m := archName().FindStringSubmatch(url)
	for _, spelling := range archSpellings() {
		for arch, name := range spelling.Names {
			if m != nil && name == m[1] && strings.Contains(url, spelling.Beside) {
				return asset{d, name, arch, spelling}, true
			}
		}
	}
	return asset{}, false
}

// otherSystem returns the word of a URL that names a system other than Linux, or "".
func otherSystem(url string) string {
	words := strings.FieldsFunc(url, func(r rune) bool { return strings.ContainsRune("-_./", r) })
	for _, word := range words[:max(0, len(words)-1)] {
		if wellknown.OtherSystems.Has(strings.ToLower(word)) {
			return word
		}
	}
	return ""
}

var digest = memo.Regexp(`\b[0-9a-f]{32,}\b`)

// pinsChecksum reports whether a script would refuse another build of what it downloads.
func pinsChecksum(sc *shell.Script) bool {
	return digest().MatchString(sc.Text) || wellknown.Checksums.Within(sc.Text)
}
