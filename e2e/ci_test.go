package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/lib/testenv"
)

// checkout is a copy of an example, in which a test plays GitHub's runner or pre-commit.
type checkout struct {
	t   *testing.T
	dir string
	log strings.Builder
	// base is the commit that a pull request would be merged into.
	base string
}

func checkOut(t *testing.T, example string) *checkout {
	t.Helper()
	c := &checkout{t: t, dir: t.TempDir()}
	if err := os.CopyFS(c.dir, os.DirFS(filepath.Join(root, "examples", example))); err != nil {
		t.Fatal(err)
	}
	return c
}

// bash runs a script as GitHub's runner does, and reports whether it succeeded.
func (c *checkout) bash(script string, env ...string) bool {
	cmd := exec.CommandContext(c.t.Context(), testenv.Program(c.t, "bash"), "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, append(os.Environ(), env...), &c.log, &c.log
	return cmd.Run() == nil
}

func (c *checkout) expect(ok bool, what string) {
	c.t.Helper()
	if !ok {
		c.t.Fatalf("expected %s; the log:\n%s", what, &c.log)
	}
}

func (c *checkout) decode(path string, into any) {
	c.t.Helper()
	if err := yaml.Unmarshal([]byte(readFile(c.t, path)), into); err != nil {
		c.t.Fatal(err)
	}
}

type workflowStep struct {
	Uses, Run string
	With, Env map[string]string
}

// runWorkflow runs the shell steps of the example's workflow, those inside podmend's action too, until one fails.
func (c *checkout) runWorkflow() bool {
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	c.decode(filepath.Join(c.dir, "workflow.yaml"), &workflow)
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			ok := true
			if action, own := strings.CutPrefix(step.Uses, "podmend/podmend/"); own {
				ok = c.runAction(filepath.Join(root, strings.TrimSuffix(action, "@main")), step.With)
			} else if step.Run != "" {
				ok = c.bash(step.Run)
			}
			if !ok {
				return false
			}
		}
	}
	return true
}

const baseExpression = "${{ github.event.pull_request.base.sha }}"

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.(\S+) }}$`)

func (c *checkout) runAction(dir string, with map[string]string) bool {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []workflowStep }
	}
	c.decode(filepath.Join(dir, "action.yml"), &action)
	for _, step := range action.Runs.Steps {
		temp := filepath.Join(c.dir, ".runner")
		env := []string{"GITHUB_ACTION_PATH=" + dir, "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + filepath.Join(temp, "path")}
		for name, expression := range step.Env {
			input := inputExpression.ReplaceAllString(expression, "$1")
			value, given := with[input]
			if !given {
				value = action.Inputs[input].Default
			}
			if expression == baseExpression || value == baseExpression {
				value = c.base
			}
			env = append(env, name+"="+value)
		}
		if !c.bash(step.Run, env...) {
			return false
		}
	}
	return true
}

func TestGitHubAction(t *testing.T) {
	c := checkOut(t, "ci")
	c.expect(!c.runWorkflow(), "the workflow to fail")
	c.expect(strings.Contains(c.log.String(), "::error file=manifests/deployment.yaml,line=15,"), "an annotation")
	c.expect(c.bash(`"$(cat .runner/path)/podmend" fix manifests`), "the podmend that the action installed to repair the fault")
	c.expect(c.runWorkflow(), "the workflow to pass")
}

// The pull request only adds a comment. Meanwhile its base mends the old fault, and then gains another.
func TestGitHubActionOnAPullRequest(t *testing.T) {
	git := testenv.Program(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	origin := checkOut(t, "ci")
	origin.expect(origin.bash(`git init -b main && git config user.name test && git config user.email test@example.com
		cp manifests/deployment.yaml broken.txt && git add . && git commit -m start
		git switch -c head && echo '# a comment' >manifests/empty.yaml && git add . && git commit -m change
		git switch main && podmend fix manifests && git commit -am mend && git tag base
		mkdir manifests/other && cp broken.txt manifests/other/deployment.yaml && git add . && git commit -m break
		git switch -c merge && git merge --no-ff -m merge head`), "a repository")
	sha := func(revision string) string {
		out, err := exec.CommandContext(t.Context(), git, "-C", origin.dir, "rev-parse", revision).Output()
		origin.expect(err == nil, "the revision "+revision)
		return strings.TrimSpace(string(out))
	}
	t.Setenv("GITHUB_REF", "refs/pull/1/merge")
	t.Setenv("GITHUB_SHA", sha("merge"))
	for _, branch := range []string{"merge", "head"} {
		c := &checkout{t: t, dir: t.TempDir(), base: sha("base")}
		c.expect(c.bash(`git clone --depth=1 --branch `+branch+` "file://$ORIGIN" .`, "ORIGIN="+origin.dir), "a shallow checkout")
		c.expect(c.runWorkflow(), "the faults that are not its own to pass, at its "+branch)
		c.expect(c.bash("mkdir manifests/new && cp broken.txt manifests/new/deployment.yaml") && !c.runWorkflow(), "a new fault to fail")
		c.expect(strings.Count(c.log.String(), "::error file=") == 1, "an annotation for the new fault alone")
	}
}

func TestFluxWorkflow(t *testing.T) {
	testenv.Program(t, "git")
	c := checkOut(t, "flux")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c.expect(c.bash(`git init --bare -b main .origin && git init -b main && git remote add origin .origin
		git add app && git -c user.name=test -c user.email=test@example.com commit -m app && git push -u origin main`), "a repository")
	const synced = "git -C .origin show main:rendered/app.yaml | grep /usr/local/bin/manager"

	c.expect(c.runWorkflow() && c.bash(synced), "the repaired app to be pushed")
	c.expect(c.bash("rm app/deployment.yaml") && !c.runWorkflow(), "a broken build to fail")
	c.expect(c.bash(synced), "the last good render to stay")
}

const commit = "git -c user.name=test -c user.email=test@example.com commit --quiet"

func TestPreCommitHooks(t *testing.T) {
	c := checkOut(t, "ci")
	var hooks []struct{ ID, Entry string }
	c.decode(filepath.Join(root, ".pre-commit-hooks.yaml"), &hooks)
	entries := map[string]string{}
	for _, hook := range hooks {
		entries[hook.ID] = hook.Entry
	}
	const files = " manifests/deployment.yaml workflow.yaml"

	c.expect(c.bash(entries["podmend"]+" workflow.yaml"), "a commit with no manifest to pass")
	c.expect(!c.bash(entries["podmend"]+files), "the fault to stop the commit")
	testenv.Program(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c.expect(c.bash("git init && git add .") && !c.bash(entries["podmend-since"]), "a new fault to stop the commit")
	c.expect(c.bash(commit+" -m first && echo >>manifests/deployment.yaml") && c.bash(entries["podmend-since"]), "an old one to let it through")
	c.expect(c.bash(entries["podmend-fix"]+files) && c.bash(entries["podmend"]+files), "the repair to let it through")
}
