package imageneeds

import (
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var startRefused = &rule.Rule{
	Name:   "start-refused",
	Family: "image-needs",
	Step:   finding.Run,
	Start:  checkStartRefused,
	Doc: rule.Doc{
		Finds: "An entrypoint or program that gives up: for lack of a variable or a config file, or over a volume that it does not accept.",
		Why: "Databases want a password for their first start, and a data directory that is empty and their own. The top of a new ext4 disk " +
			"holds `lost+found`, and belongs to root even with `fsGroup`. A ConfigMap on a directory hides the files that the image has there.",
		Repair: "Moves the data into a subdirectory or the mount to where it belongs, or mounts a ConfigMap's files one by one. " +
			"All are unsafe: data that a volume holds already is not moved. It never invents a password.",
		Limits: "The image needs a [profile](profiles.md), or a lock with its [scripts](scripts.md). A script must give up on every path through it. " +
			"A claim counts as new when the input makes it from nothing, and no init container fills it.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  containers:
    - name: postgres
      image: postgres:17
`,
	},
}

func checkStartRefused(p *rule.Pass, c *startup.Container) {
	checkScriptRefusals(p, c)
	checkProfileRefusals(p, c)
}
