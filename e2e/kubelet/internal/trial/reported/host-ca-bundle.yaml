# A RHEL node lacks Debian's bundle, so a folder is made there and mounted over the image's file.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: k8s-ec2-srcdst
spec:
  selector:
    matchLabels: {app: k8s-ec2-srcdst}
  template:
    metadata:
      labels: {app: k8s-ec2-srcdst}
    spec:
      containers:
        - name: k8s-ec2-srcdst
          image: ottoyiu/k8s-ec2-srcdst:v0.1.0
          args: [--config=/etc/ssl/certs/ca-certificates.crt]
          volumeMounts:
            - {name: ssl-certs, mountPath: /etc/ssl/certs/ca-certificates.crt, readOnly: true}
      volumes:
        - name: ssl-certs
          hostPath:
            path: /etc/ssl/certs/ca-certificates.crt
