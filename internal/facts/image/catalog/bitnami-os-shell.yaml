repositories:
  - docker.io/bitnami/os-shell
  - docker.io/bitnamilegacy/os-shell
  - public.ecr.aws/bitnami/os-shell
  - mirror.gcr.io/bitnami/os-shell
entries:
  - tags: ["12-debian-12-r{16..51}", latest]
    source: &source https://github.com/bitnami/containers/blob/ece6867336cf7582de17f93c19f051a9eca65faa/bitnami/os-shell/12/debian-12/Dockerfile
    from: [bitnami-os-shell/minideb]
    config:
      cmd: [/bin/bash]
      env: ["PATH=/opt/bitnami/common/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
        HOME=/, OS_ARCH, OS_FLAVOUR=debian-12, OS_NAME=linux, APP_VERSION=12, BITNAMI_APP_NAME=os-shell]
      user: "1001"
    files: |
      /opt/bitnami/common/bin
        exec: ini-file render-template wait-for-port yq
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: curl

  # A trimmed Debian 12 with the packages that Bitnami's tool images share.
  - name: minideb
    source: *source
    from: [debian/12-open]
    files: |
      /etc/ssl/certs
        file: ca-certificates.crt
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: jq ps
