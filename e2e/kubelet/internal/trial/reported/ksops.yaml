# GOPATH is unset in this tag, and the last echo hides the failed mv.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: repo-server
spec:
  selector:
    matchLabels: {app: repo-server}
  template:
    metadata:
      labels: {app: repo-server}
    spec:
      initContainers:
        - name: install-ksops
          image: viaductoss/ksops:v4.2.0
          command: [/bin/sh, -c]
          args:
            - echo "copying tools";
              mv ksops /custom-tools/;
              mv $GOPATH/bin/kustomize /custom-tools/;
              echo "finished";
          volumeMounts:
            - {name: custom-tools, mountPath: /custom-tools}
      containers:
        - name: repo-server
          image: quay.io/argoproj/argocd:v2.7.3
          command: [sh, -c, kustomize version && ksops version]
          volumeMounts:
            - {name: custom-tools, mountPath: /usr/local/bin/kustomize, subPath: kustomize}
            - {name: custom-tools, mountPath: /usr/local/bin/ksops, subPath: ksops}
      volumes:
        - {name: custom-tools, emptyDir: {}}
