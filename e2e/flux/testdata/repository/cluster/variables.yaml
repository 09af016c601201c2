apiVersion: v1
kind: ConfigMap
metadata: {name: first, namespace: flux-system}
data: {NAME: first, COUNT: "3", LINES: "a\nb\n", EMPTY: "", LIST: "[a, b]", FLAG: "yes"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: second, namespace: flux-system}
data: {NAME: second, ZONE: eu-West-1}
---
apiVersion: v1
kind: Secret
metadata: {name: secret, namespace: flux-system}
data: {WORD: d29yZA==}
