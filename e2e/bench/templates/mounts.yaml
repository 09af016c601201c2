{{template "deployment" .}}
      containers:
      - name: server
        image: busybox:1.36
        command: [httpd, -f, -p, "8080", -h, /srv]
        volumeMounts:
{{- range $i := .Size}}
        - name: part-{{$i}}
          mountPath: /srv/{{$i}}
{{- end}}
      volumes:
{{- range $i := .Size}}
      - name: part-{{$i}}
        emptyDir: {}
{{- end}}
