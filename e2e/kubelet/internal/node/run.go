package node

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/e2e/internal/controlplane"
)

// Outcome is what became of a pod.
type Outcome struct {
	// Works tells that the pod started and its main containers did their work.
	Works bool `json:"works"`
	// Account has what kubectl would show: states, warning events, then logs.
	Account []string `json:"account"`
	// Symptoms are the failures that had been reported when the first one was seen.
	Symptoms []Symptom `json:"symptoms,omitempty"`
}

// Run applies a manifest, runs one pod of its last object, and removes that pod.
// An error is trouble with the cluster, never a fault of the manifest.
func (n *Node) Run(ctx context.Context, manifest string) (Outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	r, err := n.newRun(manifest)
	if err != nil {
		return Outcome{}, err
	}
	if err := r.isolateHostPaths(n.api.CA); err != nil {
		return Outcome{}, err
	}
	err = n.tryPolicy(ctx, r)
	if outcome, ok := refusal(err, r.workload); ok {
		return outcome, nil
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("try the namespace's policy: %w", err)
	}
	for _, object := range append(r.objects, r.pod) {
		err := n.create(ctx, object)
		if outcome, ok := refusal(err, r.nameOf(object)); ok {
			return outcome, nil
		}
		if err == nil {
			err = n.reconcile(ctx, object)
		}
		if err != nil {
			return Outcome{}, fmt.Errorf("create %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	outcome, err := n.observe(ctx, r.pod.GetNamespace())
	if err != nil {
		return Outcome{}, err
	}
	for i := range outcome.Symptoms {
		outcome.Symptoms[i].Object = r.workload
	}
	outcome.Account = append(outcome.Account, logs(r.pod.GetNamespace())...)
	return outcome, n.api.Send(ctx, http.MethodDelete, collection(r.pod)+"/"+r.pod.GetName(), nil)
}

// refusal tells a fault of an object, or admission's no to it, from trouble in the server.
func refusal(err error, object Object) (Outcome, bool) {
	status, ok := errors.AsType[*controlplane.StatusError](err)
	if !ok || !status.Refused() && status.Code != http.StatusForbidden {
		return Outcome{}, false
	}
	return Outcome{
		Account:  []string{"refused: " + status.Message},
		Symptoms: []Symptom{{Object: object, Code: status.Code, Message: status.Message}},
	}, true
}

// reconcile does a controller's work for a new object that needs one.
func (n *Node) reconcile(ctx context.Context, object *yaml.RNode) error {
	switch object.GetKind() {
	case "PersistentVolumeClaim":
		return n.bind(ctx, object)
	case "ResourceQuota":
		return n.enforce(ctx, object)
	default:
		return nil
	}
}

// ManagedBy is the label by which an object says that Helm applies it.
const ManagedBy = "app.kubernetes.io/managed-by"

// create refuses unknown fields as kubectl does, or drops them as Helm does.
func (n *Node) create(ctx context.Context, object *yaml.RNode) error {
	body, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	validation := "Strict"
	if object.GetLabels()[ManagedBy] == "Helm" {
		validation = "Ignore"
	}
	return n.api.Send(ctx, http.MethodPost, collection(object)+"?fieldValidation="+validation, body)
}

// observe follows the namespace's one pod until its fate is plain.
func (n *Node) observe(ctx context.Context, namespace string) (Outcome, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	pods, events := make(chan pod), make(chan event)
	base := "/api/v1/namespaces/" + namespace
	go func() { cancel(controlplane.Watch(ctx, n.api, base+"/pods", pods)) }()
	go func() { cancel(controlplane.Watch(ctx, n.api, base+"/events", events)) }()

	var seen observation
	for !seen.decided() {
		select {
		case seen.pod = <-pods:
		case e := <-events:
			seen.add(e)
		case <-ctx.Done():
			return Outcome{}, fmt.Errorf("no verdict in %s on %q: %w", namespace, seen.account(), context.Cause(ctx))
		}
	}
	return Outcome{Works: !seen.fails(), Account: seen.account(), Symptoms: seen.symptoms()}, nil
}

// logs returns what the namespace's containers printed, as far as it can be read.
func logs(namespace string) []string {
	const stampFields = 3 // time, stream and tag
	files, _ := filepath.Glob("/var/log/pods/" + namespace + "_*/*/*.log")
	var lines []string
	for _, file := range files {
		text, _ := os.ReadFile(file)
		for line := range strings.Lines(string(text)) {
			fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", stampFields+1)
			lines = append(lines, fmt.Sprintf("log of %s: %.300q", filepath.Base(filepath.Dir(file)), fields[len(fields)-1]))
		}
	}
	return lines
}
