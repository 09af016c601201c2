package generate

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// quirks are ways in which real pods work although they look broken. The main container
// of each checks the files that it reads, so a repair that changes one stops the pod.
var quirks = []func(*draft){
	(*draft).staleCopyBeforePath,
	(*draft).staleCopyOverDefault,
	(*draft).staleCopyOntoDisk,
	(*draft).staleCopyGuardsStep,
	(*draft).optionalSettingsFile,
	(*draft).droppedGroupAndOtherUser,
	(*draft).ownFileAtCAPath,
	(*draft).fileMadeAtSocketPath,
	(*draft).waitForSidecar,
	(*draft).ownerOnlyCommand,
	(*draft).variablesFromElsewhere,
	(*draft).listOfDownloads,
}

// addQuirk makes a pod of one quirk and nothing else.
func (p *draft) addQuirk() {
	p.oddness = 0
	p.setMain(pickWhere(p.dice, p.images, image.hasShell))
	p.main.SecurityContext.RunAsUser = new(0)
	pick(p.dice, quirks...)(p)
	p.addCommand()
}

// addStaleCopy adds an init container that copies its image's tool from where it is
// no longer, and goes on. In the script, FROM is that path and TO the copy's. It returns the tool's name.
func (p *draft) addStaleCopy(volume, script string) string {
	from := pickWhere(p.dice, p.images, func(i image) bool { return i.hasShell() && path.Base(i.tool) != path.Base(p.app.tool) })
	tool := path.Base(from.tool)
	source := pick(p.dice, "/opt/legacy/bin/", "/root/go/bin/", "/home/app/bin/") + tool
	script = strings.NewReplacer("FROM", source, "TO", "/shared/"+tool).Replace(script) + pick(p.dice, "; echo done", "\ntrue")
	p.addSetUp(from, volume, script)
	return tool
}

// addSetUp adds an init container that runs a script as root, with a volume at /shared.
func (p *draft) addSetUp(from image, volume, script string) {
	c := container{Name: "set-up", Image: from.Name, Command: p.words("sh", "-c", script), SecurityContext: security{RunAsUser: new(0)}}
	c.mount(mount{Name: volume, MountPath: "/shared"})
	p.spec.InitContainers = append(p.spec.InitContainers, c)
	p.main.mount(mount{Name: volume, MountPath: "/mnt/shared"})
}

// mustLack has the main container fail if there is a file.
func (p *draft) mustLack(file string) {
	p.steps = append(p.steps, fmt.Sprintf(pick(p.dice, "test ! -e %s", `test -z "$(ls %s 2>/dev/null)"`), file))
}

func (p *draft) staleCopyBeforePath() {
	tool := p.addStaleCopy(p.addEmptyDir("tools"), pick(p.dice, "cp FROM /shared/", "mv FROM TO"))
	if p.chance(50) {
		p.path = append(p.path, "/mnt/shared")
	} else {
		p.steps = append(p.steps, "export PATH=/mnt/shared:$PATH")
	}
	p.steps = append(p.steps, fmt.Sprintf(`test "$(command -v %s)" != /mnt/shared/%[1]s`, tool))
}

func (p *draft) staleCopyOverDefault() {
	tool := p.addStaleCopy(p.addEmptyDir("tools"), "echo default > TO; "+pick(p.dice, "cp FROM /shared/", "cp -f FROM TO"))
	p.steps = append(p.steps, fmt.Sprintf(`test "$(head -c 7 /mnt/shared/%s)" = default`, tool))
}

