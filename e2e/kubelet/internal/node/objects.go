package node

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	k8syaml "sigs.k8s.io/yaml"
)

var documentSeparator = regexp.MustCompile(`(?m)^---\s*$`)

// Parse reads a stream of objects by the rules of kubectl, which are those of YAML 1.1.
func Parse(stream string) ([]*yaml.RNode, error) {
	var objects []*yaml.RNode
	for _, document := range documentSeparator.Split(stream, -1) {
		text, err := k8syaml.YAMLToJSON([]byte(document))
		if err != nil {
			return nil, err
		}
		object, err := yaml.Parse(string(text))
		if err != nil {
			return nil, err
		}
		if !object.IsNilOrEmpty() {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// literal parses an object that this package wrote itself.
func literal(format string, args ...any) *yaml.RNode {
	return yaml.MustParse(fmt.Sprintf(format, args...))
}

// collection returns the API path under which an object is made.
func collection(object *yaml.RNode) string {
	path := "/apis/" + object.GetApiVersion()
	if object.GetApiVersion() == "v1" {
		path = "/api/v1"
	}
	if namespace := object.GetNamespace(); namespace != "" {
		path += "/namespaces/" + namespace
	}
	return path + "/" + strings.ToLower(object.GetKind()) + "s"
}

// run is a manifest made ready for the API server, apart from every other.
type run struct {
	id       string
	objects  []*yaml.RNode // in the order to make them, without the pod
	pod      *yaml.RNode
	workload Object      // what the pod was made from
	policy   *yaml.RNode // the manifest's own Namespace, if it has one
}

// nameOf returns the name under which the manifest has an object.
func (r *run) nameOf(object *yaml.RNode) Object {
	if object == r.pod {
		return r.workload
	}
	return Object{object.GetKind(), object.GetName()}
}

// newRun gives the manifest's namespaces names of this run, and makes a pod of its last object.
func (n *Node) newRun(manifest string) (*run, error) {
	objects, err := Parse(manifest)
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 {
		return nil, errors.New("the manifest is empty")
	}
	number := n.runs.Add(1)
	r := &run{id: fmt.Sprint("run", number)}
	if i := slices.IndexFunc(objects, func(object *yaml.RNode) bool { return object.GetKind() == "Namespace" }); i >= 0 {
		r.policy = objects[i]
		objects = slices.Delete(objects, i, i+1)
	}
	var namespaces []string
	for _, object := range objects {
		namespace := r.id + "-" + cmp.Or(object.GetNamespace(), "default")
		if err := object.SetNamespace(namespace); err != nil {
			return nil, err
		}
		if !slices.Contains(namespaces, namespace) {
			namespaces = append(namespaces, namespace)
			r.objects = append(r.objects, literal("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", namespace))
		}
	}
	workload := objects[len(objects)-1]
	r.workload = r.nameOf(workload)
	if r.pod, err = podOf(workload, n.options.Name); err != nil {
		return nil, err
	}
	if err := separateProbedPorts(r.pod, fmt.Sprintf("127.1.%d.%d", number>>8&0xff, number&0xff)); err != nil {
		return nil, err
	}
	if workload.GetKind() == "Pod" {
		objects = objects[:len(objects)-1]
	}
	r.objects = slices.Concat(r.objects, namespaceDefaults(workload.GetNamespace(), n.api.CA, objects), objects)
	return r, nil
}

// separateProbedPorts gives the ports of a pod that keeps running an address of their own.
// The kubelet would otherwise reject its next run while this one is being removed.
func separateProbedPorts(pod *yaml.RNode, hostIP string) error {
	main, _ := pod.Pipe(yaml.Lookup("spec", "containers", "0")) // A malformed pod is the API server's to refuse.
	if main == nil || main.Field("ports") == nil || main.Field("startupProbe") == nil && main.Field("readinessProbe") == nil {
		return nil
	}
	return main.Field("ports").Value.VisitElements(func(port *yaml.RNode) error { return port.SetMapField(yaml.NewStringRNode(hostIP), "hostIP") })
}

// namespaceDefaults returns what the controller manager would add to a namespace.
func namespaceDefaults(namespace, certificate string, given []*yaml.RNode) []*yaml.RNode {
	defaults := []*yaml.RNode{
		literal("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %s}}", namespace),
		literal("{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: %s}, data: {ca.crt: %q}}", namespace, certificate),
	}
	return slices.DeleteFunc(defaults, func(object *yaml.RNode) bool {
		return slices.ContainsFunc(given, func(other *yaml.RNode) bool {
			return collection(other) == collection(object) && other.GetName() == object.GetName()
		})
	})
}

// podOf returns a pod of the workload that runs once, on the node and its network.
func podOf(workload *yaml.RNode, node string) (*yaml.RNode, error) {
	spec, err := workload.Pipe(yaml.LookupFirstMatch([][]string{{"spec", "jobTemplate", "spec", "template", "spec"}, {"spec", "template", "spec"}, {"spec"}}))
	if err != nil {
		return nil, err
	}
	if spec == nil {
		return nil, fmt.Errorf("the last object, a %s, holds no pod", workload.GetKind())
	}
	spec = spec.Copy()
	overrides := literal("{nodeName: %s, hostNetwork: true, restartPolicy: Never, terminationGracePeriodSeconds: 0}", node)
	err = overrides.VisitFields(func(field *yaml.MapNode) error {
		return spec.SetMapField(field.Value, yaml.GetValue(field.Key))
	})
	pod := literal("{apiVersion: v1, kind: Pod, metadata: {name: pod, namespace: %s}}", workload.GetNamespace())
	return pod, errors.Join(err, pod.SetLabels(workload.GetLabels()), pod.SetMapField(spec, "spec"))
}
