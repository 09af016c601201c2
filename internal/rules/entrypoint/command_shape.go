package entrypoint

import (
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var commandShape = &rule.Rule{
	Name:   "command-shape",
	Family: "entrypoint",
	Step:   finding.Run,
	Start:  checkCommandShape,
	Doc: rule.Doc{
		Finds: "A command line whose items are cut wrongly, stand in the wrong field, or need a shell that is not there.",
		Why: "No shell reads `command` and `args`: the first item is the program and each other one is an argument. " +
			"`command` replaces the image's entrypoint and `args` its default command. `sh -c` runs only its next item. " +
			"The kubelet expands `$(NAME)`, but never `${NAME}`, `*` or `&&`.",
		Repair: "Splits, joins or moves the items, or adds the shell. That is unsafe.",
		Limits: "It is an error only where the image shows that the line fails. Some programs expand variables themselves; the usual ones are left alone.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: worker
spec:
  containers:
    - name: worker
      image: alpine:3.22
      command: [sleep 3600]
`,
	},
}

func checkCommandShape(p *rule.Pass, c *startup.Container) {
	for _, run := range c.Runs {
		if f := diagnosis.MisshapenLine(diagnosis.Invocation{Container: c, Run: run}); f != nil {
			p.Report(*f)
		}
	}
}
