package toolinstall

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

func checkDownloadArch(p *rule.Pass, c *startup.Container) {
	var assets []asset
	for _, d := range c.Main().Downloads {
		if a, ok := assetOf(d); ok {
			assets = append(assets, a)
		}
		if system := otherSystem(d.URL.Text); system != "" {
			reportOtherSystem(p, c, asset{Download: d, name: system})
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
	wanted, summary := a.spelling.Names[c.Walk.Arch], "download the build for "+c.Walk.Arch
	if len(nodes) > 1 {
		wanted, summary = a.spelling.FromNode, "download the build for the node, by uname -m"
	}
	if wanted == "" || slices.ContainsFunc(run.Scripts, pinsChecksum) {
		return nil
	}
	r := scriptedit.New()
	for _, sc := range run.Scripts {
		shell.EachNode(sc, func(lit *syntax.Lit) { a.rename(r, sc.WordOf(lit), wanted) })
		shell.EachNode(sc, func(quoted *syntax.SglQuoted) {
			r.Require(len(nodes) == 1 || !archName().MatchString(quoted.Value))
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
			r.Text(field, span[0], span[1], wanted)
		}
	}
	return r.Repair("%s", summary)
}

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
