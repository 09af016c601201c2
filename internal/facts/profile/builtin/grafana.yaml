repositories: [docker.io/grafana/grafana, docker.io/grafana/grafana-oss, docker.io/grafana/grafana-enterprise]
versions: [5.1..]
recent: "10"

sources:
  - https://github.com/grafana/grafana/blob/main/Dockerfile
  - https://github.com/grafana/grafana/blob/main/packaging/docker/run.sh
  - https://github.com/grafana/grafana-docker/blob/master/Dockerfile
user: "472"
account: {name: grafana, uid: 472, gid: 0}
entrypoint: [/run.sh]
env: {GF_PATHS_DATA: /var/lib/grafana, GF_PATHS_PLUGINS: /var/lib/grafana/plugins, GF_PATHS_CONFIG: /etc/grafana/grafana.ini}
dirs: {/var/lib/grafana: grafana 777, /var/lib/grafana/plugins: grafana 777}
variants:
  - versions: [..7.2]
    account: {name: grafana, uid: 472, gid: 472}
shipped: {/etc/grafana/grafana.ini: ""}

programs: [run.sh]
unless: {arg: [-v, --version, -h, --help, cfg:*, --config*]}
config: {dropIns: ["${GF_PATHS_CONFIG}"], sections: [server, database]}
settings:
  database: {env: [GF_DATABASE_TYPE, GF_DATABASE_URL], key: type, default: sqlite3}
  elsewhere: {env: [GF_DATABASE_PATH], key: url}
  port: {env: [GF_SERVER_HTTP_PORT], key: http_port, default: "3000"}
needs:
  - makes: ${GF_PATHS_PLUGINS}
  - {writes: "${GF_PATHS_DATA}", when: {setting: [database=sqlite3]}, unless: {setting: [elsewhere]}}
  - listens: ${port}
  - listens: those of alerting and gRPC
