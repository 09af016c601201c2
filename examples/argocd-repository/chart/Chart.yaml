apiVersion: v2
name: sops-operator
version: 1.0.0
