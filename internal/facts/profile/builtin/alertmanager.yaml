repositories: [docker.io/prom/alertmanager, quay.io/prometheus/alertmanager]
versions: [0.14..]
recent: "0.26"

sources:
  - https://github.com/prometheus/alertmanager/blob/main/Dockerfile
  - https://github.com/prometheus/alertmanager/blob/v0.15.3/Dockerfile
user: nobody
account: {name: nobody, uid: 65534, gid: 65534}
entrypoint: [/bin/alertmanager]
cmd: [--storage.path=/alertmanager]
workingDir: /alertmanager
volumes: [/alertmanager]
dirs: {/: root 755, /tmp: root 1777, /home: nobody 755, /etc/alertmanager: nobody 755, /alertmanager: nobody 775}
variants:
  - versions: [..0.15]
    user: root
  - versions: [0.15..0.15]
    workingDir: /etc/alertmanager
  - tags: ["*distroless*"]
    user: "65532"
    account: {name: nonroot, uid: 65532, gid: 65532}
    dirs: {/alertmanager: nonroot 775}

programs: [alertmanager]
unless: {arg: [--version, -h, --help*, "@*"]}
settings:
  storage: {args: [--storage.path], default: data}
  listen: {args: [--web.listen-address], default: "9093", many: true}
needs:
  # Where the directory is there and closed to it, it only logs errors.
  - makes: ${storage}
    unless: {arg: [--storage.path*]}
    repair: {arg: --storage.path=/alertmanager}
  - {makes: "${storage}", when: {arg: [--storage.path*]}}
  - listens: ${listen}
  - listens: that of the cluster
