package toolinstall

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// archSpelling is one way to name architectures in a release's assets.
type archSpelling struct {
	// names go by GOARCH.
	names map[string]string
	// fromNode is the shell code that prints the node's.
	fromNode string
}

var archSpellings = []archSpelling{
	{map[string]string{"amd64": "amd64", "arm64": "arm64"}, "$(uname -m | sed -e s/x86_64/amd64/ -e s/aarch64/arm64/)"},
	{map[string]string{"amd64": "x86_64", "arm64": "aarch64"}, "$(uname -m)"},
	{map[string]string{"amd64": "64bit", "arm64": "ARM64"}, "$(uname -m | sed -e s/x86_64/64bit/ -e s/aarch64/ARM64/)"},
	{map[string]string{"amd64": "x64", "arm64": "arm64"}, "$(uname -m | sed -e s/x86_64/x64/ -e s/aarch64/arm64/)"},
}

// goreleaserSpelling goes with a capital Linux_ in the name.
var goreleaserSpelling = archSpelling{map[string]string{"amd64": "x86_64", "arm64": "arm64"}, "$(uname -m | sed -e s/aarch64/arm64/)"}

var archName = memo.Regexp(`(?:^|[^a-zA-Z0-9])(amd64|arm64|x86_64|aarch64|x64|64bit|ARM64)(?:$|[^a-zA-Z0-9])`)

// asset is a download for one architecture.
type asset struct {
	*shell.Download
	name, arch string
	spelling   archSpelling
}

func assetOf(d *shell.Download) (asset, bool) {
	m := archName().FindStringSubmatch(d.URL.Text)
	if m == nil || d.Discarded || otherSystem().MatchString(d.URL.Text) || slices.Contains([]string{".deb", ".rpm", ".apk", ".iso", ".img", ".qcow2"}, path.Ext(d.URL.Text)) {
		return asset{}, false
	}
	spellings := archSpellings
	if strings.Contains(d.URL.Text, "Linux_") {
		spellings = append([]archSpelling{goreleaserSpelling}, spellings...)
	}
	for _, spelling := range spellings {
		for arch, name := range spelling.names {
			if name == m[1] {
				return asset{d, name, arch, spelling}, true
			}
		}
	}
	return asset{}, false
}

func checkDownloadArch(p *rule.Pass, c *startup.Container) {
	var assets []asset
	for _, d := range c.Main().Downloads {
		if a, ok := assetOf(d); ok {
			assets = append(assets, a)
		}
		if m := otherSystem().FindStringSubmatch(d.URL.Text); m != nil {
			reportOtherSystem(p, c, asset{Download: d, name: m[1]})
		}
	}
	for _, a := range assets {
		// A script that fetches for several architectures picks among them.
		if a.arch == c.Walk.Arch || slices.ContainsFunc(assets, func(other asset) bool { return other.arch != a.arch && other.sibling(a) }) {
			continue
		}
		user, isTool := a.usedBy(c)
		if !isTool && len(c.Keeps(a.Download)) == 0 {
			continue
		}
		f := finding.Finding{
			Severity: finding.Info, At: a.URL.At, Subject: a.name,
			Problem: fmt.Sprintf("%s downloads a build for %s: %s.", diagnosis.CommandOf(c).Actor(), a.arch, rule.Show(a.URL.Text)),
			Symptom: "On any other node it fails with \"exec format error\".",
			Advice:  "Set cluster.nodeArch to have this checked.",
		}
		if c.Walk.Arch != "" {
			f.Severity, f.Advice = finding.Warning, ""
			f.Symptom = fmt.Sprintf("On an %s node it fails with \"exec format error\".", c.Walk.Arch)
			if isTool {
				f.Severity, f.Related = finding.Error, user
			}
			f.Repair = a.forNodes(c)
			f.Otherwise = "Download the build for the nodes, or add a nodeSelector on kubernetes.io/arch."
		}
		scriptedit.Report(p, c, f)
	}
}

var otherSystem = memo.Regexp(`(?i)[-_./](darwin|macos|windows)[-_./]`)

