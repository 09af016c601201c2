apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: tools
      image: viaductoss/ksops:v4.2.0
      command: [sh, -c, "mv $GOPATH/bin/kustomize /tools/; echo done"]
      volumeMounts:
        - {name: tools, mountPath: /tools}
  containers:
    - name: web
      image: registry.example.com/web:1.0
      volumeMounts:
        - {name: tools, mountPath: /usr/local/bin/kustomize, subPath: kustomize}
  volumes:
    - {name: tools, emptyDir: {}}
