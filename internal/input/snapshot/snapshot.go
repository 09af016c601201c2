// Package snapshot reads a cluster through the user's kubectl, and writes a ClusterSnapshot of it.
package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/facts/cluster"
)

// Options say what to read.
type Options struct {
	// Context is one of the kubeconfig's, or "" for its current one.
	Context string
	// Namespaces is empty for all.
	Namespaces []string
	// Stdin and Stderr serve a login that asks the user something.
	Stdin  io.Reader
	Stderr io.Writer
}

// Taken is a snapshot, and what it lacks.
type Taken struct {
	Text    []byte
	Objects int
	// Omissions are the kinds that are not complete.
	Omissions []Omission
}

// Omission is a kind that could not be listed in full.
type Omission struct {
	Kind string
	// Reason is a lower-case phrase.
	Reason string
}

// Take reads the cluster. The same objects give the same bytes.
func Take(ctx context.Context, o Options) (*Taken, error) {
	k, version, err := connect(ctx, o)
	if err != nil {
		return nil, err
	}
	namespaces := slices.Compact(slices.Sorted(slices.Values(o.Namespaces)))
	taken := &Taken{}
	var complete []string
	var objects bytes.Buffer
	for _, kind := range cluster.Kinds() {
		items, err := k.listAll(ctx, kind, namespaces)
		if refused, ok := errors.AsType[refusal](err); ok {
			taken.Omissions = append(taken.Omissions, Omission{cluster.BareKind(kind), string(refused)})
		} else if err != nil {
			return nil, fmt.Errorf("listing %s: %w", apis[kind].resource, err)
		} else {
			complete = append(complete, cluster.BareKind(kind))
		}
		slices.SortFunc(items, func(a, b item) int { return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name)) })
		for _, item := range items {
			writeIndented(&objects, item.text)
		}
		taken.Objects += len(items)
	}
	if len(complete) == 0 && taken.Objects == 0 {
		return nil, errors.New("you may list nothing that a snapshot holds; name your namespaces with --namespace")
	}
	taken.Text, err = document(version, complete, namespaces, objects.Bytes())
	return taken, err
}

// listAll returns as much of a kind as the user may read. With a [refusal], that is not all.
func (k kubectl) listAll(ctx context.Context, kind string, namespaces []string) ([]item, error) {
	if len(namespaces) > 0 && !cluster.IsGlobal(kind) {
		return each(namespaces, func(namespace string) ([]item, error) { return k.list(ctx, kind, namespace) })
	}
	items, err := k.list(ctx, kind, "")
	if kind == cluster.KindNamespace && errors.Is(err, errForbidden) {
		// Whoever may use a namespace may mostly read its object too.
		own, ownErr := each(namespaces, func(name string) ([]item, error) { return k.getOne(ctx, kind, name) })
		if _, refused := errors.AsType[refusal](ownErr); ownErr != nil && !refused {
			return nil, ownErr
		}
		return own, err
	}
	return items, err
}

// each goes on after a refusal, and returns the last.
func each(namespaces []string, read func(namespace string) ([]item, error)) (all []item, refused error) {
	for _, namespace := range namespaces {
		items, err := read(namespace)
		if _, ok := errors.AsType[refusal](err); ok {
			refused = err
		} else if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, refused
}

// item is one object, cut and written as a YAML list of one.
type item struct{ namespace, name, text string }

func readItem(kind string, decoder *json.Decoder) (item, error) {
	api := apis[kind]
	o := api.newObject()
	if err := decoder.Decode(o); err != nil {
		return item{}, err
	}
	o.tidy()
	h := o.common()
	h.keepMarks(kind)
	h.APIVersion, h.Kind = api.version, cluster.BareKind(kind)
	text, err := yaml.Marshal([]object{o})
	return item{h.Metadata.Namespace, h.Metadata.Name, string(text)}, err
}

const header = `# Written by podmend snapshot.
apiVersion: ` + cluster.SnapshotAPIVersion + `
kind: ` + cluster.SnapshotKind + `
metadata:
  name: cluster
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
`

func document(version string, complete, namespaces []string, objects []byte) ([]byte, error) {
	scope, err := yaml.Marshal(struct {
		KubernetesVersion string   `json:"kubernetesVersion"`
		Complete          []string `json:"complete,omitempty"`
		Namespaces        []string `json:"namespaces,omitempty"`
	}{version, complete, namespaces})
	text := bytes.NewBufferString(header)
	writeIndented(text, string(scope))
	if len(objects) > 0 {
		text.WriteString("  objects:\n")
		text.Write(objects)
	}
	return text.Bytes(), err
}

func writeIndented(to *bytes.Buffer, text string) {
	for line := range strings.Lines(text) {
		to.WriteString("  ")
		to.WriteString(line)
	}
}
