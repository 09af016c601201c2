package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Command runs argv in dir, with no shell and no input, and returns its output. Options.Root does not bind it.
func Command(ctx context.Context, dir string, argv []string, o Options) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := boundedOutput(cmd)
	if err != nil {
		return nil, &commandError{dir, argv[0], stderr.String(), err}
	}
	if o.Stderr != nil {
		_, _ = stderr.WriteTo(o.Stderr) // A lost warning must not fail a good build.
	}
	return out, nil
}

// commandError leaves out the arguments: they may hold a credential, and Argo CD shows the message to all.
type commandError struct {
	dir, program, stderr string
	err                  error
}

func (e *commandError) Error() string {
	if errors.Is(e.err, exec.ErrNotFound) {
		return fmt.Sprintf("building %s needs %s, which is not on PATH", e.dir, e.program)
	}
	return fmt.Sprintf("building %s: %s failed: %v%s", e.dir, e.program, e.err, strings.TrimRight("\n"+e.stderr, "\n"))
}

func (e *commandError) Unwrap() error { return e.err }

// boundedOutput is cmd.Output for a program that might never stop printing.
func boundedOutput(cmd *exec.Cmd) ([]byte, error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	out, err := manifest.ReadAll("its output", stdout)
	_ = stdout.Close() // This ends a program that is still writing.
	return []byte(out), cmp.Or(err, cmd.Wait())
}
