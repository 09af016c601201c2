apiVersion: batch/v1
kind: Job
metadata:
  name: decrypt
spec:
  template:
    spec:
      restartPolicy: Never
      initContainers:
        - name: install-ksops
          image: viaductoss/ksops:v4.1.1
          command: [cp, /go/bin/ksops, /tools/]
          volumeMounts:
            - {name: tools, mountPath: /tools}
      containers:
        - name: decrypt
          image: debian:12
          command: [/tools/ksops]
          volumeMounts:
            - {name: tools, mountPath: /tools}
      volumes:
        - {name: tools, emptyDir: {}}
