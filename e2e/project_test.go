package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

// project is a folder of manifests, and a Docker configuration of its own.
type project struct {
	testing.TB
	dir, docker string
}

func newProject(tb testing.TB) project {
	tb.Helper()
	return project{tb, tb.TempDir(), tb.TempDir()}
}

// pod writes a pod that runs a script. The name is that of its file too, and may start with a folder.
func (p project) pod(name, image, script string) {
	p.Helper()
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec:\n  containers:\n  - {name: main, image: %q, command: [sh, -ec, %q]}\n"
	putFile(p, p.dir, name+".yaml", fmt.Sprintf(pod, filepath.Base(name), image, script))
}

// expect runs a shell command in the project, and checks its exit code and that it prints all of says.
func (p project) expect(code int, command string, says ...string) *os.ProcessState {
	p.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "DOCKER_CONFIG="+p.docker, "HOME="+p.docker, "PODMEND_CACHE="+filepath.Join(p.docker, "cache"))
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		p.Fatalf("%s: %v, want exit code %d:\n%s", command, err, code, out)
	}
	for _, text := range says {
		if !strings.Contains(string(out), text) {
			p.Fatalf("%s does not say %q:\n%s", command, text, out)
		}
	}
	return cmd.ProcessState
}

func (p project) lock() string {
	p.Helper()
	return readFile(p, filepath.Join(p.dir, "podmend.lock.yaml"))
}

const updateLock = "podmend lock . -o podmend.lock.yaml"

func outputOf(tb testing.TB, program string, args ...string) []byte {
	tb.Helper()
	out, err := exec.Command(testenv.Program(tb, program), args...).Output()
	if err != nil {
		tb.Fatalf("%s %v: %v", program, args, err)
	}
	return out
}

func putFile(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}
