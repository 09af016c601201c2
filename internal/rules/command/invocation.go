package command

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// invocation is one command line of a container: its command, a hook or a probe.
type invocation struct {
	c   *startup.Container
	run *startup.Run
}

// actor begins a sentence about the command line.
func (in invocation) actor() string {
	switch {
	case in.c.Name == "" && in.run.Purpose == startup.Command:
		return "The container"
	case in.run.Purpose == startup.PostStart || in.run.Purpose == startup.PreStop:
		return fmt.Sprintf("The %s hook of container %s", in.run.Purpose, in.c.Name)
	case in.run.Purpose != startup.Command:
		return fmt.Sprintf("The %s of container %s", in.run.Purpose, in.c.Name)
	case in.c.Role == workload.Init:
		return "Init container " + in.c.Name
	default:
		return "Container " + in.c.Name
	}
}

// fails is the harm of a command line that ends in a fault.
func (in invocation) fails(fault *shell.Fault) harm {
	if fault.Call.Script == nil && fault.Word.Text == in.run.Argv[0].Text && (fault.Kind == shell.NotFound || fault.Kind == shell.NotExecutable) {
		return in.refused(fault.Kind)
	}
	return in.exits()
}

// refused is the harm of a program that the runtime cannot start.
func (in invocation) refused(kind shell.FaultKind) harm {
	reason := "executable file not found in $PATH"
	if strings.Contains(in.run.Argv[0].Text, "/") {
		if reason = "no such file or directory"; kind == shell.NotExecutable {
			reason = "permission denied"
		}
	}
	return in.ends(fmt.Sprintf("The container cannot be started: %sRunContainerError, %q.", in.phase(), reason))
}

// exits is the harm of a command line that ends with an error.
func (in invocation) exits() harm {
	return in.ends("The container exits with an error: " + in.phase() + "CrashLoopBackOff.")
}

// phase is what kubectl puts before the state of a container that starts before the main ones.
func (in invocation) phase() string {
	if in.c.Role != workload.Main {
		return "Init:"
	}
	return ""
}

// ends is the harm of a failed command line. The symptom is that of a container's own command.
func (in invocation) ends(symptom string) harm {
	h := harm{severity: finding.Error, stops: true}
	switch in.run.Purpose {
	case startup.Command:
		h.symptom = symptom
	case startup.PostStart:
		h.symptom = "The kubelet kills the container: FailedPostStartHook."
	case startup.PreStop:
		h.severity, h.symptom = finding.Warning, "The container is stopped without the hook's work: FailedPreStopHook."
	case startup.Readiness, startup.Startup:
		h.symptom = "The probe never passes, so the pod never gets ready: event Unhealthy."
	case startup.Liveness:
		h.symptom = "The probe never passes, and the kubelet may restart the container for it: event Unhealthy."
	}
	return h
}

// suspected is the harm of a command line that looks wrong: an error only where the walk saw it fail.
func (in invocation) suspected(symptom string) harm {
	for _, fault := range in.run.Faults {
		if fault.Fatal {
			return in.fails(fault)
		}
	}
	return harm{severity: finding.Warning, symptom: symptom, stops: true}
}

func (in invocation) loopsForever() harm {
	if in.c.Role == workload.Init {
		return harm{severity: finding.Error, stops: true, symptom: "The script tries again for ever, so the pod stays in Init."}
	}
	return harm{severity: finding.Warning, stops: true, symptom: "The script tries again for ever."}
}

// image names the container's image for a message.
func (in invocation) image() string {
	return "image " + in.c.Image
}

var readable = strings.NewReplacer(shell.Unknown, "…", shell.UnknownDir, ".", "/..timestamp", "", "\r", `\r`, "\n", `\n`)

// show makes a text of the shell model fit for a message.
func show(text string) string {
	const longest = 120
	text = readable.Replace(text)
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}

// showWord gives a word as it is written, and what that comes to where the two differ.
func showWord(w shell.Word) string {
	if source := w.Source(); strings.Contains(source, "$") && source != w.Text {
		return fmt.Sprintf("%s (that is, %s)", show(source), cmp.Or(show(w.Text), "nothing"))
	}
	return show(w.Text)
}

// imageCommand returns the image's ENTRYPOINT and CMD. Both are empty when it is unknown.
func imageCommand(c *startup.Container) (entrypoint, cmd []string) {
	if c.Facts == nil || c.Facts.Config == nil {
		return nil, nil
	}
	return c.Facts.Config.Entrypoint, c.Facts.Config.Cmd
}

// isServer reports whether a container is meant to keep running, and is restarted whenever it ends.
func isServer(c *startup.Container) bool {
	policy := c.Pod.Spec.TextOf("restartPolicy")
	return c.Role == workload.Sidecar || c.Role == workload.Main && (policy == "" || policy == "Always") && !c.Pod.Templated
}
