apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [extra.yaml]
patches:
  - target: {kind: Deployment}
    patch: '- {op: add, path: /spec/paused, value: true}'
