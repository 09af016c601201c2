package e2e

import (
	"fmt"
	"net"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/testenv"
)

func TestPullKnowsAnImageWithNoLock(t *testing.T) {
	host, stop := startRegistry(t, false)
	tools := host + "/tools:1.0"
	rt.Push(t, tools, busyBoxImage(t, rt.File("opt/new/tool", 0o755, "")))
	p := newProject(t)
	p.pod("copy", tools, "cp /opt/old/tool /tmp/")

	p.expect(0, "podmend check . | tail -n 1", "Nothing is known about 1 image", "--pull")
	p.expect(0, `test ! -e "$PODMEND_CACHE"`)
	p.expect(0, `for i in 1 2 3 4; do podmend check --pull --format json . >"$HOME/$i" & done; wait; cd; cmp 1 2 && cmp 1 3 && cmp 1 4 && cat 1`, "copy-source")
	p.expect(1, "podmend check --pull .", "copy-source", "0 unknown images", "podmend fix", " --pull .")
	for _, command := range []string{"podmend --pull <copy.yaml", "podmend render --pull", "podmend fix --pull --diff; true"} {
		p.expect(0, strings.Replace(command, "--pull", "--pull --fix unsafe", 1), "cp /opt/new/tool")
	}
	p.expect(0, "podmend check .", "1 unknown image")
	p.expect(1, "PODMEND_CACHE=/dev/null/cache podmend check --pull .", "copy-source", "cannot keep a cache")

	stop()
	p.pod("other", host+"/tools:2.0", "true")
	p.expect(1, "podmend check --pull .", "using what is cached of "+tools+": unreachable", "cannot read "+host+"/tools:2.0", "copy-source", "1 unknown image")
	p.expect(0, "podmend render --pull", "kind: Pod")
	p.expect(1, "podmend render --pull 2>&1 | grep -e --pull")
}

func TestPullLeavesAloneWhatALockDescribes(t *testing.T) {
	host, stop := startRegistry(t, false)
	rt.Push(t, host+"/tools:1.0", busyBoxImage(t))
	p := newProject(t)
	p.pod("app", host+"/tools:1.0", "true")
	p.expect(0, updateLock)
	stop()
	p.expect(0, `podmend check --pull . 2>"$HOME/notes" && test ! -s "$HOME/notes"`, "0 unknown images")
}

func TestPullHasADeadline(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	p := newProject(t)
	p.pod("app", silent.Addr().String()+"/app:1", "true")
	p.expect(0, "podmend --pull --pull-timeout 200ms <app.yaml", "kind: Pod", "timed out", "pulling stopped after 200ms")
}

func TestAnAbsentTagIsAnErrorWhenPulledAndAWarningWhenLocked(t *testing.T) {
	host, _ := startRegistry(t, false)
	rt.Push(t, host+"/web:2.6.0", busyBoxImage(t))
	p := newProject(t)
	p.pod("web", host+"/web:v2.6.0", "true")
	p.pod("typo", host+"/wbe:2.6.0", "true")
	p.expect(1, "podmend check --pull .", "error[image-absent]", "2 errors, 0 warnings, 0 unknown images", "2.6.0.", "repository wbe")

	p.expect(1, updateLock, "no such tag; the nearest is 2.6.0", "no such repository")
	p.expect(0, "podmend check . && podmend lock . --check", "warning[image-absent]", "2 warnings")

	rt.Push(t, host+"/web:v2.6.0", busyBoxImage(t))
	p.expect(0, "rm typo.yaml; podmend check --pull --fail-on warning .")
	p.expect(1, "podmend lock . --check", "is in its registry now")
}

func TestHowSureAnAbsenceIs(t *testing.T) {
	host, _ := startRegistry(t, false)
	rt.Push(t, host+"/web:latest", busyBoxImage(t))
	for name, severity := range map[string]string{
		"web@sha256:" + strings.Repeat("1", 64): "error",
		"web:stable":                            "error",
		"web:LATEST":                            "error",
		"web:IMAGE_TAG":                         "warning",
	} {
		p := newProject(t)
		p.pod("web", host+"/"+name, "true")
		p.expect(1, "podmend check --pull --fail-on warning .", severity+"[image-absent]", "0 unknown images")
	}
}

