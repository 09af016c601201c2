repositories: [docker.io/dpage/pgadmin4]
versions: [4.16..]
recent: "9.4"

sources:
  - https://github.com/pgadmin-org/pgadmin4/blob/master/Dockerfile
  - https://github.com/pgadmin-org/pgadmin4/blob/master/pkg/docker/entrypoint.sh
  - https://github.com/pgadmin-org/pgadmin4/pull/9985
user: "5050"
account: {name: pgadmin, uid: 5050, gid: 0}
entrypoint: [/entrypoint.sh]
volumes: [/var/lib/pgadmin]
variants:
  - versions: [..9.3]
    user: pgadmin

programs: [entrypoint.sh]
needs:
  - refuses: a new database needs PGADMIN_DEFAULT_EMAIL
    unless: {env: [PGADMIN_DEFAULT_EMAIL, PGADMIN_CONFIG_CONFIG_DATABASE_URI, PGADMIN_CONFIG_CONFIG_DATABASE_URI_FILE], supplied: &data [/var/lib/pgadmin/pgadmin4.db]}
    advice: Set it, and PGADMIN_DEFAULT_PASSWORD from a Secret.
  - refuses: a new database needs PGADMIN_DEFAULT_PASSWORD
    unless:
      env: [PGADMIN_DEFAULT_PASSWORD, PGADMIN_DEFAULT_PASSWORD_FILE, PGADMIN_CONFIG_CONFIG_DATABASE_URI, PGADMIN_CONFIG_CONFIG_DATABASE_URI_FILE]
      supplied: *data
    advice: Set it from a Secret.
  # It is the image's python that has the capability, so no choice of port helps.
  - {fileCapabilities: [NET_BIND_SERVICE], versions: [..9.15]}
  - {writes: /var/lib/pgadmin, unless: {env: [PGADMIN_CONFIG_DATA_DIR, PGADMIN_CONFIG_SESSION_DB_PATH], supplied: [/pgadmin4/config_*.py]}}
