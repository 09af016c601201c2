package toolinstall

import (
	"fmt"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var downloadTLS = &rule.Rule{
	Name:   "download-tls",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkDownloadTLS,
	Doc: rule.Doc{
		Finds: "A download over https by the `wget` of BusyBox before 1.36, or by any BusyBox behind a proxy.",
		Why: "That wget speaks TLS itself, with a handshake that many servers refuse, GitHub's among them. " +
			"Alpine's wget hands TLS to a helper, and works. No BusyBox can ask a proxy for a tunnel.",
		Repair: "Uses the catalog's Alpine image, through your mirrors. That is unsafe. There is none for a proxy.",
		Limits: "Some servers accept the handshake, so it is a warning. Silent for hosts inside the cluster.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: plugin
      image: busybox:1.35.0
      command: [wget, -O, /plugins/audit.jar, https://downloads.example.com/audit.jar]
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

func checkDownloadTLS(p *rule.Pass, c *startup.Container) {
	for _, d := range c.Main().Downloads {
		if d.Proxy != "" && diagnosis.IsOutsideCluster(d.URL.Text) {
			p.Report(behindProxy(c, d))
			return
		}
		if !d.HasOldTLS() || !diagnosis.IsOutsideCluster(d.URL.Text) {
			continue
		}
		replacement := p.Images.Downloader()
		p.Report(finding.Finding{
			Severity: finding.Warning, At: rule.At(c.Repository),
			Problem: fmt.Sprintf("%s downloads %s with the wget of BusyBox %s, whose TLS handshake many servers refuse.",
				diagnosis.CommandOf(c).Actor(), rule.Show(d.URL.Text), d.BuiltInTLS),
			Symptom:   "The download then fails with \"TLS error from peer\" or \"Connection reset by peer\".",
			Otherwise: "Use an image with curl or a newer wget, such as " + replacement + ".",
			Related:   []finding.Related{{At: d.URL.At, Note: "downloaded here"}},
			Repair:    scriptedit.New(manifest.Set(c.ImageField, manifest.String(replacement))).Repair("use image %s", replacement),
		})
		return
	}
}

func behindProxy(c *startup.Container, d *shell.Download) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, At: rule.At(c.Repository),
		Problem: fmt.Sprintf("%s downloads %s with BusyBox's wget, which cannot take https through the proxy of %s.",
			diagnosis.CommandOf(c).Actor(), rule.Show(d.URL.Text), d.Proxy),
		Symptom: "It asks the proxy for the page in plain text, which most refuse.",
		Advice:  "Use an image with curl or GNU wget.",
		Related: []finding.Related{{At: d.URL.At, Note: "downloaded here"}},
	}
	if d.Proxy != "http_proxy" {
		f.Symptom = "It connects directly, which fails where the proxy is the only way out."
	}
	return f
}
