# Each list has a constant in wellknown.go, which says what it holds. Each entry is a public source, with the names that it shows.

readsShellSyntax:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: ["[", expr, find, test, timeout, xargs]
  https://manpages.debian.org/bookworm/: [busybox, chroot, gosu, nsenter, parallel, runuser, ssh, su, sudo, tmux, watch]
  https://github.com/ncopa/su-exec: [su-exec]

takesCommand:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [command, env, eval, exec, nice, nohup, time]
  https://manpages.debian.org/bookworm/: [docker, flock, podman, retry, tini]
  https://kubernetes.io/docs/reference/kubectl/generated/kubectl_exec/: [kubectl, oc]

takesProgramNames:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [type]
  https://manpages.debian.org/bookworm/: [apt, apt-get, dnf, npm, pip, pip3, which, zypper]
  https://wiki.alpinelinux.org/wiki/Alpine_Package_Keeper: [apk]
  https://github.com/rpm-software-management: [microdnf, yum]

takesText:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [awk, cut, echo, grep, printf, sed, tr]

expandsVariables:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [awk, grep, sed]
  https://manpages.debian.org/bookworm/: [envsubst, jq, mvn]
  https://docs.fluentbit.io/manual/administration/configuring-fluent-bit/classic-mode/variables: [fluent-bit]
  https://opentelemetry.io/docs/collector/configuration/#environment-variables: [otelcol, otelcol-contrib]
  https://docs.gomplate.ca/syntax/: [gomplate]
  https://mikefarah.gitbook.io/yq/operators/env-variable-operators: [yq]

awkFields:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [NF, NR, FNR]

expandsOptions:
  https://docs.spring.io/spring-boot/reference/features/external-config.html: [java]

expandedOptions:
  https://docs.spring.io/spring-boot/reference/features/external-config.html: ["-D", "--logging.", "--management.", "--server.", "--spring."]

splitsFlags:
  https://github.com/redis/redis/blob/7.2.4/src/server.c: [keydb-server, redis-sentinel, redis-server, valkey-server]
  https://github.com/envoyproxy/envoy/blob/v1.31.0/source/server/options_impl.cc: [envoy]

passesAnyLogin:
  https://github.com/redis/redis/blob/7.2.4/src/redis-cli.c: [redis-cli]
  https://dev.mysql.com/doc/refman/8.0/en/mysqladmin.html: [mysqladmin]
  https://www.postgresql.org/docs/16/app-pg-isready.html: [pg_isready]

runsCode:
  https://manpages.debian.org/bookworm/: ["-e", "--eval", ksh, zsh]
  https://github.com/PowerShell/PowerShell: [pwsh]

scriptNames:
  https://github.com/docker-library/official-images#consistency: [.sh, entrypoint]

scriptNameArguments:
  https://manpages.debian.org/bookworm/dash/dash.1.en.html: ["-", "--", "_", bash, sh]

onlyInShell:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [".", cd, exec, exit, export, set]
  https://manpages.debian.org/bookworm/bash/bash.1.en.html: [source]

takesFiles:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [cat, chmod, chown, cp, ls, mv]

copies:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [cp, mv]
  https://manpages.debian.org/bookworm/: [install]

unpacks:
  https://manpages.debian.org/bookworm/: [git, tar, unzip]

namesDirectory:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [cd, mkdir]
  https://manpages.debian.org/bookworm/: [tar, unzip]

changesAttributes:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [chgrp, chmod, chown]

leavesFile:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [cp, mv]
  https://manpages.debian.org/bookworm/: [curl, tar, wget]

checksums:
  https://manpages.debian.org/bookworm/: [sha1sum, sha224sum, sha256sum, sha384sum, sha512sum]

neverSubcommand:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [cd, chmod, chown, echo, mkdir, sleep, touch]
  https://manpages.debian.org/bookworm/: [curl, tar, wget]

neverFirstWord:
  https://pubs.opengroup.org/onlinepubs/9799919799/utilities/contents.html: [cp, exec, export, ln, mv, rm]

subcommands:
  https://github.com/argoproj/argo-helm/tree/af0a9310bacb/charts/argocd-image-updater: [run]
  https://github.com/codecentric/helm-charts/tree/57c2f8e06c91/charts/keycloakx: [start]
  https://github.com/ory/k8s/tree/4de8d629c0b3/helm/charts/kratos: [serve]
  https://github.com/airflow-helm/charts/tree/a5e146ba5813/charts/airflow: [create]
  https://github.com/vmware-tanzu/helm-charts/tree/73466ca986bb/charts/velero: [install]

