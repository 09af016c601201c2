apiVersion: v1
kind: ServiceAccount
{{template "metadata" .}}
imagePullSecrets:
- name: registry
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{template "metadata" .}}
rules:
{{- range $i := 18}}
- apiGroups:
  - shop.example.com
  resources:
  - orders{{$i}}
  - orders{{$i}}/status
  verbs:
  - get
  - list
  - watch
  - update
{{- end}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{template "metadata" .}}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{.Name}}
subjects:
- kind: ServiceAccount
  name: {{.Name}}
  namespace: {{.Namespace}}
---
apiVersion: v1
kind: Secret
{{template "metadata" .}}
stringData:
  password: not-a-real-one
---
apiVersion: v1
kind: ConfigMap
{{template "metadata" .}}
data:
  prepare.sh: |
    set -eu
    mkdir -p /work/conf /work/cache/{{.Name}}
    for file in /config/*.conf; do
      cp "$file" "/work/conf/$(basename "$file")"
    done
    if [ -n "${REGION:-}" ]; then
      echo "region = $REGION" >> /work/conf/server.conf
    fi
    chmod -R g+rw /work/conf
  server.conf: |
{{- range $i := 150}}
    route.{{$i}} = /api/v1/orders/{{$i}} -> http://orders-{{$i}}.{{$.Namespace}}.svc:8080
{{- end}}
---
{{template "service" .}}
---
{{template "deployment" .}}
      serviceAccountName: {{.Name}}
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
      initContainers:
      - name: prepare
        image: {{.Pick "busybox:1.36" "alpine:3.20" "debian:12" "registry.example.com/shop/tools:2.1.0"}}
        command:
        - sh
        - /config/prepare.sh
        volumeMounts:
        - name: config
          mountPath: /config
        - name: work
          mountPath: /work
      containers:
      {{template "server" .}}
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: {{.Name}}
              key: password
{{- range $i := 45}}
        - name: FEATURE_{{$i}}
          value: "true"
{{- end}}
        volumeMounts:
        - name: work
          mountPath: /etc/server/server.conf
          subPath: conf/server.conf
      volumes:
      - name: config
        configMap:
          name: {{.Name}}
      - name: work
        emptyDir: {}
---
apiVersion: batch/v1
kind: CronJob
{{template "metadata" .}}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: sweep
            image: busybox:1.36
            command:
            - sh
            - -c
            - until nslookup {{.Name}}; do sleep 2; done; wget -q -O- http://{{.Name}}/sweep
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{template "metadata" .}}
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: {{.Name}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{template "metadata" .}}
spec:
  rules:
  - host: {{.Name}}.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: {{.Name}}
            port:
              name: http
