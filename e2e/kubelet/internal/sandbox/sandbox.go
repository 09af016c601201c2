//go:build linux

// Package sandbox runs the calling program again, sealed off from the machine:
// in mount, network, process, host name, IPC and cgroup namespaces of its own,
// on a root file system in memory. A kubelet can then do what kubelets do to a
// node, and all of it ends with the sandbox's first process.
package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// What the sandbox offers to the program inside.
const (
	// Bin is first on PATH: the place for programs among a [Spec]'s files.
	Bin = "/opt/bin"
	// Out is the only folder of the machine that can be written.
	Out = "/out"
	// Address is a second address of the loopback interface, since Kubernetes
	// refuses 127.0.0.1 for a node. No route leads out.
	Address = "192.0.2.1"
	// Hostname is the sandbox's host name.
	Hostname = "node"
)

const (
	self       = "/proc/self/exe"
	specEnv    = "PODMEND_SANDBOX_SPEC"
	insideEnv  = "PODMEND_SANDBOX_INSIDE"
	systemPath = "/usr/sbin:/usr/bin"
	namespaces = syscall.CLONE_NEWNS | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID |
		syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC | syscall.CLONE_NEWCGROUP
)

// Spec says what a sandbox sees of the machine, besides a read-only /usr.
type Spec struct {
	// Files maps paths in the sandbox to files and folders of the machine, by their absolute paths. They are read-only.
	Files map[string]string
	// Out is the absolute path of the folder that appears at [Out].
	Out string
	// MountPoint is an empty folder. The machine never sees anything in it.
	MountPoint string
}

// Main calls outside, which is expected to call [Run], or inside when this
// process is the one in the sandbox. It returns their exit status.
func Main(outside, inside func() (int, error)) (int, error) {
	if spec := os.Getenv(specEnv); spec != "" {
		return initialise(spec)
	}
	if os.Getenv(insideEnv) != "" {
		return inside()
	}
	return outside()
}

// Run starts this program with the same arguments in a sandbox, and returns its
// exit status. When it ends or ctx does, every process, mount and cgroup of the
// sandbox goes.
func Run(ctx context.Context, spec Spec) (status int, err error) {
	encoded, err := json.Marshal(spec)
	if err != nil {
		return 0, err
	}
	cmd := exec.CommandContext(ctx, self, os.Args[1:]...)
	cmd.Env = []string{"PATH=" + Bin + ":" + systemPath, specEnv + "=" + string(encoded)}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// A group of its own leaves the terminal's interrupt to us, who clean up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: namespaces, Pdeathsig: syscall.SIGKILL, Setpgid: true}

	// Pdeathsig fires when the starting thread ends, not the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	groups, err := newCgroups()
	defer func() { err = errors.Join(err, groups.remove()) }()
	if err != nil {
		return 0, err
	}
	if err := groups.start(cmd); err != nil {
		return 0, fmt.Errorf("start the sandbox: %w", err)
	}
	err = cmd.Wait()
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if cmd.ProcessState.Exited() {
		return cmd.ProcessState.ExitCode(), nil
	}
	return 0, err
}

// initialise is process 1 of the sandbox. It does the work in a child, because
// container shims orphan themselves and someone has to reap them.
func initialise(encoded string) (int, error) {
	if os.Getpid() != 1 {
		return 0, errors.New(specEnv + " is set outside a sandbox")
	}
	var spec Spec
	if err := json.Unmarshal([]byte(encoded), &spec); err != nil {
		return 0, err
	}
	if err := enterRoot(spec); err != nil {
		return 0, fmt.Errorf("set up the sandbox: %w", err)
	}
	child, err := os.StartProcess(self, os.Args, &os.ProcAttr{
		Env:   []string{"PATH=" + os.Getenv("PATH"), "HOME=/root", insideEnv + "=1"},
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
	})
	if err != nil {
		return 0, err
	}
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return 0, err
		case pid == child.Pid && status.Signaled():
			return 0, fmt.Errorf("the sandboxed process ended: %v", status.Signal())
		case pid == child.Pid:
			return status.ExitStatus(), nil
		}
	}
}
