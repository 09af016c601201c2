repositories: [docker.io/n8nio/n8n, docker.n8n.io/n8nio/n8n, ghcr.io/n8n-io/n8n]
versions: [1..]
recent: "1.80"

sources:
  - https://github.com/n8n-io/n8n/blob/master/docker/images/n8n/Dockerfile
  - https://github.com/n8n-io/n8n/issues/8367
  - https://github.com/n8n-io/n8n/issues/11743
user: node
account: {name: node, uid: 1000, gid: 1000}
entrypoint: [/docker-entrypoint.sh]
dirs: {/home/node: node 755, /home/node/.n8n: node 755}

programs: [n8n]
takes: ["*"]
# Root has another home.
unless: {arg: [--help, --version], as: root}
settings:
  home: {env: [N8N_USER_FOLDER, HOME], default: /home/node}
  subcommand: {operand: ["[a-z]*"], default: start}
  port: {env: [N8N_PORT], default: "5678"}
needs:
  # The home of a user whom the image does not know is /.
  - {writes: "${home}/.n8n", unless: &stranger {as: stranger}}
  - {writes: "${home}/.cache", when: &serves {setting: [subcommand=start]}, unless: *stranger}
  - {listens: "${port}", when: *serves}
  - listens: that for task runners
