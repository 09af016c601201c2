# The wget of BusyBox 1.35 cannot finish a handshake with today's servers.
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
          image: busybox:1.35.0
          command: [sh, -c]
          env:
            - {name: KBLD_VERSION, value: "0.33.0"}
          args:
            - |
              wget -q https://github.com/vmware-tanzu/carvel-kbld/releases/download/v${KBLD_VERSION}/kbld-linux-NODE_ARCH &&
              mv kbld-linux-NODE_ARCH /custom-tools/kbld &&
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
