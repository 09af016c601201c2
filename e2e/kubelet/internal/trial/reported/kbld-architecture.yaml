# The download succeeds, but is for another architecture than the node's.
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
        - name: download-tools
          image: alpine:3.17.0
          command: [sh, -c]
          env:
            - {name: KBLD_VERSION, value: "0.33.0"}
          args:
            - |
              wget -q https://github.com/vmware-tanzu/carvel-kbld/releases/download/v${KBLD_VERSION}/kbld-linux-OTHER_ARCH &&
              mv kbld-linux-OTHER_ARCH /custom-tools/kbld &&
              chmod +x /custom-tools/kbld
          volumeMounts:
            - {name: custom-tools, mountPath: /custom-tools}
      containers:
        - name: repo-server
          image: quay.io/argoproj/argocd:v2.7.3
          command: [kbld, version]
          volumeMounts:
            - {name: custom-tools, mountPath: /usr/local/bin/kbld, subPath: kbld}
      volumes:
        - {name: custom-tools, emptyDir: {}}
