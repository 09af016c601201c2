# Written by podmend lock.
apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata:
  name: podmend-lock-298021054b
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  images:
  - name: registry.example.com/team/app:1.2
    digest: sha256:1111111111111111111111111111111111111111111111111111111111111111
    config:
      entrypoint: [/opt/app/start]
      cmd: [serve, "8080", "yes"]
      env:
      - PATH=/bin
      user: "1000"
      workingDir: /opt/app
      volumes: [/srv]
    tools: {shell: dash, pipefail: true, busybox: 1.36.1, gnu: true, coreutils: "9.1"}
    accounts:
      complete: true
      users:
      - {name: root, uid: 0, gid: 0, home: /root}
      - {name: app, uid: 1000, gid: 100, groups: [10]}
      groups: {users: 100, wheel: 10}
    files: |
      searched: start
      / complete
        dir: bin opt
        dir mode=1777: tmp
        maybe: srv
      /bin complete
        elf: unread
        elf arch=386 static: old
        elf static busybox: [ busybox
        link to=busybox: cat sh
      /opt
        dir uid=1000 gid=100: app
      /opt/app
        exec: opaque
        file mode=600: "$(a b)\n\x1b[0m" "k=v:w" "\u00e9"
        script interpreter="/bin/sh -e\r": start
        special: pipe
    platforms:
    - arch: amd64
      files: |
        /bin
          elf loader=/lib/ld-musl-x86_64.so.1: curl
    - arch: arm64
      files: |
        /bin
          elf loader=/lib/ld-musl-aarch64.so.1: curl
