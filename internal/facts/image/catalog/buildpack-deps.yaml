repositories:
  - docker.io/library/buildpack-deps
  - public.ecr.aws/docker/library/buildpack-deps
  - ecr-public.aws.com/docker/library/buildpack-deps
  - mirror.gcr.io/library/buildpack-deps
entries:
  - tags: [bookworm-curl]
    source: https://github.com/docker-library/buildpack-deps/blob/master/debian/bookworm/curl/Dockerfile
    from: [debian/12-open, debian/gnupg]
    files: |
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: curl gpg sq wget
