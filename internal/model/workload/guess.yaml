# How the keys of a kind that no table describes are read, in lower case. * stands for any text.
# The first entry that matches counts, and podmend looks below any other key.

# What lies below these is matched, patched or filled in before it becomes a pod.
- {keys: ["*patch*", "*values*"], source: "https://fluxcd.io/flux/components/"}
- {keys: ["*pattern*", "*match*", "*mutat*"], source: "https://kyverno.io/docs/policy-types/"}
- {keys: ["*schema*"], source: "https://github.com/kubernetes/apiextensions-apiserver"}

# These hold a pod if they have named containers.
- {keys: ["*template*"], pod: true, source: "https://github.com/kubernetes/api/tree/v0.34.3"}
- {keys: ["*podspec"], pod: true, source: "https://github.com/aerospike/aerospike-kubernetes-operator/blob/master/api/v1/aerospikecluster_types.go"}
- {keys: [pod], pod: true, source: "https://github.com/pravega/zookeeper-operator/blob/462635bc/pkg/zk/generators.go"}
