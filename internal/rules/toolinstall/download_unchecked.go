package toolinstall

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var downloadUnchecked = &rule.Rule{
	Name:   "download-unchecked",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkDownloadUnchecked,
	Doc: rule.Doc{
		Finds: "A download into a volume that can fail without failing its container.",
		Why: "`curl` without `-f` saves an error page as the file, and without `-L` an empty redirect. " +
			"Without `set -e` a script's status is that of its last command. The pod then starts with a broken file, or none.",
		Repair: "Adds the flags, or `-e`. An `mv` that cannot delete its source becomes `cp`, since it would now end the script. All are unsafe.",
		Limits: "Silent when a later step would notice, such as `tar` or a checksum. Redirects are known for a few hosts, such as GitHub's releases.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: plugin
      image: curlimages/curl:8.10.1
      args: [-sS, -o, /plugins/audit.jar, https://downloads.example.com/audit.jar]
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  containers:
    - name: web
      image: registry.example.com/web:1.0
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  volumes:
    - {name: plugins, emptyDir: {}}
`,
	},
}

//go:embed redirects.yaml
var redirectTable string

var redirecting = sync.OnceValue(func() *regexp.Regexp {
	var patterns []string
	for _, entry := range manifest.Table[[]struct{ Pattern, Source string }](redirectTable)() {
		patterns = append(patterns, entry.Pattern)
	}
	return regexp.MustCompile(`^https?://(` + strings.Join(patterns, "|") + `)`)
})

func checkDownloadUnchecked(p *rule.Pass, c *startup.Container) {
	run, in := c.Main(), diagnosis.CommandOf(c)
	if len(run.Downloads) == 0 || len(diagnosis.Flaws(c, diagnosis.BadSyntax)) > 0 {
		return
	}
	var masked []*shell.Download
	for _, d := range run.Downloads {
		unnoticed := slices.Contains(run.Unnoticed, d)
		switch redirected := !d.FollowsRedirects && !d.Discarded && redirecting().MatchString(d.URL.Text); {
		case redirected || unnoticed && !d.FailsOnError:
			p.Report(missingCurlFlags(in, d, redirected))
		case unnoticed:
			masked = append(masked, d)
		}
	}
	if len(masked) > 0 {
		scriptedit.Report(p, c, maskedStatus(in, masked))
	}
}

func missingCurlFlags(in diagnosis.Invocation, d *shell.Download, redirected bool) finding.Finding {
	f := finding.Finding{Severity: finding.Warning, At: d.URL.At, Subject: "flags " + d.URL.Source()}
	var before, after string
	if !d.FailsOnError {
		before = "f"
		f.Problem = fmt.Sprintf("%s downloads %s with curl but without -f, so an error page is saved as the file.", in.Actor(), rule.Show(d.URL.Text))
		f.Symptom = "When the server answers with an error, the pod starts with a broken file."
	}
	if redirected {
		after = "L"
		f.Problem = fmt.Sprintf("%s downloads %s with curl but without -L, and that URL answers with a redirect.", in.Actor(), rule.Show(d.URL.Text))
		f.Symptom = "curl exits 0 without the file's contents."
	}
	r := scriptedit.New()
	if d.Options.Text != "" {
		r.Word(d.Options, "-"+before+d.Options.Text[1:]+after)
	} else if first := d.Call.Words[0]; first.IsItem() || first.InScript() {
		r.Add(first.Follow("-" + before + after))
	} else if i := slices.IndexFunc(d.Call.Words, shell.Word.IsItem); i >= 0 {
		r.Word(d.Call.Words[i], "-"+before+after, d.Call.Words[i].Source()) // curl is the image's entrypoint.
	}
	f.Repair = r.Repair("add -%s to curl", before+after)
	return f
}

func maskedStatus(in diagnosis.Invocation, downloads []*shell.Download) finding.Finding {
	d := downloads[0]
	f := finding.Finding{
		Severity: finding.Warning, At: d.URL.At, Subject: "status",
		Problem: fmt.Sprintf("%s still exits 0 when its download of %s fails.", in.Actor(), rule.Show(d.URL.Text)),
		Symptom: "The pod then starts without the file.",
	}
	for _, other := range downloads[1:] {
		f.Related = append(f.Related, finding.Related{At: other.URL.At, Note: "and this one"})
	}
	// errexit does not reach into a list of &&.
	r, needsErrexit := scriptedit.New(), false
	for i, d := range downloads {
		statement := d.Call.Statement()
		switch {
		case !strings.Contains(statement.Source(), "&&") || strings.Contains(statement.Source(), "<<"):
			needsErrexit = true
		case i == 0 || statement.At != downloads[i-1].Call.Statement().At:
			r.Source(statement, scriptedit.StatementEnd(statement), scriptedit.StatementEnd(statement), " || exit 1")
		}
	}
	summary := "end the script when the download fails"
	if needsErrexit && d.Call.Script != nil {
		setErrexit(r, d.Call.Script)
		summary += ", with -e"
	}
	for _, fault := range in.Run.Faults {
		if fault.Removing && !fault.Guarded {
			copyInstead(r, fault)
		}
	}
	f.Repair, f.Otherwise = r.Repair("%s", summary), "Check the download's status, with set -e and no pipe after it."
	return f
}

func setErrexit(r *scriptedit.Rewrite, sc *shell.Script) {
	if sc.Shell != nil {
		for _, w := range sc.Shell.Words[1:] {
			if shell.IsInlineOption(w.Text) && w.IsItem() {
				r.Word(w, "-e"+w.Text[1:])
				return
			}
		}
	}
	first, separator := sc.WordOf(sc.Stmts[0]), "; "
	if strings.Contains(strings.TrimSpace(sc.Text), "\n") {
		separator = "\n"
	}
	r.Source(first, 0, 0, "set -e"+separator)
}
