# Each tag is built on the newest Alpine of its day, so its BusyBox and the packages' programs are not known.
repositories:
  - docker.io/alpine/helm
  - mirror.gcr.io/alpine/helm
entries:
  - name: "3.7"
    tags: ["{3.7.0..3.12.1}"]
    source: &source https://github.com/alpine-docker/helm/blob/master/Dockerfile
    from: [alpine/base, alpine/roots]
    config:
      entrypoint: [helm]
      cmd: [--help]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "BASE_URL=https://get.helm.sh"]
      workingDir: /apps
    files: |
      /apps complete
      /usr/bin
        elf: helm
        elf loader=/lib/ld-musl-x86_64.so.1: git wget
  - tags: ["{3.12.2..3.19.2}", latest]
    source: *source
    from: [alpine-helm/3.7]
    files: |
      /bin
        elf loader=/lib/ld-musl-x86_64.so.1: bash
      /usr/bin
        elf loader=/lib/ld-musl-x86_64.so.1: curl
        elf: yq
