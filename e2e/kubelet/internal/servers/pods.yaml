# Pods of real servers. Each has a need present, or switched off.
#
#   name        the server's name, a slash, and what is tried
#   port        where it is to answer
#   fails       a pattern of the server's last words; without one the pod must work
#   security    the container's securityContext
#   pod         the pod's securityContext
#   container   further fields of the container
#   emptyDirs   paths at which one is mounted
#   claim       the path at which a new ext4 disk is mounted, and claimPath its subPath
#   files       by path, the keys of a ConfigMap; with whole, their one directory is mounted

- {name: nginx/as-shipped, port: 80}
- {name: nginx/read-only, port: 80, security: "readOnlyRootFilesystem: true", fails: Read-only file system}
- {name: nginx/read-only-pid, port: 80, security: "readOnlyRootFilesystem: true", emptyDirs: [/var/cache/nginx], fails: nginx.pid.*Read-only}
- {name: nginx/no-capabilities, port: 80, security: "capabilities: {drop: [ALL]}", fails: not permitted|Permission denied}
- {name: nginx/no-chown, port: 80, security: "capabilities: {drop: [CHOWN]}", fails: chown}
- {name: nginx/no-setgid, port: 80, security: "capabilities: {drop: [SETGID]}", fails: setgid}
- {name: nginx/root-low-port, port: 80, security: "capabilities: {drop: [NET_BIND_SERVICE]}", fails: bind}
- name: nginx/user-low-port
  port: 80
  security: "runAsUser: 101, capabilities: {add: [NET_BIND_SERVICE]}"
  emptyDirs: [/var/cache/nginx, /run]
  fails: bind
- {name: nginx/user, port: 8081, security: "runAsUser: 101", files: {/etc/nginx/conf.d/default.conf: "server { listen 8081; }"}, fails: mkdir.*Permission denied}
- name: nginx/own-config
  port: 8082
  security: "runAsUser: 1000, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}"
  emptyDirs: [/tmp]
  files:
    /etc/nginx/nginx.conf: |
      pid /tmp/nginx.pid; events {}
      http {
        client_body_temp_path /tmp/a; proxy_temp_path /tmp/b; fastcgi_temp_path /tmp/c; uwsgi_temp_path /tmp/d; scgi_temp_path /tmp/e;
        server { listen 8082; }
      }
- name: nginx/four-of-five-paths
  port: 8083
  security: "runAsUser: 1000"
  files:
    /etc/nginx/nginx.conf: |
      pid /tmp/nginx.pid; events {}
      http { client_body_temp_path /tmp/a; proxy_temp_path /tmp/b; fastcgi_temp_path /tmp/c; uwsgi_temp_path /tmp/d; server { listen 8083; } }
  fails: scgi.*Permission denied
- name: nginx/stays-root
  port: 8084
  security: "capabilities: {drop: [ALL]}"
  files: {/etc/nginx/nginx.conf: "user root; events {} http { server { listen 8084; } }"}
- name: nginx/hidden-include
  port: 8085
  files: {/etc/nginx/nginx.conf: "events {} http { include mime.types; server { listen 8085; } }"}
  whole: true
  fails: mime.types
- {name: nginx/whole-config, port: 8086, files: {/etc/nginx/nginx.conf: "events {} http { server { listen 8086; } }"}, whole: true}
- {name: nginx-unprivileged/no-capabilities, port: 8080, security: "capabilities: {drop: [ALL]}"}
- {name: nginx-unprivileged/read-only, port: 8080, security: "readOnlyRootFilesystem: true", fails: Read-only file system}
- name: nginx-unprivileged/own-config
  port: 8087
  security: "runAsUser: 1000, runAsGroup: 1000"
  files: {/etc/nginx/nginx.conf: "pid /tmp/nginx.pid; events {} http { server { listen 8087; } }"}
  fails: mkdir.*Permission denied

- {name: httpd/as-shipped, port: 80}
- {name: httpd/read-only, port: 80, security: "readOnlyRootFilesystem: true", fails: could not create}
- {name: httpd/no-setuid, port: 80, security: "capabilities: {drop: [SETUID]}", fails: setuid}
- {name: httpd/stays-root, port: 80, security: "capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}"}
- {name: httpd/user-low-port, port: 80, security: "runAsUser: 33", emptyDirs: [/usr/local/apache2/logs], fails: could not bind}
- {name: httpd/user, port: 8091, security: "runAsUser: 33", files: {/usr/local/apache2/conf/httpd.conf: "Listen 8091\nHTTPD_BASE"}, fails: could not create}
- name: httpd/own-config
  port: 8092
  security: "runAsUser: 33, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}"
  emptyDirs: [/tmp]
  files: {/usr/local/apache2/conf/httpd.conf: "Listen 8092\nPidFile /tmp/httpd.pid\nHTTPD_BASE"}
- {name: httpd/null-pid-file, port: 8093, files: {/usr/local/apache2/conf/httpd.conf: "Listen 8093\nPidFile /dev/null\nHTTPD_BASE"}, fails: pid file}

