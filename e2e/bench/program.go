//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// firstCommit is podmend with half of today's rules. No later one may be slower.
const firstCommit = "b0c0f07"

// program is the name of what is measured.
type program string

const (
	podmend      program = "podmend"
	firstPodmend program = "podmend-" + firstCommit
	noop         program = "noop"
	kubeScore    program = "kube-score"
	kustomize    program = "kustomize"
)

// locate returns the path of a program's copy, as if it were unpacked from an archive. A file that
// the linker has just written is cached in smaller pieces, and takes up to a sixth longer to start.
func (b bench) locate(p program) (string, error) {
	installed := filepath.Join(b.scratch, string(p))
	if exists(installed) {
		return installed, nil
	}
	built, err := b.find(p)
	if err != nil {
		return "", err
	}
	return installed, runIn(".", "cp", built, installed)
}

// find builds a baseline that is not there.
func (b bench) find(p program) (string, error) {
	if p == podmend {
		return b.podmend, nil
	}
	if path := filepath.Join(b.baselines, string(p)); b.baselines != "" && exists(path) {
		return path, nil
	}
	log.Printf("building %s", p)
	path := filepath.Join(b.scratch, string(p)+"-built")
	return path, p.build(path)
}

func (p program) build(path string) error {
	switch p {
	case noop:
		return runIn(".", "go", "build", "-o", path, "./e2e/bench/noop")
	case firstPodmend:
		source := path + "-source"
		if err := runIn(".", "git", "clone", "--shared", "--no-checkout", ".", source); err != nil {
			return err
		}
		if err := runIn(source, "git", "checkout", firstCommit); err != nil {
			return err
		}
		return runIn(source, "go", "build", "-o", path, "./fn/podmend")
	default:
		return runIn(filepath.Join("tools", string(p)), "go", "build", "-o", path, "tool")
	}
}

func runIn(dir, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	// Releases are built without cgo, which would add the dynamic loader to each start.
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
