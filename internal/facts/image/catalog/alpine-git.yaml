# Each tag is built on the newest Alpine of its day, so its BusyBox and the packages' programs are not known.
repositories:
  - docker.io/alpine/git
  - mirror.gcr.io/alpine/git
entries:
  - tags: ["v{2.24.1..2.49.1}", "{2.24.1..2.49.1}", latest]
    source: https://github.com/alpine-docker/git/blob/master/Dockerfile
    from: [alpine/base]
    config:
      entrypoint: [git]
      cmd: [--help]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
      workingDir: /git
      volumes: [/git]
    files: |
      /git complete
      /etc/ssl/certs
        file: ca-certificates.crt
      /usr/bin
        elf loader=/lib/ld-musl-x86_64.so.1: git less ssh ssh-keygen ssh-keyscan
