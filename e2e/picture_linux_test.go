package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/e2e/internal/picture"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// TestPictureIsCurrent holds the README's picture to what podmend prints on a terminal. With UPDATE=1 it draws it anew.
func TestPictureIsCurrent(t *testing.T) {
	const command, columns = "podmend check examples/ksops/base/repo-server.yaml", 100
	// script runs a command on a terminal of its own.
	terminal := exec.CommandContext(t.Context(), testenv.Program(t, "script"), "-qc", fmt.Sprintf("stty cols %d -onlcr; %s", columns, command), os.DevNull)
	terminal.Dir, terminal.Env = root, []string{"PATH=" + os.Getenv("PATH"), "TERM=xterm"}
	screen, err := terminal.Output()
	if err != nil || !strings.Contains(string(screen), "\x1b[1;31merror[copy-source]") {
		t.Fatalf("got no error in colour (%v):\n%s", err, screen)
	}
	svg, err := picture.Draw("$ "+command+"\n"+string(screen), columns)
	if err != nil {
		t.Fatal(err)
	}
	docs := filepath.Join(root, "docs")
	if os.Getenv("UPDATE") != "" {
		putFile(t, docs, "check.svg", svg)
	}
	if readFile(t, filepath.Join(docs, "check.svg")) != svg {
		t.Errorf("docs/check.svg is stale: run `make picture`. The terminal shows:\n%s", screen)
	}
}
