repositories: [docker.io/prom/prometheus, quay.io/prometheus/prometheus]
versions: [2..]
recent: "2.53"

sources:
  - https://github.com/prometheus/prometheus/blob/main/Dockerfile
  - https://github.com/prometheus/prometheus/blob/v2.6.1/Dockerfile
  - https://github.com/prometheus/prometheus/blob/main/Dockerfile.distroless
  - https://github.com/prometheus/prometheus/blob/main/cmd/prometheus/main.go
user: nobody
account: {name: nobody, uid: 65534, gid: 65534}
entrypoint: [/bin/prometheus]
cmd: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]
workingDir: /prometheus
volumes: [/prometheus]
dirs: {/: root 755, /tmp: root 1777, /home: nobody 755, /etc/prometheus: nobody 755, /prometheus: nobody 775}
variants:
  - versions: [2.6..2.6]
    entrypoint: [/bin/prometheus]
    workingDir: /etc/prometheus
    dirs: {/etc/prometheus/data: -> /prometheus}
  - tags: ["*distroless*"]
    user: "65532"
    account: {name: nonroot, uid: 65532, gid: 65532}
    dirs: {/prometheus: nonroot 775}

programs: [prometheus]
unless: {arg: [--version, -h, --help*, "@*"]}
settings:
  storage: {args: [--storage.tsdb.path], default: data}
  listen: {args: [--web.listen-address], default: "9090", many: true}
needs:
  - writes: ${storage}
    unless: {arg: [--agent, "*=agent*", "*,agent*", agent*, --storage.tsdb.path*]}
    repair: {arg: --storage.tsdb.path=/prometheus}
  - {writes: "${storage}", when: {arg: [--storage.tsdb.path*]}}
  - listens: ${listen}
