repositories: [docker.io/library/mysql]
recent: "8.0.30"

sources:
  - https://github.com/docker-library/mysql/blob/master/docker-entrypoint.sh
  - https://github.com/docker-library/mysql/blob/master/Dockerfile.oracle
user: root
account: {name: mysql, uid: 999, gid: 999}
entrypoint: [docker-entrypoint.sh]
cmd: [mysqld]
volumes: [/var/lib/mysql]
dirs: {/var/lib/mysql: mysql 1777, /run/mysqld: mysql 1777}

programs: [mysqld]
unless: {arg: ["-[?V]", --help, --version, --print-defaults, --no-defaults]}
config:
  file: ${config}
  dropIns: [/etc/my.cnf, /etc/mysql/my.cnf, /etc/mysql/conf.d/*.cnf, /etc/mysql/mysql.conf.d/*.cnf]
  includes: ["!include", "!includedir"]
  sections: [mysqld, server]
settings:
  config: {args: [--defaults-file, --defaults-extra-file]}
  data: {args: [--datadir, -h], key: datadir, default: /var/lib/mysql}
  socket: {args: [--socket], key: socket, default: /var/run/mysqld/mysqld.sock}
  pid: {args: ["--pid?file"], key: pid_file, default: /var/run/mysqld/mysqld.pid}
  temp: {args: [--tmpdir, -t], key: tmpdir, env: [TMPDIR], default: /tmp}
  ignored: {args: ["--ignore?db?dir"], key: ignore_db_dir}
  port: {args: [--port, -P], key: port, env: [MYSQL_TCP_PORT], default: "3306"}
needs:
  - {chowns: "${data}", entrypoint: true, also: [DAC_OVERRIDE]}
  - {chowns: /var/run/mysqld, entrypoint: true, when: {setting: [socket=/var/run/mysqld/*]}}
  - {stepsDown: [SETGID, SETUID], entrypoint: true}
  - refuses: a new database needs a password, and MYSQL_ROOT_PASSWORD is empty
    entrypoint: true
    unless:
      env: [MYSQL_ROOT_PASSWORD, MYSQL_ROOT_PASSWORD_FILE, MYSQL_ALLOW_EMPTY_PASSWORD, MYSQL_RANDOM_ROOT_PASSWORD]
      supplied: &data ["${data}/mysql"]
    advice: Set MYSQL_ROOT_PASSWORD from a Secret.
  - refuses: MYSQL_USER names an ordinary user to create, and may not be root
    versions: [5.7.34..5, 8.0.24..]
    entrypoint: true
    when: {env: [MYSQL_USER=root]}
    unless: {supplied: *data}
    advice: Remove MYSQL_USER; MYSQL_ROOT_PASSWORD is root's password.
  - empty: ${data}
    versions: [5.7..5]
    entrypoint: true
    unless: {setting: [ignored]}
    repair: {arg: --ignore-db-dir=lost+found}
  - writes: ${data}
  - writes: ${temp}
  - writesFile: ${socket}
  - writesFile: ${pid}
  - listens: ${port}
  - listens: those of plugins
