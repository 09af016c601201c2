repositories: [docker.io/library/node]
recent: "20"

sources:
  - https://github.com/nodejs/docker-node/blob/main/docker-entrypoint.sh
  - https://github.com/npm/cli/issues/5183
user: root
account: {name: node, uid: 1000, gid: 1000}
entrypoint: [docker-entrypoint.sh]
cmd: [node]

programs: [node, npm]
settings:
  temp: {env: [TMPDIR, TMP, TEMP], default: /tmp}
needs:
  # These tags have an npm from 8.13 to 8.16, which saves each script before it runs it.
  - writes: ${temp}
    versions: [16.17..16.17, 18.6..18.7]
    when: {program: [npm], arg: [run, run-script, start, test]}
