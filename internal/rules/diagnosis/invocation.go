package diagnosis

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Invocation is one command line of a container: its command, a hook or a probe.
type Invocation struct {
	Container *startup.Container
	Run       *startup.Run
}

// CommandOf returns the invocation of a container's own command.
func CommandOf(c *startup.Container) Invocation {
	return Invocation{c, c.Main()}
}

// IsCommand reports whether this is the container's own command, and no hook or probe.
func (in Invocation) IsCommand() bool {
	return in.Run.Purpose == startup.Command
}

// Actor begins a sentence about the command line.
func (in Invocation) Actor() string {
	switch {
	case in.Container.Name == "" && in.IsCommand():
		return "The container"
	case in.Run.Purpose == startup.PostStart || in.Run.Purpose == startup.PreStop:
		return fmt.Sprintf("The %s hook of container %s", in.Run.Purpose, in.Container.Name)
	case !in.IsCommand():
		return fmt.Sprintf("The %s of container %s", in.Run.Purpose, in.Container.Name)
	case in.Container.Role == workload.Init:
		return "Init container " + in.Container.Name
	default:
		return "Container " + in.Container.Name
	}
}

// fails is the harm of a command line that ends in a fault.
func (in Invocation) fails(fault *shell.Fault) Harm {
	if in.isFirstItem(fault) && (fault.Kind == shell.NotFound || fault.Kind == shell.NotExecutable) {
		return in.refused(fault.Kind)
	}
	return in.exits()
}

// isFirstItem reports whether the word at fault is the program that the runtime itself starts.
func (in Invocation) isFirstItem(fault *shell.Fault) bool {
	return fault.Call.Script == nil && fault.Word.Text == in.Run.Argv[0].Text
}

// unstartable is the harm of a first item that cannot be a program.
func (in Invocation) unstartable() Harm {
	h := in.refused(shell.NotFound)
	if in.Run.Succeeds != vfs.No {
		h.Severity = finding.Warning
	}
	return h
}

// refused is the harm of a program that the runtime cannot start.
func (in Invocation) refused(kind shell.FaultKind) Harm {
	reason := "executable file not found in $PATH"
	if strings.Contains(in.Run.Argv[0].Text, "/") {
		if reason = "no such file or directory"; kind == shell.NotExecutable {
			reason = "permission denied"
		}
	}
	return in.ends(fmt.Sprintf("The container cannot be started: %sRunContainerError, %q.", in.phase(), reason))
}

// exits is the harm of a command line that ends with an error.
func (in Invocation) exits() Harm {
	return in.ends("The container exits with an error: " + in.phase() + "CrashLoopBackOff.")
}

// phase is what kubectl puts before the state of a container that starts before the main ones.
func (in Invocation) phase() string {
	if in.Container.Role != workload.Main {
		return "Init:"
	}
	return ""
}

// ends is the harm of a failed command line. The symptom is that of a container's own command.
func (in Invocation) ends(symptom string) Harm {
	// A liveness probe and a preStop hook only come into play once the pod may be Ready.
	h := Harm{Severity: finding.Error, Stops: true, NeverReady: in.Run.Purpose != startup.Liveness && in.Run.Purpose != startup.PreStop}
	switch in.Run.Purpose {
	case startup.Command:
		h.Symptom, h.NeverReady = symptom, !in.Container.OutlivesFailure()
	case startup.PostStart:
		h.Symptom = "The kubelet kills the container: FailedPostStartHook."
	case startup.PreStop:
		h.Severity, h.Symptom = finding.Warning, "The container is stopped without the hook's work: FailedPreStopHook."
	case startup.Readiness, startup.Startup:
		h.Symptom = "The probe never passes, so the pod never gets ready: event Unhealthy."
	case startup.Liveness:
		h.Symptom = "The probe never passes, and the kubelet may restart the container for it: event Unhealthy."
	}
	return h
}

// suspected is the harm of a command line that looks wrong: an error only where the walk saw it fail.
func (in Invocation) suspected(symptom string) Harm {
	for _, fault := range in.Run.Faults {
		if fault.Fatal {
			return in.fails(fault)
		}
	}
	return Harm{Severity: finding.Warning, Symptom: symptom, Stops: true}
}

func (in Invocation) loopsForever() Harm {
	if in.Container.Role == workload.Init {
		return Harm{Severity: finding.Error, Stops: true, NeverReady: true, Symptom: "The script tries again for ever, so the pod stays in Init."}
	}
	return Harm{Severity: finding.Warning, Stops: true, Symptom: "The script tries again for ever."}
}

// Image names the container's image for a message.
func (in Invocation) Image() string {
	return "image " + in.Container.Image
}

// ImageCommand returns the image's ENTRYPOINT and CMD. Both are empty when it is unknown.
func ImageCommand(c *startup.Container) (entrypoint, cmd []string) {
	if c.Facts == nil || c.Facts.Config == nil {
		return nil, nil
	}
	return c.Facts.Config.Program(), c.Facts.Config.Cmd
}

// IsServer reports whether a container is meant to keep running, and is restarted whenever it ends.
func IsServer(c *startup.Container) bool {
	policy := c.Pod.Spec.TextOf("restartPolicy")
	restarts := (policy == "" || policy == "Always") && !c.Pod.Omits(workload.Parameters)
	return c.Role == workload.Sidecar || c.Role == workload.Main && restarts
}
