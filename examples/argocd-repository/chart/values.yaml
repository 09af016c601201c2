replicas: 1
image: isindir/sops-secrets-operator:0.1.9
command: [/usr/local/bin/manager]
