repositories: [docker.io/library/redis]
recent: "7.4"

sources:
  - https://github.com/redis/docker-library-redis/blob/master/docker-entrypoint.sh
  - https://github.com/redis/docker-library-redis/blob/master/Dockerfile.template
user: root
account: {name: redis, uid: 999, gid: 999}
entrypoint: [docker-entrypoint.sh]
cmd: [redis-server]
workingDir: /data
volumes: [/data]
variants:
  - tags: ["*alpine*"]
    account: {name: redis, uid: 999, gid: 1000}
  - versions: [..7]
    dirs: {/data: redis 755}

programs: [redis-server]
takes: [-*, "*.conf"]
unless: {arg: [--sentinel, -v, --version, -h, --help, "-", --include]}
config: {file: "${config}", includes: [include]}
settings:
  config: {operand: ["[/.]*", "*.conf"]}
  dir: {args: [--dir], key: dir, default: .}
  log: {args: [--appendonly], key: appendonly, default: "no"}
  save: {args: [--save], key: save, default: "3600 1"}
  insists: {args: [--stop-writes-on-bgsave-error], key: stop-writes-on-bgsave-error}
  port: {args: [--port], key: port, default: "6379"}
  tls: {args: [--tls-port], key: tls-port}
  cluster: {args: [--cluster-enabled], key: cluster-enabled}
needs:
  # From 8 on the entrypoint stays root where it lacks the capabilities.
  - {chowns: ., versions: [..7], entrypoint: true}
  - {stepsDown: [SETGID, SETUID], versions: [..7], entrypoint: true}
  - listens: ${port}
  - listens: ${tls}
  - {listens: that of the cluster's bus, when: {setting: [cluster=yes]}}
  - {writes: "${dir}", when: {setting: [log=yes]}}
  - writes: ${dir}
    when: {setting: [save]}
    unless: {setting: [log=yes, insists=no]}
    symptom: It starts, but its first snapshot fails, and from then on it refuses every write.
    advice: A cache needs no disk with --save "" --appendonly no.
