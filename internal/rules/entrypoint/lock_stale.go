package entrypoint

import (
	"fmt"

	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var lockStale = &rule.Rule{
	Name:   "lock-stale",
	Family: "entrypoint",
	Step:   finding.Pull,
	Pod:    checkLockStale,
	Doc: rule.Doc{
		Finds:  "An image whose repository is in a lock, but not with this tag or digest.",
		Why:    "The pod may well start. But podmend knows nothing of the new image, and a new tag is just when files move.",
		Repair: "None: run `podmend lock`.",
		Limits: "Silent for a tag that the catalog knows, and for a repository that no lock has.",
		Example: `apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata:
  name: podmend-lock
spec:
  images:
    - name: registry.example.com/web:1.0
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: registry.example.com/web:1.1
`,
	},
}

func checkLockStale(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pod.Containers {
		if p.Images.Lookup(c.Image).Stale {
			p.Report(finding.Finding{
				Severity: finding.Warning, Container: c.Name, At: rule.At(c.Repository),
				Problem: fmt.Sprintf("The lock has other versions of %s, but not this one, so container %s is not checked against its image.", c.Image, c.Name),
				Advice:  "Run `podmend lock PATH -o FILE` again, and commit the lock.",
			})
		}
	}
}
