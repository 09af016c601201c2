repositories: [docker.io/library/traefik, ghcr.io/traefik/traefik]

sources:
  - https://github.com/traefik/traefik-library-image/tree/master/tmpl/alpine
user: root
entrypoint: [/entrypoint.sh]
cmd: [traefik]

programs: [traefik]
unless: {arg: [version, healthcheck, -h, --help]}
config: {file: "${config}", dropIns: [/etc/traefik/traefik.*, /traefik.*]}
settings:
  config: {args: ["--config[Ff]ile", -c]}
  filed: {key: address, many: true}
  given: {args: ["--entry[Pp]oints.*.address", "--entry[Pp]oints"], many: true}
  web: {env: [TRAEFIK_ENTRYPOINTS_WEB_ADDRESS, TRAEFIK_ENTRYPOINTS_HTTP_ADDRESS]}
  secure: {env: [TRAEFIK_ENTRYPOINTS_WEBSECURE_ADDRESS, TRAEFIK_ENTRYPOINTS_HTTPS_ADDRESS]}
needs:
  # Traefik takes these settings from one source: a file, else arguments, else variables.
  - listens: ${filed}
  - {listens: "${given}", unless: {setting: [config], supplied: &files [/etc/traefik/traefik.*, /traefik.*]}}
  - {listens: "${web}", unless: &otherSource {arg: [-*], supplied: *files}}
  - {listens: "${secure}", unless: *otherSource}
  - {listens: "80", unless: {setting: [config, given, web, secure], env: [TRAEFIK_ENTRYPOINTS_*], supplied: *files}}
  - listens: those of its other entry points