func reportOtherSystem(p *rule.Pass, c *startup.Container, a asset) {
	user, isTool := a.usedBy(c)
	if !isTool || slices.ContainsFunc(c.Main().Downloads, func(d *shell.Download) bool { return d != a.Download && d.URL.At == a.URL.At }) {
		return
	}
	r, linux := scriptedit.New(), "linux"
	if a.name != strings.ToLower(a.name) {
		linux = "Linux"
	}
	if i := strings.Index(a.URL.Source(), a.name); i >= 0 {
		r.Source(a.URL, i, i+len(a.name), linux)
	}
	scriptedit.Report(p, c, finding.Finding{
		Severity: finding.Warning, At: a.URL.At, Subject: a.name, Related: user, Repair: r.Repair("download the build for Linux"),
		Problem: fmt.Sprintf("%s downloads a build for %s: %s.", diagnosis.CommandOf(c).Actor(), a.name, rule.Show(a.URL.Text)),
		Symptom: "It fails with \"exec format error\".",
	})
}

// sibling reports whether two assets are builds of one thing.
func (a asset) sibling(other asset) bool {
	return strings.ReplaceAll(a.URL.Text, a.name, "") == strings.ReplaceAll(other.URL.Text, other.name, "") || a.Call.Statement().At == other.Call.Statement().At
}

// usedBy reports whether what came from the download is run, or put among a container's programs.
func (a asset) usedBy(c *startup.Container) ([]finding.Related, bool) {
	fromAsset := func(place vfs.Place) bool {
		return place.Node != nil && place.Node.Origin != nil && a.Made(place.Node.Origin)
	}
	for _, user := range append([]*startup.Container{c}, c.Later()...) {
		if slices.ContainsFunc(user.Main().Programs, fromAsset) {
			return nil, true
		}
		for _, name := range diagnosis.ToolPaths(user) {
			if place := user.FS.Resolve(name, nil); fromAsset(place) {
				return []finding.Related{{At: diagnosis.AtMount(user.MountOf(place)), Note: "mounted among the programs here"}}, true
			}
		}
	}
	return nil, false
}

// forNodes renames the architecture wherever the command line has it, since the asset's files bear it too.
func (a asset) forNodes(c *startup.Container) *finding.Repair {
	run, nodes := c.Main(), c.Walk.Nodes.Arch
	wanted, summary := a.spelling.names[c.Walk.Arch], "download the build for "+c.Walk.Arch
	if len(nodes) > 1 {
		wanted, summary = a.spelling.fromNode, "download the build for the node, by uname -m"
	}
	pinned := slices.ContainsFunc(run.Scripts, func(sc *shell.Script) bool { return pinnedChecksum().MatchString(sc.Text) })
	if wanted == "" || pinned {
		return nil
	}
	r := scriptedit.New()
	for _, sc := range run.Scripts {
		shell.EachNode(sc, func(lit *syntax.Lit) { a.rename(r, sc.WordOf(lit), wanted) })
		shell.EachNode(sc, func(quoted *syntax.SglQuoted) {
			r.Impossible = r.Impossible || len(nodes) > 1 && archName().MatchString(quoted.Value)
			a.rename(r, sc.WordOf(quoted), wanted)
		})
	}
	if len(nodes) > 1 {
		return r.Repair("%s", summary)
	}
	fields := c.Texts()
	if len(run.Scripts) > 0 {
		fields = c.Env.Each("value")
	}
	for _, field := range fields {
		for _, span := range a.occurrences(field.Text()) {
			r.Edits = append(r.Edits, manifest.Replace(manifest.Span{Value: field, Start: span[0], End: span[1]}, wanted))
		}
	}
	return r.Repair("%s", summary)
}

var pinnedChecksum = memo.Regexp(`\b[0-9a-f]{32,}\b|sha\d+sum`)

func (a asset) rename(r *scriptedit.Rewrite, w shell.Word, wanted string) {
	for _, span := range a.occurrences(w.Source()) {
		r.Source(w, span[0], span[1], wanted)
	}
}

func (a asset) occurrences(text string) (spans [][]int) {
	for _, m := range archName().FindAllStringSubmatchIndex(text, -1) {
		if text[m[2]:m[3]] == a.name {
			spans = append(spans, m[2:4])
		}
	}
	return spans
}
