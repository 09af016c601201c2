# Objects that a cluster makes by itself, in every namespace if their kind has one.
#
#   kind  as kubectl spells it

- source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/serviceaccount/serviceaccounts_controller.go
  kind: ServiceAccount
  names: [default]

- source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/certificates/rootcacertpublisher/publisher.go
  kind: ConfigMap
  names: [kube-root-ca.crt]

- source: https://github.com/openshift/kubernetes/blob/master/openshift-kube-controller-manager/servicecacertpublisher/publisher.go
  kind: ConfigMap
  names: [openshift-service-ca.crt]

- source: https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/scheduling/types.go
  kind: PriorityClass.scheduling.k8s.io
  names: [system-cluster-critical, system-node-critical]
