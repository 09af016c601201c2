repositories:
  - gcr.io/distroless/static-debian13
  - gcr.io/distroless/base-nossl-debian13
  - gcr.io/distroless/base-debian13
  - gcr.io/distroless/cc-debian13
entries:
  - tags: [nonroot]
    source: &source https://github.com/GoogleContainerTools/distroless/blob/main/static/static.bzl
    from: [distroless-debian13/base, distroless-debian12/nonroot]
  - tags: [latest]
    source: *source
    from: [distroless-debian13/base, distroless-debian12/root]

  - name: base
    source: *source
    from: [distroless-debian12/common]
    files: |
      /
        link to=usr/bin: bin
        link to=usr/lib: lib
        link to=usr/sbin: sbin
      /var
        maybe: run
