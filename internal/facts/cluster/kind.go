package cluster

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// The kinds that a snapshot lists, as kubectl spells them.
const (
	KindNode          = "Node"
	KindNamespace     = "Namespace"
	KindStorageClass  = "StorageClass.storage.k8s.io"
	KindPriorityClass = "PriorityClass.scheduling.k8s.io"
	KindRuntimeClass  = "RuntimeClass.node.k8s.io"
	KindVolume        = "PersistentVolume"
	KindQuota         = "ResourceQuota"
	KindLimitRange    = "LimitRange"
	KindAccount       = "ServiceAccount"
	KindConfigMap     = "ConfigMap"
	KindSecret        = "Secret"
	KindClaim         = "PersistentVolumeClaim"
	KindService       = "Service"
)

var (
	globalKinds     = []string{KindNode, KindNamespace, KindStorageClass, KindPriorityClass, KindRuntimeClass, KindVolume}
	namespacedKinds = []string{KindQuota, KindLimitRange, KindAccount, KindConfigMap, KindSecret, KindClaim, KindService}
)

// Kinds returns the kinds that a snapshot lists, in its order.
func Kinds() []string {
	return slices.Concat(globalKinds, namespacedKinds)
}

// IsGlobal reports whether objects of one of the Kinds have no namespace.
func IsGlobal(kind string) bool {
	return slices.Contains(globalKinds, kind)
}

// BareKind returns a kind as manifests spell it, without its group.
func BareKind(kind string) string {
	bare, _, _ := strings.Cut(kind, ".")
	return bare
}

//go:embed builtin.yaml
var builtinTable string

var builtinObjects = manifest.Table[[]struct {
	Source, Kind string
	Names        []string
}](builtinTable)

// AlwaysHas reports whether Kubernetes or OpenShift makes an object of this name by itself, in every namespace if it has one.
func AlwaysHas(kind, name string) bool {
	for _, entry := range builtinObjects() {
		if entry.Kind == kind && slices.Contains(entry.Names, name) {
			return true
		}
	}
	return false
}
