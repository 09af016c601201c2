# Where the kinds of Kubernetes itself keep their pods, in the format of kinds.yaml.
# That file is much longer, and is read only for a kind that this one lacks.

- group: ""
  kinds: [Pod]
  source: &kubernetes https://github.com/kubernetes/api/tree/v0.34.3
  pods: [{template: .}]

- group: ""
  kinds: [PodTemplate]
  source: *kubernetes
  pods: [{template: template, partial: true}]

- group: ""
  kinds: [ReplicationController]
  source: *kubernetes
  pods: &selected [{template: spec.template, selector: spec.selector}]

- group: apps
  kinds: [Deployment, DaemonSet, ReplicaSet]
  source: *kubernetes
  pods: *selected

- group: extensions
  kinds: [Deployment, DaemonSet, ReplicaSet]
  source: *kubernetes
  pods: *selected

- group: apps
  kinds: [StatefulSet]
  source: *kubernetes
  pods:
    - template: spec.template
      selector: spec.selector
      claimTemplates: spec.volumeClaimTemplates[]

- group: batch
  kinds: [Job]
  source: *kubernetes
  pods: [{template: spec.template, adds: &job {env: [JOB_COMPLETION_INDEX]}}]

- group: batch
  kinds: [CronJob]
  source: *kubernetes
  pods: [{template: spec.jobTemplate.spec.template, adds: *job}]

- group: "" # as OpenShift 3 spelt it
  kinds: [DeploymentConfig]
  source: https://github.com/openshift/api/blob/2a3d73913/apps/v1/types.go
  pods: *selected

# Kinds with no pods.

- {group: "", kinds: ["*"], source: *kubernetes}
- {group: admissionregistration.k8s.io, kinds: ["*"], source: *kubernetes}
- {group: apiextensions.k8s.io, kinds: ["*"], source: *kubernetes}
- {group: autoscaling, kinds: ["*"], source: *kubernetes}
- {group: networking.k8s.io, kinds: ["*"], source: *kubernetes}
- {group: policy, kinds: ["*"], source: *kubernetes}
- {group: rbac.authorization.k8s.io, kinds: ["*"], source: *kubernetes}
- {group: storage.k8s.io, kinds: ["*"], source: *kubernetes}
