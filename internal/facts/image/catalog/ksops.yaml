repositories:
  - docker.io/viaductoss/ksops
  - quay.io/viaductoss/ksops
  - mirror.gcr.io/viaductoss/ksops
entries:
  - tags: ["v{2.1.3..2.1.5}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v2.1.3/Dockerfile
    from: [ksops/go-plugin]
    config:
      cmd: &cmd [kustomize, version]
      env: [&goPath "PATH=/go/bin:/usr/local/go/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", GOLANG_VERSION, GOPATH=/go,
        GOOS=linux, GOARCH=amd64, GO111MODULE=on]
      workingDir: &checkout /go/src/github.com/viaduct-ai/kustomize-sops
  - tags: ["v{2.2.0..2.5.1}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v2.2.0/Dockerfile
    from: [ksops/go-plugin]
    config:
      cmd: *cmd
      env: [*goPath, GOLANG_VERSION, GOPATH=/go, GOOS=linux, GOARCH=amd64, GO111MODULE=on, XDG_CONFIG_HOME=/.config]
      workingDir: *checkout
  - tags: ["v{2.5.2..2.6.0}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v2.6.0/Dockerfile
    from: [ksops/go-plugin]
  - name: v3
    tags: ["v{3.0.0..3.1.1}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v3.1.1/Dockerfile
    from: [ksops/golang]
    files: |
      /go/src/github.com/viaduct-ai/kustomize-sops
        elf: ksops
  - tags: ["v{4.0.0..4.1.1}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.1.1/Dockerfile
    from: [ksops/v3]
    files: |
      /go/bin
        elf: ksops

  - name: slim
    tags: ["v{4.1.2..4.1.3}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.1.2/Dockerfile
    from: [debian/split, debian/zoneinfo, debian/minimal]
    config:
      cmd: *cmd
      env: [&path "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    tools: {shell: dash, gnu: true, coreutils: "8.32"}
    files: |
      /usr/local/bin
        elf: ksops kustomize kustomize-sops
  - name: v4.2
    tags: [v4.2.0]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.2.0/Dockerfile
    from: [ksops/slim, debian/git]
    config: {cmd: *cmd, env: [*path], workingDir: /usr/local/bin}
    files: |
      /go complete
      /go/bin complete
        link to=/usr/local/bin/ksops: ksops
        link to=/usr/local/bin/kustomize: kustomize
        link to=/usr/local/bin/kustomize-sops: kustomize-sops
  - tags: ["v{4.2.1..4.3.3}"]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.3.3/Dockerfile
    from: [ksops/v4.2]
    config: {cmd: *cmd, env: [*path, GOPATH=/go], workingDir: /usr/local/bin}

  # gcr.io/distroless/base moved from Debian 12 to 13 between these releases.
  - tags: [v4.4.0]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.4.0/Dockerfile
    from: [distroless-debian12/base, ksops/distroless]
  - tags: ["v{4.5.0..4.5.1}", latest]
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.5.1/Dockerfile
    from: [distroless-debian13/base, ksops/distroless]

  - name: distroless
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v4.5.1/Dockerfile
    config:
      cmd: *cmd
      env: [*path, SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt]
      user: nonroot
      workingDir: /usr/local/bin
    files: |
      /usr/bin
        elf: git
      /usr/local complete
      /usr/local/bin complete
        elf static: ksops kustomize kustomize-sops

  - name: go-plugin
    source: https://github.com/viaduct-ai/kustomize-sops/blob/v2.6.0/Dockerfile
    from: [ksops/golang]
    files: |
      /go/src/github.com/viaduct-ai/kustomize-sops
        file: ksops.so

  # The golang image on Debian 10 or 11, with the checkout in which the tools were built.
  - name: golang
    source: https://github.com/docker-library/golang/blob/008fdbf/1.19/bullseye/Dockerfile
    from: [debian/split, debian/zoneinfo]
    config:
      cmd: *cmd
      env: [*goPath, GOLANG_VERSION, GOPATH=/go, GO111MODULE=on, XDG_CONFIG_HOME=/.config]
      workingDir: *checkout
    tools: {shell: dash, gnu: true}
    files: |
      /
        dir mode=777: go
        maybe: .config
      /etc/ssl/certs
        file: ca-certificates.crt
      /usr/local/go/bin complete
        elf: go gofmt
      /go
        dir mode=777: bin src
      /go/bin complete
        elf: kustomize kustomize-sops
