package trace

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
)

// failing is the container that a live pod's status shows to be at fault. It is zero if there is none.
type failing struct {
	index int
	state string
}

// failingIn returns the first container that has failed, or else the first that runs and is not ready.
func failingIn(w *startup.Walk) failing {
	status := w.Pod.Resource.Root().Get("status")
	statuses := slices.Concat(status.Get("initContainerStatuses").Items(), status.Get("containerStatuses").Items())
	for _, describe := range []func(manifest.Value) string{failure, unreadiness} {
		for i, c := range w.Containers {
			for _, s := range statuses {
				if s.TextOf("name") == c.Name && describe(s) != "" {
					return failing{i, describe(s)}
				}
			}
		}
	}
	return failing{}
}

// failure tells how a container's status has failed, or is "". It leaves out the messages, which may quote a Secret.
func failure(status manifest.Value) string {
	waiting, last := status.TextOf("state", "waiting", "reason"), badEnd(status.Get("lastState"))
	switch isReady, _ := status.Get("ready").Bool(); {
	case isReady:
		return ""
	case waiting != "" && waiting != "PodInitializing" && waiting != "ContainerCreating":
		return joined(waiting, last)
	case status.Has("state", "running") && last != "":
		return joined("running again", last)
	default:
		return badEnd(status.Get("state"))
	}
}

func joined(state, last string) string {
	if last == "" {
		return state
	}
	return state + "; it last " + last
}

func badEnd(state manifest.Value) string {
	if code, _ := state.Get("terminated", "exitCode").Int(); code != 0 {
		return fmt.Sprintf("ended with exit code %d (%s)", code, state.TextOf("terminated", "reason"))
	}
	return ""
}

func unreadiness(status manifest.Value) string {
	if isReady, _ := status.Get("ready").Bool(); !isReady && status.Has("state", "running") {
		return "running, and not ready"
	}
	return ""
}
