# Taints that a node has only for a while: as it starts, is unwell, or is about to go.
#
#   keys  may end in *, which stands for any text

- source: https://github.com/kubernetes/api/blob/v0.34.0/core/v1/well_known_taints.go
  keys: [node.kubernetes.io/*]

- source: https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/utils/taints/taints.go
  keys: [ToBeDeletedByClusterAutoscaler, DeletionCandidateOfClusterAutoscaler, ignore-taint.cluster-autoscaler.kubernetes.io/*,
    startup-taint.cluster-autoscaler.kubernetes.io/*, status-taint.cluster-autoscaler.kubernetes.io/*,
    node.cloudprovider.kubernetes.io/*, cloud.google.com/impending-node-termination, NodeWithImpairedVolumes]

- source: https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/apis/v1/taints.go
  keys: [karpenter.sh/disrupted, karpenter.sh/unregistered]
