package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/podmend/podmend/e2e/kubelet/internal/generate"
	"github.com/podmend/podmend/e2e/kubelet/internal/node"
	"github.com/podmend/podmend/e2e/kubelet/internal/servers"
)

// TryServer is [Try] for the pod of a real server. It makes no lock, so that podmend has only the image's profile.
func TryServer(ctx context.Context, pod servers.Pod, run Runner) (Trial, error) {
	t, err := try(ctx, generate.Case{Name: pod.Name, Manifest: pod.Manifest}, false, run)
	// A server never ends, so its probe stands in for the exit code: it asks whether the server does its work.
	for i, s := range t.original.Symptoms {
		if s.Step() == node.Probe {
			t.original.Symptoms[i].Reason = "Error"
		}
	}
	return t, err
}

// NewServerReport takes the trials of the pods, in their order. Any disagreement falls short.
func NewServerReport(pods []servers.Pod, trials []Trial) *Report {
	r := NewReport(nil, trials)
	for i, pod := range pods {
		if err := checkServer(pod, &trials[i]); err != nil {
			r.verdicts = append(r.verdicts, fmt.Sprintf("%-36sSHORT: %v", pod.Name, err))
			r.disagreements[serverShort] = append(r.disagreements[serverShort], &trials[i])
		}
	}
	return r
}

func checkServer(pod servers.Pod, t *Trial) error {
	switch found := slices.DeleteFunc(t.disagreements(), func(d disagreement) bool { return d == noRepair }); {
	case pod.Fails == nil && !t.original.Works:
		return errors.New("the pod fails")
	case pod.Fails != nil && (t.original.Works || !slices.ContainsFunc(t.original.Account, pod.Fails.MatchString)):
		return fmt.Errorf("the pod does not fail with /%s/", pod.Fails)
	case len(found) > 0:
		return errors.New(string(found[0]))
	default:
		return nil
	}
}
