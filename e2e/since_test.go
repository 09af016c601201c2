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
	pods := func(image string) {
		p.pod("bumped/works", image, "cp /opt/old/tool /tmp/")
		p.pod("bumped/never-worked", image, "cp /opt/none /tmp/")
	}
	p.expect(0, "mkdir bumped other")
	pods(host + "/tools:1.0")
	p.pod("other/absent", host+"/tools:absent", "true")
	p.expect(0, "git init && git add . && "+commit+" -m first")
	p.expect(1, "podmend check --pull other", "image-absent")

	pods(host + "/tools:2.0")
	p.expect(1, "podmend check --pull --since HEAD", "error[copy-source]: Pod works", "1 error", "not new: 1 finding")
}
