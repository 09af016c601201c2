apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: sops-operator
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: HEAD
        directories:
          - path: environments/*
  template:
    metadata:
      name: "sops-{{ .path.basename }}"
    spec:
      project: default
      destination: {name: "{{ .path.basename }}", namespace: sops-system}
      source:
        repoURL: https://git.example.com/platform.git
        path: chart
        helm:
          valueFiles: ["/{{ .path.path }}/values.yaml"]
