package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/manifest"
)

const (
	snapshotFile  = "podmend.cluster.yaml"
	snapshotStart = "apiVersion: podmend.dev/v1alpha1\nkind: ClusterSnapshot\nmetadata: {name: prod}\n"
)

const sampleSnapshot = snapshotStart + `spec:
  kubernetesVersion: v1.33.4-eks-1552ad0
  complete: [Node, Namespace, StorageClass, Secret]
  namespaces: [shop]
  objects:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a
      labels: {kubernetes.io/arch: arm64, cloud.google.com/gke-os-distribution: cos}
    spec:
      taints: [{key: gpu, value: "true", effect: NoSchedule}, {key: node.kubernetes.io/not-ready, effect: NoExecute}]
    status:
      allocatable: {cpu: 1930m, memory: 7Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata: {name: b}
    status:
      nodeInfo: {architecture: amd64, operatingSystem: linux, osImage: Ubuntu 22.04.4 LTS, containerRuntimeVersion: "containerd://2.0.1"}
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {openshift.io/sa.scc.uid-range: 1000/10}}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}, provisioner: ebs.csi.aws.com}
  - {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, data: {password: ""}}
`

func readSnapshotText(text string) (*Snapshot, []*manifest.Resource, error) {
	stream, err := manifest.Parse(snapshotFile, text)
	if err != nil {
		return nil, nil, err
	}
	s, err := ReadSnapshot(snapshotFile, stream.Resources())
	return s, stream.Resources(), err
}

func TestSnapshotFaults(t *testing.T) {
	for _, test := range []struct{ old, now, want string }{
		{"kind: ClusterSnapshot", "kind: List of nodes", ":2:7: expected a ClusterSnapshot"},
		{"v1alpha1", "v2", ":1:13: the apiVersion of a ClusterSnapshot must be"},
		{"[Node,", "[nodes,", `:6:14: "nodes" is no kind; did you mean Node?`},
		{"kind: Secret", "kind: secret", `:25:28: "secret" is no kind; did you mean Secret?`},
		{"storage.k8s.io/v1", "v1", ":24:18: the apiVersion of a StorageClass is storage.k8s.io/v1"},
		{"name: b", "name: a", ":18:5: the snapshot has Node a twice"},
		{"v1, kind: Secret", "example.com/v1, kind: Secrets", "<nil>"},
	} {
		_, _, err := readSnapshotText(strings.Replace(sampleSnapshot, test.old, test.now, 1))
		if !strings.HasPrefix(strings.TrimPrefix(fmt.Sprint(err), snapshotFile), test.want) {
			t.Errorf("with %s: got %v, want %s", test.now, err, test.want)
		}
	}
}

// FuzzReadSnapshot checks that a fault has a place, that a snapshot has each object which it lists, and that reading is repeatable.
func FuzzReadSnapshot(f *testing.F) {
	for _, seed := range []string{
		sampleSnapshot,
		sampleSnapshot + "---\n" + sampleSnapshot,
		sampleSnapshot + "---\n" + snapshotStart,
		"\ufeff" + strings.ReplaceAll(sampleSnapshot, "\n", "\r\n"),
		snapshotStart + "spec: {complete: [nodes], objects: [&a {apiVersion: v1, kind: Node, metadata: {name: a}}, {<<: *a}]}",
		snapshotStart + "spec: {objects: [&a {apiVersion: v1, kind: Node, metadata: {name: a}}, *a, null]}",
		`{"apiVersion": "podmend.dev/v1alpha1", "kind": "ClusterSnapshot", "spec": {"kubernetesVersion": 1.30, "namespaces": [""]}}`,
		"apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: Node, metadata: {name: a}}]\n",
		"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, documents, err := readSnapshotText(text)
		again, _, errAgain := readSnapshotText(text)
		if first, second := fmt.Sprint(err, platformsOf(s)), fmt.Sprint(errAgain, platformsOf(again)); first != second {
			t.Fatalf("got %s, and then %s", first, second)
		}
		if err != nil {
			fault, ok := errors.AsType[*manifest.Error](err)
			if !strings.HasPrefix(err.Error(), snapshotFile) || len(documents) > 0 && (!ok || fault.Line == 0) {
				t.Fatalf("%q lacks its file or line", err)
			}
			return
		}
		var nodes int
		for _, object := range documents[0].Root().Get("spec", "objects").Items() {
			n := nameOf(object.Embedded())
			found := s.Find(n.kind, n.namespace, n.name)
			if !s.Holds(found) || !slices.Contains(s.List(n.kind, n.namespace), found) || s.Lacks(n.kind, n.namespace, n.name) || s.Lacks(n.kind, "", n.name) {
				t.Fatalf("the snapshot lost %v", n)
			}
			if n.kind == KindNode && s.Covers(KindNode, "") {
				nodes++
			}
		}
		if pooled := len(slices.Concat(Cluster{}.With(s).Pools()...)); pooled != nodes {
			t.Fatalf("the pools have %d of %d nodes", pooled, nodes)
		}
	})
}

// platformsOf tells where a pod that asks for nothing may run.
func platformsOf(s *Snapshot) string {
	c := Cluster{}.With(s).Placing(Placement{})
	return fmt.Sprint(c.Version, c.OpenShift, c.Nodes([]Term{nil}))
}
