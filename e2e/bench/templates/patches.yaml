resources:
- ../base
patches:
{{- range $i := .Size}}
- path: app-{{$i}}.yaml
{{- end}}
