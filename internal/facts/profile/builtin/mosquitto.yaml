repositories: [docker.io/library/eclipse-mosquitto]
recent: "2"

sources:
  - https://github.com/eclipse-mosquitto/mosquitto/tree/master/docker
  - https://github.com/eclipse-mosquitto/mosquitto/blob/v2.0.22/src/mosquitto.c
user: root
account: {name: mosquitto, uid: 1883, gid: 1883}
entrypoint: [/docker-entrypoint.sh]
cmd: [/usr/sbin/mosquitto, -c, /mosquitto/config/mosquitto.conf]
volumes: [/mosquitto/data, /mosquitto/log]
dirs: {/mosquitto/data: mosquitto 755, /mosquitto/log: mosquitto 755}
shipped: {/mosquitto/config/mosquitto.conf: ""}

programs: [mosquitto]
unless: {arg: [-h, --help, --test-config]}
config: {file: "${config}", includes: [include_dir]}
settings:
  config: {args: [-c, --config-file]}
  user: {key: user}
  persists: {key: persistence}
  store: {key: persistence_location}
  pid: {key: pid_file}
  listen: {args: [-p, --port], key: listener, many: true}
  port: {key: port}
needs:
  - {chowns: /mosquitto/data, entrypoint: true, tolerant: true}
  - refuses: its entrypoint changes the owner of all of /mosquitto, and ends at the first file that is read-only
    versions: [1.6.11..1.6.11]
    entrypoint: true
    when: {as: root, supplied: [/mosquitto/config/mosquitto.conf]}
    advice: Use 1.6.12 or later.
  - {stepsDown: [SETGID, SETUID], unless: {setting: [user=root], env: [PUID=0]}}
  - {writesFile: "${pid}", versions: [2..]}
  - {listens: "${listen}", versions: [2..]}
  - {listens: "${port}", versions: [2..]}
  - {listens: "1883", unless: {setting: [listen, port]}}
  - writes: ${store}
    when: {setting: [persists=true]}
    symptom: It runs, but cannot save its sessions and retained messages.
