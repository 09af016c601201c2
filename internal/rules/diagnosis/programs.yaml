# Programs whose arguments look like a mistake and are none. Each trait only makes a rule quieter.
#
#   shellSyntax   It hands its arguments to a shell, or has operators such as && and > itself.
#   command       Its arguments are another command.
#   programNames  Its operands may be the names of other programs.
#   variables     It fills in ${NAME} itself, or $NAME is its own language.
#   joinedFlags   It takes a flag and its value apart when they share an item.
#   anyLogin      As a health check it passes with any user name or password.

- source: https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html
  shellSyntax: ["[", expr, find, test, timeout, xargs]
  command: [command, env, eval, exec, nice, nohup, time]
  programNames: [type]
  variables: [awk, grep, sed]

- source: https://manpages.debian.org/bookworm/
  shellSyntax: [busybox, chroot, gosu, nsenter, parallel, runuser, ssh, su, sudo, tmux, watch]
  command: [docker, flock, podman, retry, tini]
  programNames: [apt, apt-get, dnf, npm, pip, pip3, which, zypper]
  variables: [envsubst, jq, mvn]

- source: https://github.com/ncopa/su-exec
  shellSyntax: [su-exec]

- source: https://kubernetes.io/docs/reference/kubectl/generated/kubectl_exec/
  command: [kubectl, oc]

- source: https://wiki.alpinelinux.org/wiki/Alpine_Package_Keeper
  programNames: [apk]

- source: https://github.com/rpm-software-management
  programNames: [microdnf, yum]

- source: https://docs.fluentbit.io/manual/administration/configuring-fluent-bit/classic-mode/variables
  variables: [fluent-bit]

- source: https://opentelemetry.io/docs/collector/configuration/#environment-variables
  variables: [otelcol, otelcol-contrib]

- source: https://docs.gomplate.ca/syntax/
  variables: [gomplate]

- source: https://mikefarah.gitbook.io/yq/operators/env-variable-operators
  variables: [yq]

# Valkey and KeyDB are forks of Redis.
- source: https://github.com/redis/redis/blob/7.2.4/src/server.c
  joinedFlags: [keydb-server, redis-sentinel, redis-server, valkey-server]

- source: https://github.com/redis/redis/blob/7.2.4/src/redis-cli.c
  anyLogin: [redis-cli]

- source: https://github.com/envoyproxy/envoy/blob/v1.31.0/source/server/options_impl.cc
  joinedFlags: [envoy]

- source: https://dev.mysql.com/doc/refman/8.0/en/mysqladmin.html
  anyLogin: [mysqladmin]

- source: https://www.postgresql.org/docs/16/app-pg-isready.html
  anyLogin: [pg_isready]
