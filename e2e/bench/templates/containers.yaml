{{template "deployment" .}}
      containers:
{{- range $i := .Size}}
      - name: worker-{{$i}}
        image: busybox:1.36
        command: [sh, -c, "mkdir -p /work/{{$i}} && exec httpd -f -p 10{{printf "%03d" $i}} -h /work/{{$i}}"]
        ports:
        - containerPort: 10{{printf "%03d" $i}}
          protocol: TCP
        volumeMounts:
        - name: work
          mountPath: /work
{{- end}}
      volumes:
      - name: work
        emptyDir: {}
