repositories:
  - docker.io/bitnami/kubectl
  - docker.io/bitnamilegacy/kubectl
  - public.ecr.aws/bitnami/kubectl
  - mirror.gcr.io/bitnami/kubectl
entries:
  # Built on Debian 11 or 12, whose layouts differ, so only the image's own part is known.
  - name: own
    tags: ["{1.24..1.29}", "{1.24..1.29}-debian-{11..12}-r{0..999}"]
    source: https://github.com/bitnami/containers/blob/c1527f61d137a756f126e370a5691324c3a278dd/bitnami/kubectl/1.26/debian-11/Dockerfile
    # Older tags lack /opt/bitnami/common/bin, on PATH and on disk alike.
    config:
      entrypoint: [kubectl]
      cmd: [--help]
      env: ["PATH=/opt/bitnami/common/bin:/opt/bitnami/kubectl/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
        HOME=/, OS_ARCH, OS_FLAVOUR, OS_NAME=linux, APP_VERSION, BITNAMI_APP_NAME=kubectl]
      user: "1001"
    files: |
      /
        dir mode=775: .kube
      /opt
        dir mode=775: bitnami
      /opt/bitnami/kubectl/bin
        elf: kubectl
  - tags: ["{1.30..1.33}", "{1.30..1.33}-debian-12-r{0..999}", latest]
    source: https://github.com/bitnami/containers/blob/0a6dd9e077ad1d88e13657c447225f5dc8fe16b1/bitnami/kubectl/1.33/debian-12/Dockerfile
    from: [bitnami-os-shell/minideb, bitnami-kubectl/own]
    files: |
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: git
