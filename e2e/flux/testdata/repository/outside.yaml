apiVersion: v1
kind: ConfigMap
metadata: {name: outside}
data: {a: b}
