repositories:
  - docker.io/bitnami*/postgresql
  - docker.io/bitnami*/mysql
  - docker.io/bitnami*/mariadb
  - docker.io/bitnami*/redis
  - docker.io/bitnami*/kafka
  - docker.io/bitnami*/mongodb
  - docker.io/bitnami*/rabbitmq
  - docker.io/bitnami*/zookeeper
  - docker.io/bitnami*/etcd
  - docker.io/bitnami*/cassandra

sources:
  - https://github.com/bitnami/containers/blob/main/bitnami/postgresql/17/debian-12/rootfs/opt/bitnami/scripts/postgresql/postunpack.sh
  - https://github.com/bitnami/bitnami-docker-postgresql
  - https://github.com/bitnami/bitnami-docker-mysql
  - https://github.com/bitnami/bitnami-docker-mariadb
  - https://github.com/bitnami/bitnami-docker-redis
  - https://github.com/bitnami/bitnami-docker-kafka
  - https://github.com/bitnami/bitnami-docker-mongodb
  - https://github.com/bitnami/bitnami-docker-rabbitmq
  - https://github.com/bitnami/bitnami-docker-zookeeper
  - https://github.com/bitnami/bitnami-docker-etcd
  - https://github.com/bitnami/bitnami-docker-cassandra
  - https://github.com/bitnami/charts/issues/1261
# The family's images belong to root, and are open to its group. Their user has no account, and so is in that group.
user: "1001"
entrypoint: [entrypoint.sh]
cmd: [run.sh]
variants:
  - repositories: &postgresql ["*/postgresql"]
    volumes: [/bitnami/postgresql]
    dirs: {/bitnami/postgresql: root 775, /opt/bitnami/postgresql/conf: root 775, /opt/bitnami/postgresql/tmp: root 775}
  - repositories: &mysql ["*/mysql"]
    dirs: {/bitnami/mysql/data: root 775, /opt/bitnami/mysql/conf: root 775, /opt/bitnami/mysql/tmp: root 775}
  - repositories: &mariadb ["*/mariadb"]
    dirs: {/bitnami/mariadb/data: root 775, /opt/bitnami/mariadb/conf: root 775, /opt/bitnami/mariadb/tmp: root 775}
  - repositories: &redis ["*/redis"]
    dirs: {/bitnami/redis/data: root 775, /opt/bitnami/redis/etc: root 775}
  - repositories: &kafka ["*/kafka"]
    dirs: {/bitnami/kafka/data: root 775, /opt/bitnami/kafka/config: root 775}
  - {repositories: &mongodb ["*/mongodb"], dirs: {/bitnami/mongodb/data: root 775}}
  - {repositories: &rabbitmq ["*/rabbitmq"], dirs: {/bitnami/rabbitmq/mnesia: root 775}}
  - {repositories: &zookeeper ["*/zookeeper"], dirs: {/bitnami/zookeeper/data: root 775}}
  - {repositories: &etcd ["*/etcd"], dirs: {/bitnami/etcd/data: root 775}}
  - {repositories: &cassandra ["*/cassandra"], dirs: {/bitnami/cassandra: root 775}}

programs: [run.sh]
# As root the scripts give the directories to a user of their own.
unless: {as: root}
settings:
  pgdata: {env: [POSTGRESQL_DATA_DIR, POSTGRES_DATA_DIR, PGDATA], default: /bitnami/postgresql/data}