- {name: redis/as-shipped, port: 6379}
- {name: redis/read-only, port: 6379, security: "readOnlyRootFilesystem: true"}
- {name: redis/no-capabilities, port: 6379, security: "capabilities: {drop: [ALL]}", emptyDirs: [/data], fails: not permitted}
- {name: redis/command, port: 6379, security: "capabilities: {drop: [ALL]}", emptyDirs: [/data], container: "command: [redis-server]"}
- {name: redis/other-user, port: 6380, security: "runAsUser: 1000", container: 'args: [--port, "6380"]', fails: Permission denied}
- {name: redis/cache, port: 6381, security: "runAsUser: 1000", container: 'args: [--port, "6381", --save, ""]'}
- {name: redis/log, port: 6382, security: "runAsUser: 999", claim: /data, container: 'args: [--port, "6382", --appendonly, "yes"]', fails: append-only dir}
- {name: redis/claim-as-root, port: 6383, claim: /data, container: 'args: [--port, "6383", --appendonly, "yes"]'}
- {name: redis/own-config, port: 6384, security: "runAsUser: 1000", container: "args: [/conf/redis.conf]", files: {/conf/redis.conf: "port 6384\ndir /tmp\n"}}

- {name: postgres/as-shipped, port: 5432, container: &password "env: [{name: POSTGRES_PASSWORD, value: stand-in}]"}
- {name: postgres/read-only, port: 5432, container: *password, security: "readOnlyRootFilesystem: true", fails: lock file.*Read-only}
- {name: postgres/no-capabilities, port: 5432, container: *password, security: "capabilities: {drop: [ALL]}", claim: /var/lib/postgresql/data, claimPath: db, fails: not permitted}
- {name: postgres/lost-found, port: 5432, container: *password, claim: /var/lib/postgresql/data, fails: lost\+found}
- {name: postgres/sub-path, port: 5432, container: *password, claim: /var/lib/postgresql/data, claimPath: db}
- name: postgres/user-on-sub-path
  port: 5432
  container: *password
  pod: "runAsUser: 999, fsGroup: 999"
  claim: /var/lib/postgresql/data
  claimPath: db
  fails: could not change permissions
- {name: postgres/command, port: 5432, container: "command: [postgres]", fails: execution of the PostgreSQL server is not permitted}
- name: postgres/sockets-moved
  port: 5433
  container: 'args: [-p, "5433", -c, unix_socket_directories=/tmp], env: [{name: POSTGRES_PASSWORD, value: stand-in}]'
  security: "runAsUser: 999, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}"
  emptyDirs: [/tmp]

- {name: mariadb/as-shipped, port: 3306, container: &root "env: [{name: MARIADB_ROOT_PASSWORD, value: stand-in}]"}
- {name: mariadb/read-only, port: 3306, container: *root, security: "readOnlyRootFilesystem: true", emptyDirs: [/run/mysqld], fails: /tmp/.*Read-only}
- {name: mariadb/read-only-socket, port: 3306, container: *root, security: "readOnlyRootFilesystem: true", emptyDirs: [/tmp], fails: unix socket}
- {name: mariadb/no-capabilities, port: 3306, container: *root, security: "capabilities: {drop: [ALL]}", fails: not permitted}
- {name: mariadb/claim, port: 3306, container: *root, security: "runAsUser: 999", claim: /var/lib/mysql, fails: Permission denied}
- name: mariadb/options
  port: 3307
  container: "args: [--port=3307, --socket=/tmp/db.sock, --pid-file=/tmp/db.pid], env: [{name: MARIADB_ROOT_PASSWORD, value: stand-in}]"
  security: "readOnlyRootFilesystem: true"
  emptyDirs: [/tmp]
- name: mariadb/drop-in
  port: 3308
  container: *root
  security: "readOnlyRootFilesystem: true"
  emptyDirs: [/scratch]
  files: {/etc/mysql/conf.d/own.cnf: "[mysqld]\nport=3308\ntmpdir=/scratch\nsocket=/scratch/db.sock\npid-file=/scratch/db.pid\n"}

- {name: mosquitto/read-only, port: 1883, security: "readOnlyRootFilesystem: true"}
- {name: mosquitto/no-capabilities, port: 1883, security: "capabilities: {drop: [ALL]}", fails: dropping privileges}
- {name: mosquitto/stays-root, port: 1884, security: "capabilities: {drop: [ALL]}", files: {/mosquitto/config/mosquitto.conf: "user root\nlistener 1884\n"}}
- {name: mosquitto/low-port, port: 883, files: {/mosquitto/config/mosquitto.conf: "listener 883\n"}, fails: Permission denied}
- {name: mosquitto/pid-file, port: 1885, security: "readOnlyRootFilesystem: true", files: {/mosquitto/config/mosquitto.conf: "listener 1885\npid_file /run/mosquitto.pid\n"}, fails: pid file}
- {name: mosquitto/hidden-config, port: 1886, files: {/mosquitto/config/broker.conf: "listener 1886\n"}, whole: true, fails: Unable to open config}

- {name: prometheus/read-only, port: 9090, security: "readOnlyRootFilesystem: true"}
- {name: prometheus/claim, port: 9090, claim: /prometheus, fails: permission denied}
- {name: prometheus/other-user, port: 9090, security: "runAsUser: 1000, runAsGroup: 1000", fails: permission denied}
- {name: prometheus/named-user, port: 9090, security: "runAsNonRoot: true", fails: non-numeric user}
- name: prometheus/no-volume
  port: 9091
  container: 'args: [--config.file=/etc/prometheus/prometheus.yml, "--web.listen-address=:9091", --storage.tsdb.path=/data]'
  fails: /data
- name: prometheus/other-directory
  port: 9092
  container: 'workingDir: /etc/prometheus, args: [--config.file=prometheus.yml, "--web.listen-address=:9092"]'
  files: {/etc/prometheus/prometheus.yml: "{}"}
  whole: true
  fails: data/
- name: prometheus/storage-moved
  port: 9093
  container: 'args: [--config.file=/etc/prometheus/prometheus.yml, "--web.listen-address=:9093", --storage.tsdb.path=/data]'
  security: "runAsUser: 1000, runAsGroup: 1000"
  emptyDirs: [/data]
