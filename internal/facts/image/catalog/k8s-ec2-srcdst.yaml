# Its bases, Alpine 3.4 and 3.6, are not in the catalog, so no listing is complete.
repositories:
  - docker.io/ottoyiu/k8s-ec2-srcdst
  - mirror.gcr.io/ottoyiu/k8s-ec2-srcdst
entries:
  - name: v0.2
    tags: ["v{0.2.0..0.3.0}", latest]
    source: https://github.com/ottoyiu/k8s-ec2-srcdst/blob/v0.3.0/Dockerfile
    config:
      cmd: [/k8s-ec2-srcdst]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    files: |
      /
        elf: k8s-ec2-srcdst
      /etc/ssl/certs
        file: ca-certificates.crt
  # The roots come with golang:1.7-alpine.
  - tags: ["v{0.0.3..0.1.0}"]
    source: https://github.com/ottoyiu/k8s-ec2-srcdst/blob/v0.1.0/Dockerfile
    from: [k8s-ec2-srcdst/v0.2]
    config:
      cmd: [/k8s-ec2-srcdst]
      env: ["PATH=/go/bin:/usr/local/go/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", GOLANG_VERSION=1.7.6, GOPATH=/go]
      workingDir: /go
    files: |
      /
        dir mode=777: go