fileEndings:
  https://github.com/github-linguist/linguist/blob/main/lib/linguist/languages.yml: [.cfg, .cnf, .env, .html, .ini, .js, .json, .properties, .py, .sh, .sql, .toml, .txt, .xml, .yaml, .yml]
  https://packages.debian.org/bookworm/media-types: [.crt, .jar, .key, .p12, .pem, .so]
  https://github.com/bitnami/charts/tree/5165628ae066/bitnami/grafana-mimir: [.conf]
  https://github.com/jenkinsci/helm-charts/tree/22055414e808/charts/jenkins: [.war]
  https://manpages.debian.org/bookworm/openjdk-17-jre-headless/keytool.1.en.html: [.jks]

scriptEndings:
  https://github.com/github-linguist/linguist/blob/main/lib/linguist/languages.yml: [.py, .sh]

archiveEndings:
  https://manpages.debian.org/bookworm/tar/tar.1.en.html: [.bz2, .gz, .tar, .tgz, .xz]
  https://packages.debian.org/bookworm/media-types: [.zip]

packageEndings:
  https://packages.debian.org/bookworm/media-types: [.apk, .deb, .iso, .rpm]
  https://github.com/kubevirt/containerized-data-importer: [.img, .qcow2]

scratchDirectories:
  https://manpages.debian.org/bookworm/manpages/hier.7.en.html: [cache, log, run, tmp]
  https://github.com/SonarSource/helm-chart-sonarqube/tree/b6f9b63f7e74/charts/sonarqube: [data, logs, temp]
  https://github.com/apache/tomcat/blob/main/RUNNING.txt: [work]

settingsNames:
  https://github.com/SonarSource/helm-chart-sonarqube/tree/b6f9b63f7e74/charts/sonarqube: [conf]
  https://github.com/bitnami/charts/tree/5165628ae066/bitnami/mongodb: [script]

secretNames:
  https://github.com/cybozu-go/neco-apps/tree/50764bc8ff20/ingress/base/contour/03-envoy.yaml: [cert]
  https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/custom_tools.md: [tls]
  https://github.com/bitnami/charts/tree/5165628ae066/bitnami/mongodb: [secret]
  https://github.com/flynnt-io/flynnt-argocd-sample/tree/2d42a33acf59/argocd/overlays/argocd-repo-server.yaml: [key]
  https://github.com/bitnami/charts/tree/5165628ae066/bitnami/mysql: [cred]

otherSystems:
  https://github.com/aquasecurity/trivy/blob/main/goreleaser.yml: [darwin, macos, windows]

optionVariables:
  https://github.com/apache/pulsar-helm-chart/tree/328846044c8e/charts/pulsar: [OPTS]
  https://github.com/bitnami/charts/tree/5165628ae066/bitnami: [ARGS, FLAGS, OPTIONS]

agentOptions:
  https://github.com/open-telemetry/opentelemetry-operator/tree/main/internal/instrumentation: ["-agentpath:", "-javaagent:", "--require"]

udpNames:
  https://github.com/metallb/metallb/blob/7938d3f89b8b/config/manifests/metallb-frr.yaml: [udp]
  https://github.com/traefik/traefik-helm-chart/blob/master/traefik/templates/_podtemplate.tpl: [http3]
  https://github.com/vehagn/homelab/blob/55b728bd53c6/k8s/infra/network/dns/adguard/deployment.yaml: [quic]

httpNames:
  https://github.com/cert-manager/cert-manager/tree/24e33194fb39/deploy/charts/cert-manager: [metric]
  https://github.com/kubernetes-sigs/aws-ebs-csi-driver/tree/429e202e5897/deploy/kubernetes: [health]
  https://github.com/istio/istio/tree/master/manifests: [prom]
  https://github.com/deliveryhero/helm-charts/tree/17aac330c35a/stable/toxiproxy: [admin]

overTCP:
  https://github.com/istio/istio/blob/master/pkg/config/protocol/instance.go: [GRPC, HTTP, HTTP2, HTTPS, TLS]
  https://github.com/kubernetes/api/blob/v0.34.0/core/v1/types.go: [H2C, WS, WSS]

bothProtocols:
  https://packages.debian.org/bookworm/netbase: ["53", "88", "514", "5060", "5353"]
  https://github.com/coredns/coredns/blob/master/README.md: ["1053"]
  https://github.com/coturn/coturn/blob/master/docker/coturn/README.md: ["3478"]
  https://github.com/metallb/metallb/blob/7938d3f89b8b/config/manifests/metallb-frr.yaml: ["7946"]
  https://github.com/hashicorp/consul-k8s/blob/main/charts/consul/templates/server-service.yaml: ["8301", "8302", "8600"]
  https://github.com/grafana/helm-charts/tree/a290af94511b/charts/grafana: ["9094"]

userVariables:
  https://github.com/linuxserver/docker-baseimage-alpine/blob/master/root/etc/s6-overlay/s6-rc.d/init-adduser/run: [PUID]
