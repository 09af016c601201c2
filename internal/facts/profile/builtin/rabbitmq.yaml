repositories: [docker.io/library/rabbitmq]
recent: "3.13"

sources:
  - https://github.com/docker-library/rabbitmq/blob/master/docker-entrypoint.sh
  - https://github.com/docker-library/rabbitmq/blob/a0a0135/docker-entrypoint.sh
  - https://github.com/docker-library/rabbitmq/blob/master/Dockerfile-ubuntu.template
user: root
account: {name: rabbitmq, uid: 999, gid: 999}
entrypoint: [docker-entrypoint.sh]
cmd: [rabbitmq-server]
volumes: [/var/lib/rabbitmq]
dirs: {/var/lib/rabbitmq: rabbitmq 1777, /etc/rabbitmq: rabbitmq 1777}
variants:
  - tags: ["*alpine*"]
    account: {name: rabbitmq, uid: 100, gid: 101}

programs: [rabbitmq-server, rabbitmq*]
needs:
  - {chowns: /var/lib/rabbitmq, entrypoint: true, when: &server {program: [rabbitmq-server]}}
  - {stepsDown: [SETGID, SETUID], entrypoint: true}
  - refuses: from version 3.9 on it no longer takes this setting from a variable
    versions: [3.9..]
    entrypoint: true
    when:
      env:
        - RABBITMQ_DEFAULT_PASS_FILE
        - RABBITMQ_DEFAULT_USER_FILE
        - RABBITMQ_MANAGEMENT_SSL_CACERTFILE
        - RABBITMQ_MANAGEMENT_SSL_CERTFILE
        - RABBITMQ_MANAGEMENT_SSL_DEPTH
        - RABBITMQ_MANAGEMENT_SSL_FAIL_IF_NO_PEER_CERT
        - RABBITMQ_MANAGEMENT_SSL_KEYFILE
        - RABBITMQ_MANAGEMENT_SSL_VERIFY
        - RABBITMQ_SSL_CACERTFILE
        - RABBITMQ_SSL_CERTFILE
        - RABBITMQ_SSL_DEPTH
        - RABBITMQ_SSL_FAIL_IF_NO_PEER_CERT
        - RABBITMQ_SSL_KEYFILE
        - RABBITMQ_SSL_VERIFY
        - RABBITMQ_VM_MEMORY_HIGH_WATERMARK
    advice: Move it into a file in /etc/rabbitmq/conf.d.
  # Images from the middle of 2020 on edit a copy where they cannot edit the file.
  - writesFile: /etc/rabbitmq/rabbitmq.conf
    versions: [3.7..3.7.25, 3.8..3.8.4]
    entrypoint: true
    when:
      program: [rabbitmq-server]
      env: [RABBITMQ_DEFAULT_USER, RABBITMQ_DEFAULT_PASS, RABBITMQ_DEFAULT_VHOST, RABBITMQ_VM_MEMORY_HIGH_WATERMARK, RABBITMQ_SSL_CERTFILE]
    unless: {env: [RABBITMQ_CONFIG_FILE]}
    keeps: true
    advice: Put the setting into rabbitmq.conf, and remove the variable.
  - {writes: /var/lib/rabbitmq, when: *server, unless: {env: [RABBITMQ_MNESIA_BASE, RABBITMQ_MNESIA_DIR], supplied: [/etc/rabbitmq/rabbitmq-env.conf]}}
  - {listens: "5672", when: *server, unless: {env: [RABBITMQ_NODE_PORT], supplied: [/etc/rabbitmq]}}
  - listens: those of plugins
