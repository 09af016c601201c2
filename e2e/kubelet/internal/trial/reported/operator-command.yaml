# The image has its manager in /usr/local/bin.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sops-operator
spec:
  selector:
    matchLabels: {app: sops-operator}
  template:
    metadata:
      labels: {app: sops-operator}
    spec:
      containers:
        - name: manager
          image: isindir/sops-secrets-operator:0.1.9
          command: [/manager]
          args: [--enable-leader-election]
