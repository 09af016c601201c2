repositories: [docker.io/library/mariadb]
recent: "11.4.3"

sources:
  - https://github.com/MariaDB/mariadb-docker/blob/master/docker-entrypoint.sh
  - https://github.com/MariaDB/mariadb-docker/blob/master/Dockerfile.template
  - https://github.com/MariaDB/mariadb-docker/blob/master/11.4-ubi/Dockerfile
user: root
account: {name: mysql, uid: 999, gid: 999}
entrypoint: [docker-entrypoint.sh]
cmd: [mariadbd]
volumes: [/var/lib/mysql]
dirs: {/var/lib/mysql: mysql 755, /run/mysqld: mysql 1777}
shipped:
  /etc/mysql/my.cnf: |
    [mariadb]
    socket /run/mysqld/mysqld.sock
    pid_file /run/mysqld/mysqld.pid
variants:
  - tags: ["*ubi*"]
    user: mysql
    shipped: {/etc/mysql/my.cnf: "[mariadb]\nsocket /run/mariadb/mariadb.sock"}

programs: [mariadbd, mysqld]
unless: {arg: ["-[?V]", --help, --version, --print-defaults, --no-defaults]}
config:
  file: ${config}
  dropIns: [/etc/mysql/my.cnf, /etc/my.cnf, /etc/mysql/mariadb.conf.d/*.cnf, /etc/mysql/conf.d/*.cnf]
  includes: ["!include", "!includedir"]
  sections: [mysqld, server, mariadb, mariadbd, client-server, galera]
settings:
  config: {args: [--defaults-file, --defaults-extra-file]}
  data: {args: [--datadir, -h], key: datadir, default: /var/lib/mysql}
  socket: {args: [--socket], key: socket}
  pid: {args: ["--pid?file"], key: pid_file}
  temp: {args: [--tmpdir, -t], key: tmpdir, env: [TMPDIR], default: /tmp}
  port: {args: [--port, -P], key: port, env: [MYSQL_TCP_PORT], default: "3306"}
  more: {args: ["--extra?port", "--wsrep?on"], key: wsrep_on}
needs:
  - {chowns: "${data}", entrypoint: true, also: [DAC_OVERRIDE]}
  - {chowns: /run/mysqld, entrypoint: true, tolerant: true}
  - {stepsDown: [SETGID, SETUID], entrypoint: true}
  - refuses: a new database needs a password, and MARIADB_ROOT_PASSWORD is empty
    entrypoint: true
    unless:
      env:
        - MARIADB_ROOT_PASSWORD
        - MARIADB_ROOT_PASSWORD_FILE
        - MARIADB_ROOT_PASSWORD_HASH
        - MARIADB_ROOT_PASSWORD_HASH_FILE
        - MARIADB_ALLOW_EMPTY_ROOT_PASSWORD
        - MARIADB_RANDOM_ROOT_PASSWORD
        - MYSQL_ROOT_PASSWORD
        - MYSQL_ROOT_PASSWORD_FILE
        - MYSQL_ALLOW_EMPTY_PASSWORD
        - MYSQL_RANDOM_ROOT_PASSWORD
      supplied: ["${data}/mysql", /docker-entrypoint-initdb.d/*.tar.*]
    advice: Set MARIADB_ROOT_PASSWORD from a Secret.
  - writes: ${data}
  - writes: ${temp}
  - {writesFile: "${socket}", unless: {setting: [socket=@*]}}
  - writesFile: ${pid}
  - listens: ${port}
  - {listens: those of a cluster, when: {setting: [more]}}
