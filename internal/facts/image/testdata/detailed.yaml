# Written by podmend lock.
apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata:
  name: shop
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  images:
  - name: registry.example.com/app:1
    digest: sha256:1111111111111111111111111111111111111111111111111111111111111111
    private: true
    index: true
    builds: [linux/amd64, linux/arm64, linux/s390x]
    detailed: true
    config:
      entrypoint: [/bin/start]
      ports: [53/udp, 80/tcp]
    files: |
      /
        dir: bin
      /bin
        elf static caps=NET_BIND_SERVICE,NET_RAW effective: server
        file: env.sh large.sh
        script interpreter=/bin/sh: start
    scripts:
      /bin/large.sh: ""
      /bin/start: |
        #!/bin/sh
        . /bin/env.sh

        if [ -n "$1" ]; then
        	exec "$@"
        fi
    platforms:
    - arch: amd64
      scripts:
        /bin/env.sh: |
          ARCH=amd64
    - arch: arm64
      scripts:
        /bin/env.sh: |
          ARCH=arm64

  - name: registry.example.com/gone:2.6.0
    absent: tag
    nearest: v2.6.0
