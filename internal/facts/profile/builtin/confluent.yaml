repositories:
  - docker.io/confluentinc/cp-kafka
  - docker.io/confluentinc/cp-enterprise-kafka
  - docker.io/confluentinc/cp-server
  - docker.io/confluentinc/cp-kafka-rest
  - docker.io/confluentinc/cp-schema-registry
recent: "7"

sources:
  - https://github.com/confluentinc/kafka-images/blob/master/kafka/include/etc/confluent/docker/configure
  - https://github.com/confluentinc/kafka-rest-images/blob/master/kafka-rest/include/etc/confluent/docker/configure
  - https://github.com/confluentinc/schema-registry-images/blob/master/schema-registry/include/etc/confluent/docker/configure
cmd: [/etc/confluent/docker/run]
volumes: [/var/lib/kafka/data]
variants:
  - versions: [6..]
    user: "1000"

programs: [run]
settings:
  logs: {env: [KAFKA_LOG_DIRS], default: /var/lib/kafka/data}
needs:
  - {misreads: KAFKA_PORT, repositories: &broker ["*kafka", "*/cp-server"]}
  - {misreads: KAFKA_REST_PORT, repositories: ["*/cp-kafka-rest"]}
  - {misreads: SCHEMA_REGISTRY_PORT, repositories: ["*/cp-schema-registry"]}
  - {writes: "${logs}", repositories: *broker}
