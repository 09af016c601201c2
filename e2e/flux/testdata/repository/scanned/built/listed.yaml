apiVersion: v1
kind: ConfigMap
metadata: {name: listed}
data: {a: b}
