repositories: [docker.io/wurstmeister/kafka]

sources:
  - https://github.com/wurstmeister/kafka-docker/blob/master/start-kafka.sh
user: root
cmd: [start-kafka.sh]

programs: [start-kafka.sh]
needs:
  - misreads: KAFKA_PORT