func (p *draft) staleCopyOntoDisk() {
	source := "hostPath: {path: /var/lib/shop, type: DirectoryOrCreate}"
	if p.chance(50) {
		p.addObject("PersistentVolumeClaim", "state", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
		source = "persistentVolumeClaim: {claimName: state}"
	}
	p.mustLack("/mnt/shared/" + p.addStaleCopy(p.addVolume("state", source), "cp FROM /shared/"))
}

func (p *draft) staleCopyGuardsStep() {
	step := pick(p.dice, "rm /shared/mode", "echo new > /shared/mode", "mv /shared/mode /shared/mode.old", "chmod 000 /shared/mode && : > /shared/mode")
	p.addStaleCopy(p.addEmptyDir("tools"), "echo old > /shared/mode; cp FROM /shared/ && "+step)
	p.steps = append(p.steps, "grep -q old /mnt/shared/mode")
}

// optionalSettingsFile has a file that is named like a program, and that the image does not ship.
func (p *draft) optionalSettingsFile() {
	name := pick(p.dice, "env", "id", "date", "test")
	p.addSetUp(pickWhere(p.dice, p.images, image.hasShell), p.addEmptyDir("settings"), "cp /etc/defaults/"+name+" /shared/; echo done")
	p.steps = append(p.steps, fmt.Sprintf("if [ -f /mnt/shared/%s ]; then . /mnt/shared/%[1]s; fi", name))
}

// droppedGroupAndOtherUser has an fsGroup that Helm drops, and a process that could not read the token with it.
func (p *draft) droppedGroupAndOtherUser() {
	p.setMain(pickWhere(p.dice, p.images, func(i image) bool { return i.Base == standin.BusyBox || i.Base == standin.Alpine }))
	p.lenientClient = true
	p.main.SecurityContext = security{RunAsUser: new(0), FSGroup: new(pick(p.dice, 1000, 2000))}
	// Where all containers name one user, the kubelet gives the token to that user alone.
	p.spec.InitContainers = []container{{Name: "set-up", Image: p.app.Name, Command: p.words("true")}}
	p.steps = append(p.steps, "su -s /bin/sh nobody -c 'grep -q . /var/run/secrets/kubernetes.io/serviceaccount/token'")
}

// ownFileAtCAPath keeps a file of its own where other nodes have their CA bundle.
func (p *draft) ownFileAtCAPath() {
	p.main.mount(mount{Name: p.addVolume("host", "hostPath: {path: "+standin.CABundle+", type: FileOrCreate}"), MountPath: "/host/ca.crt"})
	p.steps = append(p.steps, "test ! -s /host/ca.crt", fmt.Sprintf(pick(p.dice, "cat %s > /host/ca.crt", "cp %s /host/ca.crt"), p.app.configFile()))
}

// fileMadeAtSocketPath mounts the socket of a runtime that this node lacks, and does without it.
func (p *draft) fileMadeAtSocketPath() {
	p.mountHostPath("/run/docker.sock", "FileOrCreate", "/var/run/docker.sock")
	p.steps = append(p.steps, "test ! -S /var/run/docker.sock")
}

func (p *draft) waitForSidecar() {
	volume := p.addEmptyDir("drop")
	sender := container{Name: "sender", Image: p.app.Name, Command: p.words("sh", "-c", "sleep 1; echo ready > /out/a.tmp; mv /out/a.tmp /out/a")}
	sender.mount(mount{Name: volume, MountPath: "/out"})
	p.spec.Containers = append(p.spec.Containers, sender)
	p.main.mount(mount{Name: volume, MountPath: "/in"})
	p.steps = append(p.steps, pick(p.dice, "until [ -f /in/a ]; do sleep 1; done", "while ! test -s /in/a; do sleep 1; done"), "cp /in/a /tmp/a")
}

// ownerOnlyCommand runs a script that only root may execute, as another user. The runtime starts it before it gives up its capabilities.
func (p *draft) ownerOnlyCommand() {
	p.addObject("ConfigMap", "start", fmt.Sprintf("data: {start.sh: %q}", "#!/bin/sh\nexec "+p.app.app+" --verbose\n"))
	p.main.mount(mount{Name: p.addVolume("start", "configMap: {name: start, defaultMode: "+pick(p.dice, "0744", "0754")+"}"), MountPath: "/opt/start"})
	p.main.SecurityContext.RunAsUser = new(1000)
	p.main.Command = p.words("/opt/start/start.sh")
}

// variablesFromElsewhere takes its paths from an object that the manifests do not show.
func (p *draft) variablesFromElsewhere() {
	kind, ref := "ConfigMap", "configMapRef"
	field := "data"
	if p.chance(50) {
		kind, ref, field = "Secret", "secretRef", "stringData"
	}
	name := pick(p.dice, "TOOL_DIR", "tool_dir", "toolDir")
	p.elsewhere = append(p.elsewhere, object(kind, "site", namespace, fmt.Sprintf("%s: {%s: %s}", field, name, path.Dir(p.app.tool))))
	p.main.EnvFrom = raw("[{%s: {name: site}}]", ref)
	p.mustRun(fmt.Sprintf(pick(p.dice, "$%s/", "${%s}/", "$(%s)/"), name) + path.Base(p.app.tool))
}

// listOfDownloads has curl fetch two files by one URL.
func (p *draft) listOfDownloads() {
	from := pickWhere(p.dice, p.images, func(i image) bool { return i.Base == standin.DebianNet })
	tools := []string{"kbld", "vendir"}
	url := fmt.Sprintf("https://%s/v1.4.2/{%s}-linux-%s", standin.Downloads, strings.Join(tools, ","), runtime.GOARCH)
	p.addSetUp(from, p.addEmptyDir("tools"), fmt.Sprintf("set -e; cd /shared; curl -fsSL -O '%s'; chmod +x %s-linux-%s", url, tools[1], runtime.GOARCH))
	p.mustRun("/mnt/shared/" + tools[1] + "-linux-" + runtime.GOARCH)
}
