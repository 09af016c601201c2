repositories: [docker.io/library/traefik, ghcr.io/traefik/traefik]

sources:
  - https://github.com/traefik/traefik-library-image/tree/master/tmpl/alpine
user: root
entrypoint: [/entrypoint.sh]
cmd: [traefik]

programs: [traefik]
unless: {arg: [version, healthcheck, -h, --help]}
settings:
  listen: {args: ["--entry?oints.*.address"], many: true}
needs:
  # Traefik takes its static settings from one source, and a file comes first.
  - listens: ${listen}
    unless: {arg: ["--config[Ff]ile*", -c], supplied: [/etc/traefik/traefik.*, /traefik.*]}
  - listens: those of its file, its variables and its dashboard
