apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: secrets
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/secrets
  targetNamespace: secrets
  interval: 10m
  prune: true
  images:
    - name: viaductoss/ksops
      newTag: v4.1.3
