apiVersion: example.com/v1
kind: Sample
metadata:
  name: {{ .Release.Name }}
spec:
  namespace: {{ .Release.Namespace }}
  hasAPI: {{ .Capabilities.APIVersions.Has "example.com/v2" }}
  isOld: {{ eq .Capabilities.KubeVersion.Minor "25" }}
  values: {{ toJson .Values }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-test, annotations: {helm.sh/hook: test}}
