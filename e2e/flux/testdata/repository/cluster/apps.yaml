apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: scanned, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./scanned
  targetNamespace: shop
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: as-it-is, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: app
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: changed, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./app
  targetNamespace: shop
  namePrefix: p-
  nameSuffix: -s
  components: [../component, ../none]
  ignoreMissingComponents: true
  images:
    - {name: example.com/web, newTag: "4"}
    - {name: "localhost:5000/side", digest: "sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
  patches:
    - patch: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {replicas: 3}
    - target: {group: apps, kind: Deployment, name: "w.*"}
      patch: |
        - {op: add, path: /spec/template/spec/containers/0/args, value: [--fast]}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: variables, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./variables
  postBuild:
    substitute: {ZONE: us-East-2}
    substituteFrom:
      - {kind: ConfigMap, name: first}
      - {kind: ConfigMap, name: second}
      - {kind: ConfigMap, name: none, optional: true}
      - {kind: Secret, name: secret}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: no-variables, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./variables
  postBuild: {substitute: {}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: empty, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./empty
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: outer, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./outer
  postBuild: {substitute: {TEAM: blue}}
  patches:
    - target: {kind: Kustomization}
      patch: '- {op: add, path: /spec/namePrefix, value: inner-}'
