repositories: [docker.io/library/mongo]
recent: "7"

sources:
  - https://github.com/docker-library/mongo/blob/master/docker-entrypoint.sh
  - https://github.com/docker-library/mongo/blob/master/Dockerfile-linux.template
user: root
account: {name: mongodb, uid: 999, gid: 999}
entrypoint: [docker-entrypoint.sh]
cmd: [mongod]
volumes: [/data/db, /data/configdb]
dirs: {/data/db: mongodb 755, /data/configdb: mongodb 755}

programs: [mongod, mongo*]
unless: {arg: [--help, --version]}
settings:
  data: {args: [--dbpath], default: /data/db}
  sockets: {args: [--unixSocketPrefix], default: /tmp}
  temp: {env: [TMPDIR], default: /tmp}
  port: {args: [--port], default: "27017"}
needs:
  - {chowns: /data/db, entrypoint: true, when: &server {program: [mongod]}}
  - {chowns: /data/configdb, entrypoint: true, when: *server}
  - {stepsDown: [SETGID, SETUID], entrypoint: true}
  - refuses: MONGO_INITDB_ROOT_USERNAME is set, and MONGO_INITDB_ROOT_PASSWORD is not
    versions: &both [3.4.5..]
    entrypoint: true
    when: {program: [mongod], env: &user [MONGO_INITDB_ROOT_USERNAME, MONGO_INITDB_ROOT_USERNAME_FILE]}
    unless: {env: &password [MONGO_INITDB_ROOT_PASSWORD, MONGO_INITDB_ROOT_PASSWORD_FILE]}
    advice: Set both or neither.
  - refuses: MONGO_INITDB_ROOT_PASSWORD is set, and MONGO_INITDB_ROOT_USERNAME is not
    versions: *both
    entrypoint: true
    when: {program: [mongod], env: *password}
    unless: {env: *user}
    advice: Set both or neither.
  # A config file is YAML, and may move any of these.
  - {writes: "${data}", when: *server, unless: {arg: [-f, --config*]}}
  - {writes: "${temp}", entrypoint: true, when: {program: [mongod], env: *user}, unless: {supplied: ["${data}/WiredTiger"]}}
  - {writes: "${sockets}", when: *server, unless: {arg: [-f, --config*, --nounixsocket]}}
  - {listens: "${port}", when: *server, unless: {arg: [-f, --config*, --shardsvr]}}