needs:
  - refuses: it needs a password, and POSTGRESQL_PASSWORD is empty
    repositories: *postgresql
    entrypoint: true
    unless:
      env:
        - ALLOW_EMPTY_PASSWORD
        - POSTGRESQL_ALLOW_EMPTY_PASSWORD
        - POSTGRESQL_PASSWORD
        - POSTGRESQL_PASSWORD_FILE
        - POSTGRES_PASSWORD
        - POSTGRES_PASSWORD_FILE
    advice: Set it from a Secret, or set ALLOW_EMPTY_PASSWORD=yes.
  - {writes: "${pgdata}", repositories: *postgresql, entrypoint: true, unless: {env: [POSTGRESQL_VOLUME_DIR]}}
  - {writes: /opt/bitnami/postgresql/conf, repositories: *postgresql, entrypoint: true}
  - {writes: /opt/bitnami/postgresql/tmp, repositories: *postgresql, entrypoint: true}
  - {writes: /tmp, repositories: *postgresql, entrypoint: true}

  - refuses: it needs a password, and MYSQL_ROOT_PASSWORD is empty
    repositories: *mysql
    entrypoint: true
    unless: {env: [ALLOW_EMPTY_PASSWORD, MYSQL_ROOT_PASSWORD, MYSQL_ROOT_PASSWORD_FILE, MYSQL_REPLICATION_MODE=slave]}
    advice: Set it from a Secret, or set ALLOW_EMPTY_PASSWORD=yes.
  - {writes: /bitnami/mysql/data, repositories: *mysql, entrypoint: true, unless: {supplied: [/opt/bitnami/mysql/conf/*.cnf]}}
  - {writes: /opt/bitnami/mysql/tmp, repositories: *mysql, entrypoint: true, unless: {supplied: [/opt/bitnami/mysql/conf/*.cnf]}}

  - refuses: it needs a password, and MARIADB_ROOT_PASSWORD is empty
    repositories: *mariadb
    entrypoint: true
    unless: {env: [ALLOW_EMPTY_PASSWORD, MARIADB_ROOT_PASSWORD, MARIADB_ROOT_PASSWORD_FILE, MARIADB_REPLICATION_MODE=slave]}
    advice: Set it from a Secret, or set ALLOW_EMPTY_PASSWORD=yes.
  - {writes: /bitnami/mariadb/data, repositories: *mariadb, entrypoint: true, unless: {supplied: [/opt/bitnami/mariadb/conf/*.cnf]}}
  - {writes: /opt/bitnami/mariadb/tmp, repositories: *mariadb, entrypoint: true, unless: {supplied: [/opt/bitnami/mariadb/conf/*.cnf]}}

  - refuses: it needs a password, and REDIS_PASSWORD is empty
    repositories: *redis
    entrypoint: true
    unless: {env: [ALLOW_EMPTY_PASSWORD, REDIS_PASSWORD, REDIS_PASSWORD_FILE]}
    advice: Set it from a Secret, or set ALLOW_EMPTY_PASSWORD=yes.
  - {writes: /bitnami/redis/data, repositories: *redis, entrypoint: true, unless: {env: [REDIS_DATA_DIR, REDIS_AOF_ENABLED=no], supplied: [/opt/bitnami/redis/*etc]}}

  # The builds of the second half of June 2019.
  - misreads: KAFKA_PORT
    repositories: *kafka
    tags: ["2.2", "2.2.1", "2.2.1-debian-9-r1[7-9]", "2.2.1-debian-9-r[23][0-9]", "2.3.0-debian-9-r[0-3]"]
  - {writes: /bitnami/kafka/data, repositories: *kafka, entrypoint: true, unless: {env: [KAFKA_CFG_LOG_DIRS, KAFKA_LOG_DIRS], supplied: [/bitnami/kafka/config, /opt/bitnami/kafka/config]}}

  - {writes: /bitnami/mongodb/data, repositories: *mongodb, entrypoint: true, unless: {env: [MONGODB_DATA_DIR], supplied: [/opt/bitnami/mongodb/conf/*.conf]}}
  - {writes: /bitnami/rabbitmq/mnesia, repositories: *rabbitmq, entrypoint: true, unless: {env: [RABBITMQ_DATA_DIR, RABBITMQ_MNESIA_BASE, RABBITMQ_MNESIA_DIR]}}
  - {writes: /bitnami/zookeeper/data, repositories: *zookeeper, entrypoint: true, unless: {env: [ZOO_DATA_DIR]}}
  - {writes: /bitnami/etcd/data, repositories: *etcd, entrypoint: true, unless: {env: [ETCD_DATA_DIR, ETCD_CONFIG_FILE], supplied: [/opt/bitnami/etcd/conf/*.y*ml]}}
  - {writes: /bitnami/cassandra/data, repositories: *cassandra, entrypoint: true, unless: {env: [CASSANDRA_DATA_DIR, CASSANDRA_VOLUME_DIR]}}
