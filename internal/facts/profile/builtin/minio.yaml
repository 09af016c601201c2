repositories: [docker.io/minio/minio, quay.io/minio/minio]

sources:
  - https://github.com/minio/minio/blob/master/Dockerfile.release
  - https://github.com/minio/minio/blob/master/dockerscripts/docker-entrypoint.sh
  - https://github.com/minio/minio/blob/master/internal/auth/credentials.go
user: root
entrypoint: [/usr/bin/docker-entrypoint.sh]
cmd: [minio]
volumes: [/data]

programs: [minio]
takes: ["*"]
unless: {arg: [-h, --help, -v, --version]}
settings:
  data: {operand: [/*]}
  listen: {args: [--address], env: [MINIO_ADDRESS], default: "9000"}
needs:
  - refuses: it has no subcommand, and only prints its help
    unless: {arg: ["*"]}
    advice: Give it the arguments server and a directory.
  - refuses: server is given no directory
    when: {arg: [server]}
    unless:
      arg: ["*/*", '[^s:0-9\-]*', "s[^e]*", --config*]
      env: [MINIO_VOLUMES, MINIO_ARGS, MINIO_ENDPOINTS, MINIO_CONFIG, MINIO_CONFIG_ENV_FILE]
    advice: Name one after server.
  - refuses: MINIO_ROOT_PASSWORD has fewer than 8 characters
    when: {arg: [server], env: [MINIO_ROOT_USER]}
    unless: {env: ["MINIO_ROOT_PASSWORD=????????*", MINIO_ROOT_PASSWORD_FILE, MINIO_CONFIG_ENV_FILE]}
    advice: Set a longer one from a Secret.
  - refuses: MINIO_SECRET_KEY has fewer than 8 characters
    when: {arg: [server], env: [MINIO_SECRET_KEY]}
    unless: {env: ["MINIO_SECRET_KEY=????????*", MINIO_ROOT_PASSWORD, MINIO_ROOT_PASSWORD_FILE, MINIO_CONFIG_ENV_FILE]}
    advice: Set a longer one from a Secret.
  - {writes: "${data}", when: &server {arg: [server]}}
  - {listens: "${listen}", when: *server}
  - listens: that of the console
