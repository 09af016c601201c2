package cli

import (
	"errors"
	"os"
	"strings"
	"testing"
)

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFixChangesNothingIfItCannotTellOfIt(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.yaml", []byte(service), 0o600); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	code := Run(t.Context(), []string{"fix", "--kube-version=1.19", "a.yaml"}, nil, fullDisk{}, &stderr)
	if text, _ := os.ReadFile("a.yaml"); code != exitBadInput || string(text) != service {
		t.Errorf("got exit code %d, %q and\n%s", code, stderr.String(), text)
	}
}
