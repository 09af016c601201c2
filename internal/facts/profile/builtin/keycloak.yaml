repositories: [quay.io/keycloak/keycloak, docker.io/keycloak/keycloak]
versions: [17..]
recent: "24"

sources:
  - https://github.com/keycloak/keycloak/blob/main/quarkus/container/Dockerfile
  - https://github.com/keycloak/keycloak/blob/main/quarkus/dist/src/main/content/bin/kc.sh
  - https://github.com/keycloak/keycloak/issues/12803
  - https://github.com/keycloak/keycloak/issues/33539
user: "1000"
account: {name: keycloak, uid: 1000, gid: 0}
entrypoint: [/opt/keycloak/bin/kc.sh]
dirs: {/opt/keycloak/lib/quarkus: keycloak:root 775, /opt/keycloak/data: keycloak:root 775}
variants:
  # These are built on WildFly.
  - {tags: ["*legacy"], versions: [..19], entrypoint: [docker-entrypoint.sh]}

programs: [kc.sh]
unless: {arg: [-h, --help*, -V, --version]}
settings:
  database: {args: [--db], env: [KC_DB], default: dev-file}
  port: {args: [--http-port], env: [KC_HTTP_PORT], default: "8080"}
needs:
  - refuses: it has no subcommand, and only prints its help
    unless: {arg: ["*"]}
    advice: Give it the argument start, or start-dev.
  - writes: /opt/keycloak/lib/quarkus
    versions: [19..]
    when: &starts {arg: [start, start-dev]}
    unless: {arg: [--optimized]}
    keeps: true
    advice: It builds itself there at each start. Use an image that is built already, with --optimized, or let an init container copy the directory into an emptyDir.
  - refuses: start needs a certificate, unless plain HTTP is allowed
    when: &production {arg: [start]}
    unless:
      arg: [--http-enabled*, --https-*, --proxy, --proxy=*, -cf*, --config-file*, --profile*, -D*]
      env: [KC_HTTP_ENABLED, KC_HTTPS_CERTIFICATE_FILE, KC_HTTPS_KEY_STORE_FILE, KC_PROXY, KC_CONFIG_FILE, KC_PROFILE, JAVA_OPTS_APPEND=*-Dkc.*]
      supplied: &config [/opt/keycloak/conf]
    advice: Set KC_HTTPS_CERTIFICATE_FILE and its key, or KC_HTTP_ENABLED=true behind a proxy.
  - refuses: start needs a hostname
    when: *production
    unless:
      arg: [--hostname*, -cf*, --config-file*, --profile*, -D*]
      env: [KC_HOSTNAME, KC_HOSTNAME_URL, KC_HOSTNAME_STRICT, KC_CONFIG_FILE, KC_PROFILE, JAVA_OPTS_APPEND=*-Dkc.*]
      supplied: *config
    advice: Set KC_HOSTNAME, or KC_HOSTNAME_STRICT=false.
  - writes: /opt/keycloak/data/h2
    when: {arg: [start, start-dev], setting: [database=dev-file]}
    unless: {arg: [--db-url*, --optimized, -cf*, --config-file*], env: [KC_DB_URL, KC_CONFIG_FILE], supplied: *config}
  - {writes: /tmp, when: *starts, unless: {env: [JAVA_OPTS=*-D*Dir*, JAVA_OPTS=*tmpdir*, JAVA_OPTS_APPEND=*-D*Dir*, JAVA_OPTS_APPEND=*tmpdir*]}}
  - {listens: "${port}", when: {arg: [start-dev]}, unless: {supplied: *config}}
  - listens: those for HTTPS, management and the cluster
