repositories:
  - quay.io/argoproj/argocd
  - docker.io/argoproj/argocd
  - mirror.gcr.io/argoproj/argocd
entries:
  # pip installs the AWS CLI into /usr/local/bin, which so holds more than the Dockerfile names.
  - tags: ["v{2.1.1..2.2.16}"]
    source: https://github.com/argoproj/argo-cd/blob/v2.2.16/Dockerfile
    from: [ubuntu/base, argocd/pip, argocd/base]
    tools: {shell: dash, gnu: true, coreutils: "8.32"}
    files: |
      /usr/local/bin
        elf: helm2 ks
  - tags: ["v{2.3.0..2.3.17}"]
    source: https://github.com/argoproj/argo-cd/blob/v2.3.3/Dockerfile
    from: [ubuntu/22.04, debian/git, argocd/base]
    files: |
      /usr/local
        dir: aws-cli
      /usr/local/bin
        elf: helm2 ks
        link to=/usr/local/aws-cli/v2/current/dist/aws: aws
        link to=/usr/local/bin/argocd: argocd-cmp-server argocd-notifications
        maybe: git-ask-pass.sh
  - tags: ["v{2.4.0..2.4.28}"]
    source: https://github.com/argoproj/argo-cd/blob/v2.4.28/Dockerfile
    from: [ubuntu/22.04, debian/git, argocd/since-2.4]
  - tags: ["v{2.5.0..2.6.15}"]
    source: https://github.com/argoproj/argo-cd/blob/v2.6.15/Dockerfile
    from: [ubuntu/22.04, debian/git, argocd/since-2.4]
    config:
      cmd: [bash]
      env: [&path "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", ARGOCD_USER_ID=999,
        DEBIAN_FRONTEND=noninteractive, USER=argocd]
      user: "999"
      workingDir: /home/argocd
  - tags: ["v{2.7.0..2.11.14}"]
    source: https://github.com/argoproj/argo-cd/blob/v2.11.14/Dockerfile
    from: [ubuntu/22.04, debian/git, argocd/since-2.7]
  - tags: ["v{2.12.0..2.13.9}"]
    source: https://github.com/argoproj/argo-cd/blob/v2.13.9/Dockerfile
    from: [ubuntu/24.04, debian/git, argocd/since-2.7]
  - name: v3.1
    tags: ["v{2.14.0..3.1.16}"]
    source: https://github.com/argoproj/argo-cd/blob/v3.1.16/Dockerfile
    from: [ubuntu/24.04, debian/git, argocd/since-2.14]
  # Ubuntu 25.04.
  - tags: ["v{3.2.0..3.3.0}"]
    source: https://github.com/argoproj/argo-cd/blob/v3.3.0/Dockerfile
    from: [argocd/v3.1]
    tools: {shell: dash, pipefail: true, gnu: true}
  # Ubuntu 25.10, and 26.04 from v3.4.5 on.
  - name: v3.3
    tags: ["v{3.3.1..3.3.14}"]
    source: https://github.com/argoproj/argo-cd/blob/v3.3.14/Dockerfile
    from: [ubuntu/26.04, argocd/since-2.14]
  - tags: ["v{3.4.0..3.4.7}", "v{3.5.0..3.5.1}", latest]
    source: https://github.com/argoproj/argo-cd/blob/v3.5.1/Dockerfile
    from: [argocd/v3.3]
    config:
      entrypoint: [/usr/bin/tini, --]
      env: [*path, ARGOCD_USER_ID=999, DEBIAN_FRONTEND=noninteractive, USER=argocd, GRPC_ENABLE_TXT_SERVICE_CONFIG=false]
      user: "999"
      workingDir: /home/argocd
    files: |
      /usr/local/bin
        elf: git-lfs

  - name: since-2.14
    source: https://github.com/argoproj/argo-cd/blob/v2.14.0/Dockerfile
    from: [argocd/since-2.7]
    files: |
      /usr/local/bin
        link to=/usr/local/bin/argocd: argocd-commit-server

  - name: since-2.7
    source: https://github.com/argoproj/argo-cd/blob/v2.7.0/Dockerfile
    from: [argocd/since-2.4]
    config:
      entrypoint: [/usr/bin/tini, --]
      env: [*path, ARGOCD_USER_ID=999, DEBIAN_FRONTEND=noninteractive, USER=argocd]
      user: "999"
      workingDir: /home/argocd
    files: |
      /usr/local/bin
        script interpreter=/bin/sh: entrypoint.sh

  - name: since-2.4
    source: https://github.com/argoproj/argo-cd/blob/v2.4.0/Dockerfile
    from: [argocd/base]
    files: |
      /usr/local/bin
        link to=/usr/local/bin/argocd: argocd-applicationset-controller argocd-cmp-server argocd-k8s-auth
        link to=/usr/local/bin/argocd: argocd-notifications

  - name: pip
    source: https://github.com/argoproj/argo-cd/blob/v2.2.16/Dockerfile
    files: |
      /usr/local
        maybe: bin

  - name: base
    source: https://github.com/argoproj/argo-cd/blob/v2.1.1/Dockerfile
    from: [debian/zoneinfo]
    config:
      cmd: [bash]
      env: [*path, DEBIAN_FRONTEND=noninteractive, USER=argocd]
      user: "999"
      workingDir: /home/argocd
    accounts:
      users:
        - {name: argocd, uid: 999, gid: 999, home: /home/argocd}
      groups: {argocd: 999}
    files: |
      /home
        dir mode=775 uid=999: argocd
      /home/argocd complete
      /app complete
      /app/config complete
        dir: ssh tls
      /app/config/gpg
        dir: source
        dir mode=700 uid=999: keys
      /etc/ssl/certs
        file: ca-certificates.crt
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: git gpg tini
      /usr/local/bin
        elf static: argocd
        elf: helm kustomize
        script interpreter=/bin/bash: entrypoint.sh
        script interpreter=/bin/sh: git-verify-wrapper.sh gpg-wrapper.sh
        link to=/usr/local/bin/entrypoint.sh: uid_entrypoint.sh
        link to=/usr/local/bin/argocd: argocd-application-controller argocd-dex argocd-repo-server argocd-server
