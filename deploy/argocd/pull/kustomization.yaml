# Lets the podmend sidecar read images from their registries. List it after the component above; see docs/argocd.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: sidecar.yaml
