repositories:
  - docker.io/isindir/sops-secrets-operator
  - quay.io/isindir/sops-secrets-operator
  - mirror.gcr.io/isindir/sops-secrets-operator
entries:
  # Its base, UBI minimal, is not in the catalog, so no listing is complete.
  - tags: ["{0.0.1..0.0.10}"]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.0.10/build/Dockerfile
    config:
      entrypoint: [/usr/local/bin/entrypoint]
      env: [&path "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", container=oci,
        OPERATOR=/usr/local/bin/sops-secrets-operator, USER_UID=1001, USER_NAME=sops-secrets-operator]
      user: "1001"
    files: |
      /usr/local/bin
        script interpreter="/bin/sh -e": entrypoint
        elf: sops-secrets-operator
  - tags: ["0.1.0"]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.1.0/Dockerfile
    from: [debian/10, sops-secrets-operator/uid-1000]
  - tags: ["{0.1.1..0.2.1}"]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.2.1/Dockerfile
    from: [debian/10, debian/gnupg, sops-secrets-operator/uid-1000]
  - tags: ["{0.2.2..0.5.1}"]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.5.1/Dockerfile
    from: [ubuntu/20.04, debian/gnupg, sops-secrets-operator/uid-1000]
  - tags: ["{0.5.2..0.9.3}"]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.9.3/Dockerfile
    from: [ubuntu/22.04, debian/gnupg, sops-secrets-operator/uid-1000]
  # Ubuntu 23.04 to 24.04.
  - tags: ["{0.9.4..0.13.3}"]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.13.3/Dockerfile
    from: [ubuntu/minimal, debian/gnupg, sops-secrets-operator/uid-1001]
    tools: {shell: dash, gnu: true}
  # Ubuntu 24.10 to 26.04.
  - tags: ["{0.14.0..0.21.1}", latest]
    source: https://github.com/isindir/sops-secrets-operator/blob/0.21.1/Dockerfile
    from: [ubuntu/26.04, debian/gnupg, sops-secrets-operator/uid-1001]

  # useradd takes the first free id, and the user of newer Ubuntu images has 1000.
  - name: uid-1000
    source: &source https://github.com/isindir/sops-secrets-operator/blob/0.9.3/Dockerfile
    from: [sops-secrets-operator/manager]
    accounts:
      users:
        - {name: nonroot, uid: 1000, gid: 1000, home: /home/nonroot}
      groups: {nonroot: 1000}
  - name: uid-1001
    source: https://github.com/isindir/sops-secrets-operator/blob/0.9.4/Dockerfile
    from: [ubuntu/user, sops-secrets-operator/manager]
    accounts:
      users:
        - {name: nonroot, uid: 1001, gid: 1001, home: /home/nonroot}
      groups: {nonroot: 1001}

  - name: manager
    source: *source
    config:
      entrypoint: [/usr/local/bin/manager]
      env: [*path]
      user: nonroot:nonroot
      workingDir: /usr/local/bin
    files: |
      /home
        maybe: nonroot
      /usr/local/bin
        elf: manager
