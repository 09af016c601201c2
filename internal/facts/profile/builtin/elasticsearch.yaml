repositories: [docker.elastic.co/elasticsearch/elasticsearch, docker.elastic.co/elasticsearch/elasticsearch-oss, docker.io/library/elasticsearch, docker.io/elastic/elasticsearch]
versions: [6.4..]
recent: "8"

sources:
  - https://github.com/elastic/dockerfiles/tree/v6.8.23/elasticsearch
  - https://github.com/elastic/dockerfiles/tree/v7.17.6/elasticsearch
  - https://github.com/elastic/dockerfiles/tree/v8.4.1/elasticsearch
user: "1000:0"
account: {name: elasticsearch, uid: 1000, gid: 1000, groups: [0]}
entrypoint: [/usr/local/bin/docker-entrypoint.sh]
cmd: [eswrapper]
workingDir: /usr/share/elasticsearch
dirs:
  /usr/share/elasticsearch/config: elasticsearch:root 775
  /usr/share/elasticsearch/data: elasticsearch:root 775
  /usr/share/elasticsearch/logs: elasticsearch:root 775
variants:
  - versions: [..7]
    user: root

programs: [eswrapper, elasticsearch]
unless: {arg: [-V, --version, -h, --help]}
settings:
  config: {env: [ES_PATH_CONF], default: /usr/share/elasticsearch/config}
  data: {args: [-Epath.data], env: [path.data, ES_SETTING_PATH_DATA], default: /usr/share/elasticsearch/data}
  temp: {env: [ES_TMPDIR, TMPDIR], default: /tmp}
  moved: {key: path.data}
  nested: {key: path}
config: {dropIns: ["${config}/elasticsearch.yml"]}
needs:
  - {chowns: /usr/share/elasticsearch/data, versions: [..7], entrypoint: true, when: {env: [TAKE_FILE_OWNERSHIP]}}
  - {stepsDown: [SETGID, SETUID, SYS_CHROOT], versions: [..7], entrypoint: true}
  - refuses: it does not run as root
    versions: [8..]
    when: {as: root}
    advice: Run it as uid 1000.
  - writes: ${temp}
  - {writes: /usr/share/elasticsearch/logs, unless: {supplied: ["${config}/jvm.options", "${config}/jvm.options.d"], env: [ES_JAVA_OPTS=*-Xlog*]}}
  - writes: ${config}
    unless: {supplied: ["${config}/elasticsearch.keystore"]}
    keeps: true
    advice: It makes its keystore there. Let an init container copy the directory into an emptyDir.
  - {writes: "${data}", unless: {setting: [moved, nested]}}
  - {listens: "9200", unless: {supplied: ["${config}/elasticsearch.yml"], env: [http.port, ES_SETTING_HTTP_PORT]}}
  - listens: that of the cluster
