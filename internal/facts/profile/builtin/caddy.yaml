repositories: [docker.io/library/caddy]
recent: "2.8"

sources:
  - https://github.com/caddyserver/caddy-docker/blob/master/Dockerfile.tmpl
  - https://github.com/caddyserver/caddy-docker/commit/b650917
user: root
cmd: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
variants:
  - tags: ["*builder*"]
    cmd: [sh]

programs: [caddy]
needs:
  - {fileCapabilities: [NET_BIND_SERVICE], versions: [2.6.3..]}
  - {listens: "80", versions: [..2.6.1], when: {arg: [/etc/caddy/Caddyfile]}, unless: {supplied: [/etc/caddy/Caddyfile]}}
  - listens: those of its config
