# Pods that reach into their images in many ways. Most are broken.
apiVersion: v1
kind: Pod
metadata: {name: moved}
spec:
  volumes: [{name: tools, emptyDir: {}}]
  initContainers:
  - name: install
    image: example.com/tools:1
    command: [sh, -ec, "cp /opt/v1/bin/tool /tools/"]
    volumeMounts: [{name: tools, mountPath: /tools}]
  containers:
  - name: main
    image: example.com/app:1
    command: [/tools/tool]
    volumeMounts: [{name: tools, mountPath: /tools}]
---
apiVersion: v1
kind: Pod
metadata: {name: other-libc}
spec:
  volumes: [{name: tools, emptyDir: {}}]
  initContainers:
  - name: install
    image: example.com/tools:1
    command: [sh, -ec, "cp -r /opt/current/. /tools/"]
    volumeMounts: [{name: tools, mountPath: /tools}]
  containers:
  - name: main
    image: example.com/app:1
    command: [/tools/bin/linked]
    volumeMounts: [{name: tools, mountPath: /tools}]
---
apiVersion: v1
kind: Pod
metadata: {name: glob}
spec:
  volumes: [{name: tools, emptyDir: {}}]
  initContainers:
  - name: install
    image: example.com/tools:1
    command: [sh, -ec, "cp /opt/plugins/plugin-1*.so /tools/; cp /opt/plugins/*.jar /tools/"]
    volumeMounts: [{name: tools, mountPath: /tools}]
  containers:
  - name: main
    image: example.com/app:1
    command: [sleep, "1"]
    volumeMounts: [{name: tools, mountPath: /tools}]
---
apiVersion: v1
kind: Pod
metadata: {name: dangling}
spec:
  volumes: [{name: tools, emptyDir: {}}]
  initContainers:
  - name: install
    image: example.com/tools:1
    command: [sh, -ec, "cp -P /opt/current /tools/"]
    volumeMounts: [{name: tools, mountPath: /tools}]
  containers:
  - name: main
    image: example.com/app:1
    command: [/tools/current/bin/tool]
    volumeMounts: [{name: tools, mountPath: /tools}]
---
apiVersion: v1
kind: Pod
metadata: {name: misspelt}
spec:
  containers:
  - name: main
    image: example.com/tools:1
    command: [/opt/current/bin/tol]
---
apiVersion: v1
kind: Pod
metadata: {name: no-interpreter}
spec:
  containers:
  - name: main
    image: example.com/tools:1
    command: [/opt/current/run]
---
apiVersion: v1
kind: Pod
metadata: {name: not-executable}
spec:
  containers:
  - name: main
    image: example.com/tools:1
    command: [/opt/plugins/plugin-77.so]
---
apiVersion: v1
kind: Pod
metadata: {name: denied}
spec:
  containers:
  - name: main
    image: example.com/tools:1
    command: [sh, -ec, "cp /opt/v2/bin/tool /var/lib/private/; /var/lib/private/tool"]
    securityContext: {runAsUser: 1000}
