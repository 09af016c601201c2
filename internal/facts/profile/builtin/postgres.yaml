repositories: [docker.io/library/postgres]
recent: "16"

sources:
  - https://github.com/docker-library/postgres/blob/master/docker-entrypoint.sh
  - https://github.com/docker-library/postgres/blob/master/Dockerfile-debian.template
  - https://github.com/docker-library/postgres/blob/master/Dockerfile-alpine.template
user: root
account: {name: postgres, uid: 999, gid: 999}
entrypoint: [docker-entrypoint.sh]
cmd: [postgres]
workingDir: /
dirs: {/run/postgresql: postgres 3777}
variants:
  - tags: ["*alpine*"]
    account: {name: postgres, uid: 70, gid: 70}
  - versions: [..17]
    env: {PGDATA: /var/lib/postgresql/data}
    volumes: [/var/lib/postgresql/data]
    dirs: {/var/lib/postgresql/data: postgres 1777}
  - versions: [18..18]
    env: {PGDATA: /var/lib/postgresql/18/docker}
  - versions: [18..]
    volumes: [/var/lib/postgresql]
    dirs: {/var/lib/postgresql: postgres 1777}

programs: [postgres]
unless: {arg: ["-[?VC]", --help, --version, --describe-config]}
config: {file: "${config}", includes: [include, include_dir], mayInclude: [include_if_exists]}
settings:
  # Without a version PGDATA is not known. A volume that may hold the data of any version holds this path too.
  data: {env: [PGDATA], default: /var/lib/postgresql/data}
  config: {args: [config_file, --config_file, --config-file]}
  port: {args: [-p, port, --port], key: port, env: [PGPORT], default: "5432"}
  sockets: {args: [-k, unix_socket_directories, "--unix?socket?directories"], key: unix_socket_directories, default: /var/run/postgresql}
needs:
  - {makes: "${PGDATA}", entrypoint: true}
  # From the second start on the directory is closed to a root that cannot pass over modes.
  - {chowns: "${PGDATA}", entrypoint: true, also: [DAC_OVERRIDE, FOWNER]}
  - {chowns: /var/run/postgresql, entrypoint: true}
  - {stepsDown: [SETGID, SETUID], entrypoint: true}
  - refuses: it does not run as root, and the command leaves out the entrypoint that would change the user
    when: {as: root}
    advice: Give the arguments in args, without command.
  - refuses: a new database needs a password, and POSTGRES_PASSWORD is empty
    versions: [9.4.26..9.4, 9.5.21..9.5, 9.6.17..9, 10.12..10, 11.7..11, 12.2..]
    entrypoint: true
    unless:
      env: [POSTGRES_PASSWORD, POSTGRES_PASSWORD_FILE, POSTGRES_HOST_AUTH_METHOD=trust]
      supplied: &data ["${data}/PG_VERSION"]
    advice: Set POSTGRES_PASSWORD from a Secret.
  - refuses: from version 18 on it keeps its data elsewhere, and wants no volume at /var/lib/postgresql/data
    versions: [18..]
    entrypoint: true
    when: {mountPoint: [/var/lib/postgresql/data], env: [PGDATA=/var/lib/postgresql/*/docker]}
    unless: {supplied: *data}
    repair: {mountPath: /var/lib/postgresql}
    advice: Data of an older version needs pg_upgrade first.
  - {writes: /tmp, entrypoint: true, when: {as: stranger}, unless: {supplied: *data, env: [TMPDIR]}}
  - owns: ${PGDATA}
    entrypoint: true
    unless: {supplied: *data}
    repair: &subfolder {env: "PGDATA=${PGDATA}/pgdata"}
    advice: &moves If the volume already holds a database, move its files there too.
  - {empty: "${PGDATA}", entrypoint: true, repair: *subfolder, advice: *moves}
  # A tag without a version fails on such a disk in one way or the other, and one repair serves both.
  - empty: /var/lib/postgresql/data
    tags: ["[a-z]*"]
    entrypoint: true
    unless: {env: [PGDATA]}
    repair: {env: PGDATA=/var/lib/postgresql/data/pgdata}
    advice: From version 18 on it refuses any volume there, unless PGDATA is set. If the volume already holds a database, move its files to the new PGDATA.
  - writes: ${PGDATA}
    entrypoint: true
  - listens: ${port}
  - writes: ${sockets}
