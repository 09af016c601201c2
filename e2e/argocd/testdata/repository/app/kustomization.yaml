namespace: own
namePrefix: own-
resources: [web.yaml]
images:
  - {name: example.com/web, newName: example.com/mirror, newTag: "2"}
  - {name: "localhost:5000/side", newTag: "3"}
patches:
  - target: {kind: Deployment}
    patch: '- {op: add, path: /spec/replicas, value: 2}'
configMapGenerator:
  - {name: generated, literals: [a=b]}