func TestPullTellsOfABuildForOtherNodes(t *testing.T) {
	host, _ := startRegistry(t, false)
	rt.Push(t, host+"/web:1", rt.Index(t, busyBoxImage(t), rt.Image(t, "linux/ppc64le", v1.Config{})))
	p := newProject(t)
	p.pod("web", host+"/web:1", "true")
	nodes := func(arches string) {
		putFile(t, p.dir, "podmend.yaml", "apiVersion: podmend.dev/v1alpha1\nkind: PodMend\nmetadata: {name: c}\nspec: {cluster: {nodeArch: ["+arches+"]}}\n")
	}
	const other = "s390x"
	p.expect(0, "podmend check --pull --fail-on warning .")
	nodes(other + ", " + runtime.GOARCH)
	p.expect(0, "podmend check --pull .", "warning[image-platform]")
	nodes(other)
	p.expect(1, "podmend check --pull .", "error[image-platform]", "1 error")
	p.expect(1, updateLock+" && podmend check .", "error[image-platform]")
}

func TestAnImageThatNeededTheLoginNeedsAPullSecret(t *testing.T) {
	host, _ := startRegistry(t, true)
	rt.Push(t, host+"/private:1", busyBoxImage(t), registryLogin)
	p := newProject(t)
	p.pod("private", host+"/private:1", "true")
	p.pod("unpushed", host+"/private:2", "true")
	account := "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: default}\n"
	putFile(t, p.dir, "account.yaml", account)
	p.expect(0, "podmend check --pull --fail-on warning .", "denied", "2 unknown images")

	putFile(t, p.docker, "config.json", fmt.Sprintf(`{"auths": {%q: {"username": %q, "password": %q}}}`, host, registryUser, registryPassword))
	p.expect(1, "podmend check --pull .", "warning[pull-secret-missing]", "error[image-absent]")
	p.expect(0, "rm unpushed.yaml; "+updateLock+" && podmend check .", "warning[pull-secret-missing]")
	p.expect(1, `grep -r -e `+registryPassword+` podmend.lock.yaml "$PODMEND_CACHE"`)

	putFile(t, p.dir, "account.yaml", account+"imagePullSecrets: [{name: regcred}]\n")
	p.expect(0, "podmend check --fail-on warning .")
}

func TestTheActionPullsOnlyWhenAsked(t *testing.T) {
	host, _ := startRegistry(t, false)
	c := &checkout{t: t, dir: t.TempDir()}
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	rt.Push(t, host+"/tools:1", busyBoxImage(t))
	project{TB: t, dir: c.dir}.pod("app", host+"/tools:1", "wrong-command")
	action := filepath.Join(root, "deploy", "action")
	c.expect(c.runAction(action, nil), "an unknown image to pass")
	c.expect(!c.runAction(action, map[string]string{"pull": "true"}) && strings.Contains(c.log.String(), "::error file=app.yaml"), "a finding")

	var steps struct {
		Runs struct{ Steps []workflowStep }
	}
	c.decode(filepath.Join(action, "action.yml"), &steps)
	var cached int
	for _, step := range steps.Runs.Steps {
		if strings.HasPrefix(step.Uses, "actions/cache/") {
			cached++
			c.expect(c.bash("ls "+strings.ReplaceAll(step.With["path"], "${{ runner.temp }}", ".runner")+"/entries/*"), "GitHub to keep the cache's folder")
		}
	}
	c.expect(cached == 2, "a step to restore the cache, and one to save it")
}

func TestOnlyTheSidecarsOperatorTurnsPullingOn(t *testing.T) {
	testenv.Program(t, "kustomize")
	deploy := filepath.Join(root, "deploy", "argocd")
	p := newProject(t)
	putFile(t, p.dir, "install.yaml", `apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-repo-server}
spec: {template: {spec: {containers: [{name: argocd-repo-server, image: argocd}], volumes: []}}}
`)
	putFile(t, p.dir, "kustomization.yaml", "resources: [install.yaml]\ncomponents: [podmend, podmend/pull]\n")
	const config = "/home/argocd/cmp-server/config-pull"
	p.expect(0, "cp -r "+deploy+" podmend && kustomize build .", "containers:\n      - image: argocd\n", config, "PODMEND_CACHE", "name: podmend-cache")
	p.expect(0, "cat "+filepath.Join(root, "Dockerfile"), "deploy/argocd/pull/plugin.yaml "+config+"/plugin.yaml")
	p.expect(0, `grep -v '^#' podmend/plugin.yaml >plain; grep -q ', --pull]' podmend/pull/plugin.yaml && sed '/^#/d; s/, --pull]/]/' podmend/pull/plugin.yaml | diff plain -`)

	app := newProject(t)
	app.pod("app", "127.0.0.1:1/app:1", "true")
	app.expect(2, `ARGOCD_APP_PARAMETERS='[{"name": "pull", "string": "true"}]' podmend render`, "no such parameter")
	putFile(t, app.dir, "podmend.yaml", "apiVersion: podmend.dev/v1alpha1\nkind: PodMend\nmetadata: {name: c}\nspec: {pull: true}\n")
	app.expect(2, "podmend render", "unknown key spec.pull")
}
