repositories: [lscr.io/linuxserver/*, ghcr.io/linuxserver/*, docker.io/linuxserver/*, quay.io/linuxserver.io/*]
except: ["*/socket-proxy", "*/ffmpeg", "*/yq", "*/docker-compose", "*/d2-builder"]
holds: /package/admin/s6-overlay
entrypoint: [/init]

sources:
  - https://github.com/just-containers/s6-overlay/tree/master/layout/rootfs-overlay
  - https://github.com/linuxserver/docker-baseimage-alpine/blob/master/Dockerfile
  - https://github.com/linuxserver/docker-baseimage-alpine/blob/master/root/etc/s6-overlay/s6-rc.d/init-adduser/run
user: root
volumes: [/config]
dirs: {/run: root 755}

programs: [init]
needs:
  # A user who may escalate is given /run by a setuid helper.
  - {writes: /run, when: {as: root}}
  - {writes: /run, when: &confined {as: confined}}
  - owns: /run
    when: *confined
    unless: {env: [S6_YES_I_WANT_A_WORLD_WRITABLE_RUN_BECAUSE_KUBERNETES], inMemory: [/run]}
    repair: {env: S6_YES_I_WANT_A_WORLD_WRITABLE_RUN_BECAUSE_KUBERNETES=1}
    advice: s6-overlay wants to own /run. It also takes an emptyDir there that is in memory, or any emptyDir with S6_YES_I_WANT_A_WORLD_WRITABLE_RUN_BECAUSE_KUBERNETES=1.
  - {chowns: /config, repositories: &linuxserver ["*linuxserver*"], tolerant: true, also: [DAC_OVERRIDE, FOWNER]}
  - stepsDown: [SETGID, SETUID]
    repositories: *linuxserver
    also: [CHOWN, DAC_OVERRIDE, FOWNER]
    symptom: The container stays up, but s6 starts its service again and again.
  - {writes: /config, repositories: *linuxserver}
