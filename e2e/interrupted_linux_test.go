package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// writer is a command that replaces files, with the shell script that lays out a project for it.
type writer struct{ name, setUp, command string }

// writers gives each command a private file and a file behind a link.
func writers(t *testing.T) []writer {
	t.Helper()
	example := filepath.Join(root, "examples", "sops-operator")
	layout := rt.Layout(t, map[string]v1.Image{"example.com/app:1": rt.Simple(t, rt.File("app", 0o755, ""))})
	return []writer{
		{
			"fix of files",
			fmt.Sprintf(`cp %q/base/service.yaml %[1]q/base/operator.yaml . && chmod 600 *.yaml
			mkdir app && mv operator.yaml app && ln -s ../service.yaml app`, example),
			"podmend fix --kube-version 1.18 app",
		},
		{
			"fix of a kustomization",
			fmt.Sprintf(`cp -R %q app && mv app/kustomization.yaml app/listing && chmod 600 app/listing
			ln -s listing app/kustomization.yaml`, example),
			"podmend fix app",
		},
		{
			"lock",
			`echo '{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "example.com/app:1"}]}}' >pod.yaml
			echo '{apiVersion: podmend.dev/v1alpha1, kind: ImageLock, metadata: {name: old}}' >real
			chmod 600 real && ln -s real podmend.lock.yaml`,
			fmt.Sprintf("podmend lock . -o podmend.lock.yaml --oci-layout %q", layout),
		},
	}
}

func (w writer) newProject(t *testing.T) project {
	t.Helper()
	p := newProject(t)
	p.expect(0, w.setUp)
	return p
}

// fileState is a file's mode, and its content or the target of its link.
type fileState struct {
	mode fs.FileMode
	text string
}

func (p project) files() map[string]fileState {
	p.Helper()
	files := map[string]fileState{}
	err := filepath.Walk(p.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		text, notLink := os.Readlink(path)
		if notLink != nil {
			var data []byte
			data, err = os.ReadFile(path)
			text = string(data)
		}
		files[strings.TrimPrefix(path, p.dir)] = fileState{info.Mode(), text}
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return files
}

func TestWritersKeepModesAndLinks(t *testing.T) {
	for _, w := range writers(t) {
		p := w.newProject(t)
		before := p.files()
		p.expect(0, w.command)
		after := p.files()
		if maps.Equal(before, after) {
			t.Errorf("%s changed nothing", w.name)
		}
		for path, old := range before {
			if after[path].mode != old.mode {
				t.Errorf("%s: the mode of %s went from %v to %v", w.name, path, old.mode, after[path].mode)
			}
		}
	}
}

func TestFullDiskChangesNoFile(t *testing.T) {
	testenv.Program(t, "strace")
	for _, w := range writers(t) {
		// A full disk shows when the data is written, or only when it is flushed.
		for _, full := range []string{"ulimit -f 0 && ", "strace -f -o /dev/null -e inject=fsync:error=ENOSPC "} {
			p := w.newProject(t)
			before := p.files()
			p.expect(2, full+w.command, "podmend: cannot write ")
			if after := p.files(); !maps.Equal(before, after) {
				t.Errorf("%s%s turned\n%v\ninto\n%v", full, w.command, before, after)
			}
		}
	}
}

func TestKillLeavesEachFileOldOrNew(t *testing.T) {
	testenv.Program(t, "strace")
	for _, w := range writers(t) {
		finished := w.newProject(t)
		before := finished.files()
		finished.expect(0, w.command)
		after := finished.files()

		for _, call := range []string{"write", "fsync", "/^rename"} {
			for n := 1; ; n++ {
				p := w.newProject(t)
				cmd := exec.Command("sh", "-c", fmt.Sprintf("strace -f -o /dev/null -e inject=%s:signal=KILL:when=%d %s", call, n, w.command))
				cmd.Dir = p.dir
				if cmd.Run() == nil {
					if n == 1 {
						t.Errorf("%s was never killed at %s", w.name, call)
					}
					break
				}
				if n == 100 {
					t.Fatalf("%s never finishes", cmd)
				}
				killed := p.files()
				for path, complete := range after {
					if killed[path] != before[path] && killed[path] != complete {
						t.Errorf("%s, killed at %s %d, left %s as %v", w.name, call, n, path, killed[path])
					}
				}
				p.expect(0, w.command) // What a kill leaves is in no later run's way.
			}
		}
	}
}
