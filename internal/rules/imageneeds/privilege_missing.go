package imageneeds

import (
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var privilegeMissing = &rule.Rule{
	Name:   "privilege-missing",
	Family: "image-needs",
	Step:   finding.Run,
	Start:  checkPrivilegeMissing,
	Doc: rule.Doc{
		Finds: "A step that needs root, or a capability, which the container lacks.",
		Why: "Many images start as root, give their data to a user of their own and become that user, which takes `CHOWN`, `SETGID` and `SETUID`. " +
			"A program that `setcap` gave a capability cannot even be executed where that one is dropped. " +
			"A port below 1024 takes root with `NET_BIND_SERVICE`: adding the capability does nothing for another user.",
		Repair: "Starts the container as the image's own user if that is enough, or else adds the capabilities. " +
			"For a low port it sets the sysctl `net.ipv4.ip_unprivileged_port_start`. All are unsafe.",
		Limits: "The image needs a [profile](profiles.md), or a lock with its [scripts](scripts.md). A `chown` or `chmod` whose failure a script ignores is not reported. " +
			"A low port is an error only on the host's network, where the node is taken to have Linux's default. Elsewhere containerd 2 and Docker " +
			"open such ports to all; a snapshot that shows them settles it. A declared port counts only if a lock shows that the program has no capability of its own.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: cache
spec:
  containers:
    - name: redis
      image: redis:7.4
      securityContext:
        capabilities:
          drop: [ALL]
`,
	},
}

func checkPrivilegeMissing(p *rule.Pass, c *startup.Container) {
	checkScriptPrivileges(p, c)
	checkFileCapabilities(p, c)
	checkProfilePrivileges(p, c)
	checkLowPorts(p, c)
}
