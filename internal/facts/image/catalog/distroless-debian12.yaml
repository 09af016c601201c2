repositories:
  - gcr.io/distroless/static-debian12
  - gcr.io/distroless/base-nossl-debian12
  - gcr.io/distroless/base-debian12
  - gcr.io/distroless/cc-debian12
entries:
  - tags: [nonroot]
    source: &source https://github.com/GoogleContainerTools/distroless/blob/main/static/static.bzl
    from: [distroless-debian12/base, distroless-debian12/nonroot]
  - tags: [latest]
    source: *source
    from: [distroless-debian12/base, distroless-debian12/root]

  - name: base
    source: *source
    from: [distroless-debian12/common]
    files: |
      /
        dir: lib
      /bin complete
      /sbin complete

  - name: nonroot
    source: *source
    config:
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt]
      user: "65532"
      workingDir: /home/nonroot

  - name: root
    source: *source
    config:
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt]
      user: "0"
      workingDir: /

  # Debian's base-files with no program at all. Only the static image lacks glibc.
  - name: common
    source: https://github.com/GoogleContainerTools/distroless/blob/main/common/BUILD.bazel
    accounts:
      complete: true
      users:
        - {name: root, uid: 0, gid: 0, home: /root}
        - {name: nobody, uid: 65534, gid: 65534, home: /nonexistent}
        - {name: nonroot, uid: 65532, gid: 65532, home: /home/nonroot}
      groups: {root: 0, tty: 5, staff: 50, nonroot: 65532, nobody: 65534}
    files: |
      / complete
        dir: boot dev etc proc run sys usr var
        dir mode=700: root
        dir mode=1777: tmp
        maybe: lib64
      /home complete
        dir mode=700 uid=65532 gid=65532: nonroot
      /etc
        file: group passwd
      /etc/ssl/certs
        file: ca-certificates.crt
      /usr complete
        dir: games include lib share src
        maybe: lib64
      /usr/bin complete
      /usr/sbin complete
        maybe: tzconfig
      /var
        dir: run
