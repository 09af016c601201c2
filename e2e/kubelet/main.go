//go:build linux

// Kubelet holds podmend's predictions against a real kubelet, in a sandbox that
// leaves nothing behind. It needs root. See docs/kubelet.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/podmend/podmend/e2e/internal/controlplane"
	"github.com/podmend/podmend/e2e/kubelet/internal/generate"
	"github.com/podmend/podmend/e2e/kubelet/internal/node"
	"github.com/podmend/podmend/e2e/kubelet/internal/sandbox"
	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

const (
	exitShort   = 1 // podmend fell short
	exitTrouble = 2 // nothing is known about podmend

	programPackage = "github.com/podmend/podmend/e2e/kubelet/internal/standin/program"
	programPath    = "/opt/standin/program"
)

type options struct {
	podmend, out string
	seed         uint64
	first, count uint64
	parallel     int
	scripted     int
	servers      string
	reuse        bool
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.podmend, "podmend", "bin/podmend", "the `program` to judge")
	flag.StringVar(&o.out, "out", ".cache/kubelet", "the `folder` for disagreements, outcomes and logs")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the images and pods")
	flag.Uint64Var(&o.first, "first", 1, "the `number` of the first pod")
	flag.Uint64Var(&o.count, "count", 500, "how many pods to generate")
	flag.IntVar(&o.parallel, "parallel", 24, "how many pods to run at once")
	flag.IntVar(&o.scripted, "scripted", generate.UsualScriptedShare, "the `percentage` of pods whose image has an entrypoint script")
	flag.StringVar(&o.servers, "servers", "", "try real servers in place of generated pods, from this `folder` of tools/debian-programs")
	flag.BoolVar(&o.reuse, "reuse", false, "run only the pods whose outcome is not saved in the output folder")
	flag.Parse()
	if flag.NArg() > 0 || o.parallel < 1 {
		flag.Usage()
		os.Exit(exitTrouble)
	}

	status, err := sandbox.Main(o.enterSandbox, o.compare)
	if err != nil {
		log.Print(err)
		status = exitTrouble
	}
	os.Exit(status)
}

// enterSandbox gathers what the comparison needs of this machine.
func (o *options) enterSandbox() (status int, err error) {
	if os.Geteuid() != 0 {
		return 0, errors.New("this needs root, to make namespaces and run a kubelet in them")
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	spec := sandbox.Spec{}
	if spec.Files, err = o.findPrograms(); err != nil {
		return 0, err
	}
	if o.servers != "" {
		if spec.Files[packagesPath], err = filepath.Abs(o.servers); err != nil {
			return 0, err
		}
	}
	if spec.Out, err = filepath.Abs(o.out); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(spec.Out, 0o755); err != nil {
		return 0, err
	}
	scratch, err := os.MkdirTemp("", "podmend-kubelet-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	spec.MountPoint = filepath.Join(scratch, "root")
	spec.Files[programPath] = filepath.Join(scratch, "program")
	spec.Files[standin.PackageList] = standin.PackageList
	if err := errors.Join(os.Mkdir(spec.MountPoint, 0o755), buildProgram(spec.Files[programPath])); err != nil {
		return 0, err
	}
	return sandbox.Run(ctx, spec)
}

// findPrograms maps the programs' paths in the sandbox to those on this machine.
func (o *options) findPrograms() (map[string]string, error) {
	files := map[string]string{}
	find := func(name, program string, search func(string) (string, error)) error {
		found, err := search(program)
		if err == nil {
			files[filepath.Join(sandbox.Bin, name)], err = filepath.Abs(found)
		}
		return err
	}
	missing := find("podmend", o.podmend, exec.LookPath)
	for _, name := range node.Programs {
		missing = errors.Join(missing, find(name, name, controlplane.Find))
	}
	if missing != nil {
		return nil, fmt.Errorf("%w\nthe cluster's programs are sought in $KUBERNETES_BIN, then on PATH: see docs/kubelet.md", missing)
	}
	return files, nil
}

func buildProgram(output string) error {
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o", output, programPackage)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if text, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the stand-in program: %w\n%s", err, text)
	}
	return nil
}
