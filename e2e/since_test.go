package e2e

import (
	"testing"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/testenv"
)

func TestSinceTellsWhetherAnImageBumpWillStart(t *testing.T) {
	testenv.Program(t, "git")
	host, _ := startRegistry(t, false)
	rt.Push(t, host+"/tools:1.0", busyBoxImage(t, rt.File("opt/old/tool", 0o755, "")))
	rt.Push(t, host+"/tools:2.0", busyBoxImage(t, rt.File("opt/new/tool", 0o755, "")))
	p := newProject(t)
	p.pod("works", host+"/tools:1.0", "cp /opt/old/tool /tmp/")
	p.pod("never-worked", host+"/tools:1.0", "cp /opt/none /tmp/")
	p.expect(0, "mkdir bumped other && mv *.yaml bumped && sed s/1.0\\\"/absent\\\"/ bumped/works.yaml >other/pod.yaml && git init && git add . && "+commit+" -m first")
	p.expect(1, "podmend check --pull other", "image-absent")

	p.expect(0, `for f in bumped/*; do sed s/tools:1.0/tools:2.0/ "$f" >new && mv new "$f"; done`)
	p.expect(1, "podmend check --pull --since HEAD", "error[copy-source]: Pod works", "1 error", "not new: 1 finding")
}
