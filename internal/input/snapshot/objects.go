package snapshot

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
)

// api says where the server keeps a kind, and which type holds what a snapshot keeps of it.
type api struct {
	version, resource string
	newObject         func() object
	// selector leaves out objects that no pod refers to.
	selector string
}

var apis = map[string]api{
	cluster.KindNode:          {"v1", "nodes", func() object { return new(node) }, ""},
	cluster.KindNamespace:     {"v1", "namespaces", func() object { return new(head) }, ""},
	cluster.KindStorageClass:  {"storage.k8s.io/v1", "storageclasses", func() object { return new(storageClass) }, ""},
	cluster.KindPriorityClass: {"scheduling.k8s.io/v1", "priorityclasses", func() object { return new(head) }, ""},
	cluster.KindRuntimeClass:  {"node.k8s.io/v1", "runtimeclasses", func() object { return new(head) }, ""},
	cluster.KindVolume:        {"v1", "persistentvolumes", func() object { return new(volume) }, ""},
	cluster.KindQuota:         {"v1", "resourcequotas", func() object { return new(policy) }, ""},
	cluster.KindLimitRange:    {"v1", "limitranges", func() object { return new(policy) }, ""},
	cluster.KindAccount:       {"v1", "serviceaccounts", func() object { return new(account) }, ""},
	cluster.KindConfigMap:     {"v1", "configmaps", func() object { return new(data) }, ""},
	// Helm's records are large, and each upgrade adds one.
	cluster.KindSecret:  {"v1", "secrets", func() object { return new(data) }, "type!=helm.sh/release.v1"},
	cluster.KindClaim:   {"v1", "persistentvolumeclaims", func() object { return new(claim) }, ""},
	cluster.KindService: {"v1", "services", func() object { return new(service) }, ""},
}

func (a api) path(namespace string) string {
	root := "/api"
	if strings.Contains(a.version, "/") {
		root = "/apis"
	}
	if namespace != "" {
		namespace = "namespaces/" + namespace
	}
	return path.Join(root, a.version, namespace, a.resource)
}

// object is what a snapshot keeps of an object. What its type has no field for is never decoded.
type object interface {
	// tidy drops what the type alone cannot.
	tidy()
	common() *head
}

// head is what all objects have.
type head struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace,omitempty"`
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
}

func (h *head) common() *head { return h }
func (*head) tidy()           {}

// keepMarks drops the labels and annotations that no rule reads. An annotation may hold a copy of the whole object.
func (h *head) keepMarks(kind string) {
	isUnread := func(key, _ string) bool { return !cluster.ReadsMark(kind, key) }
	maps.DeleteFunc(h.Metadata.Annotations, isUnread)
	if kind != cluster.KindNode && kind != cluster.KindNamespace {
		maps.DeleteFunc(h.Metadata.Labels, isUnread)
	}
}

// blank takes any value, and holds none of it.
type blank struct{}

func (*blank) UnmarshalJSON([]byte) error  { return nil }
func (blank) MarshalJSON() ([]byte, error) { return []byte(`""`), nil }

// present tells only that an object is there.
type present struct{}

// data is a ConfigMap or a Secret.
type data struct {
	head
	Type       string           `json:"type,omitempty"`
	Data       map[string]blank `json:"data,omitempty"`
	BinaryData map[string]blank `json:"binaryData,omitempty"`
}

type named struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

type account struct {
	head
	ImagePullSecrets []named `json:"imagePullSecrets,omitempty"`
	Automount        *bool   `json:"automountServiceAccountToken,omitempty"`
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

type node struct {
	head
	Spec struct {
		Taints []taint `json:"taints,omitempty"`
	} `json:"spec,omitzero"`
	Status struct {
		Allocatable map[string]string `json:"allocatable,omitempty"`
		NodeInfo    struct {
			Architecture    string `json:"architecture,omitempty"`
			OperatingSystem string `json:"operatingSystem,omitempty"`
			OSImage         string `json:"osImage,omitempty"`
			Runtime         string `json:"containerRuntimeVersion,omitempty"`
		} `json:"nodeInfo,omitzero"`
	} `json:"status,omitzero"`
}

func (n *node) tidy() {
	if n.Spec.Taints = slices.DeleteFunc(n.Spec.Taints, func(t taint) bool { return cluster.IsPassingTaint(t.Key) }); len(n.Spec.Taints) == 0 {
		n.Spec.Taints = nil
	}
}

type storageClass struct {
	head
	Provisioner string `json:"provisioner"`
}

// policy is a ResourceQuota or a LimitRange. What a quota has used is in its status.
type policy struct {
	head
	Spec json.RawMessage `json:"spec,omitempty"`
}

// storage is what a claim and a volume have in common.
type storage struct {
	Class       *string  `json:"storageClassName,omitempty"`
	AccessModes []string `json:"accessModes,omitempty"`
	VolumeMode  string   `json:"volumeMode,omitempty"`
}

type claim struct {
	head
	Spec struct {
		storage
		VolumeName    string   `json:"volumeName,omitempty"`
		Selector      *present `json:"selector,omitempty"`
		DataSourceRef *present `json:"dataSourceRef,omitempty"`
	} `json:"spec"`
}

type volume struct {
	head
	Spec struct {
		storage
		ClaimRef *named   `json:"claimRef,omitempty"`
		NFS      *present `json:"nfs,omitempty"`
		CSI      *struct {
			Driver string `json:"driver"`
		} `json:"csi,omitempty"`
		HostPath *struct {
			Path string `json:"path"`
			Type string `json:"type,omitempty"`
		} `json:"hostPath,omitempty"`
	} `json:"spec"`
}

type service struct {
	head
	Spec struct {
		Type      string `json:"type,omitempty"`
		ClusterIP string `json:"clusterIP,omitempty"`
		Ports     []struct {
			Name     string `json:"name,omitempty"`
			Port     int    `json:"port"`
			Protocol string `json:"protocol,omitempty"`
		} `json:"ports,omitempty"`
	} `json:"spec"`
}

// tidy keeps of the address only that there is none.
func (s *service) tidy() {
	if s.Spec.ClusterIP != "None" {
		s.Spec.ClusterIP = ""
	}
}
