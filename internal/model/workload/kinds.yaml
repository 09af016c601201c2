# Where each custom kind keeps its pods. docs/workloads.md describes the format.
# The first entry that covers a kind counts, after those of kubernetes.yaml.

# Controllers that run a template as it is

- group: argoproj.io
  kinds: [Rollout]
  source: https://github.com/argoproj/argo-rollouts/tree/9f8d111d8/manifests/crds
  pods: &selected [{template: spec.template, selector: spec.selector}]

- group: keda.sh
  kinds: [ScaledJob]
  source: https://github.com/kedacore/keda/tree/8b4f083ca/config/crd/bases
  pods: [{template: spec.jobTargetRef.template, adds: &job {env: [JOB_COMPLETION_INDEX]}}]

- group: serving.knative.dev
  kinds: [Service, Configuration]
  source: https://github.com/knative/serving/tree/98e5ef90aa/config/core
  pods:
    - template: spec.template
      unnamed: user-container
      gatedSecurityContext: true
      refuses:
        - spec.template.spec.restartPolicy
        - spec.template.spec.securityContext.fsGroupChangePolicy
        - spec.template.spec.securityContext.sysctls
      adds: {env: [PORT, K_*], paths: [/var/log]}

- group: apps.kruise.io
  kinds: [CloneSet, StatefulSet]
  source: &kruise https://github.com/openkruise/kruise/tree/07169cfac/config/crd/bases
  pods:
    - template: spec.template
      selector: spec.selector
      claimTemplates: spec.volumeClaimTemplates[]

- group: apps.kruise.io
  kinds: [DaemonSet]
  source: *kruise
  pods: *selected

- group: apps.kruise.io
  kinds: [BroadcastJob]
  source: *kruise
  pods: [{template: spec.template}]

- group: apps.kruise.io
  kinds: [AdvancedCronJob]
  source: *kruise
  pods:
    - template: spec.template.jobTemplate.spec.template | spec.template.broadcastJobTemplate.spec.template
      adds: *job

- group: apps.openshift.io
  kinds: [DeploymentConfig]
  source: https://github.com/openshift/api/blob/2a3d73913/apps/v1/types.go
  pods: *selected

- group: operators.coreos.com
  kinds: [ClusterServiceVersion]
  source: https://github.com/operator-framework/api/blob/master/pkg/operators/v1alpha1/clusterserviceversion_types.go
  pods:
    - at: spec.install.spec.deployments[]
      template: spec.template
      adds:
        env: [OPERATOR_CONDITION_NAME, "*_PROXY"]
        paths: [/tmp/k8s-webhook-server/serving-certs, /apiserver.local.config/certificates]
        volumes: [apiservice-cert, webhook-cert] # pkg/controller/install/certresources.go of operator-lifecycle-manager

# Operators that merge a template over their own

- group: elasticsearch.k8s.elastic.co
  kinds: [Elasticsearch]
  source: &eck https://github.com/elastic/cloud-on-k8s/tree/7b93383d8/config/crds/v1/resources
  pods:
    - at: spec.nodeSets[]
      template: podTemplate
      partial: true
      defaultAccount: true
      claimTemplates: volumeClaimTemplates[]
      operatorContainers:
        - {name: elastic-internal-init-filesystem, init: true}
        - {name: elastic-internal-init-keystore, init: true}
        - {name: elastic-internal-suspend, init: true}
        - {name: elasticsearch, image: $.spec.image}

- group: kibana.k8s.elastic.co
  kinds: [Kibana]
  source: *eck
  pods:
    - template: spec.podTemplate
      partial: true
      defaultAccount: true
      operatorContainers: [{name: kibana, image: spec.image}]

- group: beat.k8s.elastic.co
  kinds: [Beat]
  source: *eck
  pods:
    - at: spec.daemonSet | spec.deployment
      template: podTemplate
      partial: true
      defaultAccount: true
      operatorContainers: # the one container is named after spec.type
        - {name: beat, image: $.spec.image}
        - {name: filebeat}
        - {name: metricbeat}
        - {name: heartbeat}
        - {name: auditbeat}
        - {name: packetbeat}
        - {name: journalbeat}

- group: agent.k8s.elastic.co
  kinds: [Agent]
  source: *eck
  pods:
    - at: spec.daemonSet | spec.deployment | spec.statefulSet
      template: podTemplate
      partial: true
      defaultAccount: true
      claimTemplates: volumeClaimTemplates[]
      operatorContainers: [{name: agent, image: $.spec.image}]

- group: rabbitmq.com
  kinds: [RabbitmqCluster]
  source: https://github.com/rabbitmq/cluster-operator/blob/06cda8e8/internal/resource/statefulset.go
  pods:
    - at: spec
      template: override.statefulSet.spec.template
      rootBecomes: 999
      needsContainers: true
      partial: true
      verbatim: true
      affinity: affinity
      pullSecrets: [{at: imagePullSecrets}]
      claimTemplates: override.statefulSet.spec.volumeClaimTemplates[]
      operatorContainers:
        - {name: setup-container, init: true}
        - {name: rabbitmq, image: image}

- group: postgresql.cnpg.io
  kinds: [Pooler]
  source: &cnpg https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534db/config/crd/bases
  pods:
    - at: spec
      template: template
      partial: true
      needsContainers: true
      serviceAccount: serviceAccountName
      operatorContainers:
        - {name: bootstrap-controller, init: true}
        - {name: pgbouncer, image: pgbouncer.image}

# Operators with fields of their own

- group: postgresql.cnpg.io
  kinds: [Cluster]
  source: *cnpg
  pods:
    - at: spec
      partial: true
      labels: inheritedMetadata.labels
      annotations: inheritedMetadata.annotations
      nodeSelector: affinity.nodeSelector
      affinity: affinity
      securityContext: podSecurityContext
      serviceAccount: serviceAccountName
      pullSecrets: [{at: imagePullSecrets, unless: serviceAccountName}]
      operatorContainers: [{name: postgres, image: imageName, env: env, securityContext: securityContext}]

- group: argoproj.io
  kinds: [Workflow, WorkflowTemplate, ClusterWorkflowTemplate]
  source: &workflows https://github.com/argoproj/argo-workflows/tree/f016ad89eb/manifests/base/crds/full
  pods:
    - &workflow
      at: spec.templates[]
      when: container | script | containerSet
      unnamed: main
      partial: true
      defaultAccount: true
      templated: true
      labels: metadata.labels
      annotations: metadata.annotations
      nodeSelector: nodeSelector | $.spec.nodeSelector
      affinity: affinity | $.spec.affinity
      securityContext: securityContext | $.spec.templateDefaults.securityContext | $.spec.securityContext
      serviceAccount: serviceAccountName | $.spec.templateDefaults.serviceAccountName | $.spec.serviceAccountName
      pullSecrets: [{at: $.spec.imagePullSecrets}]
      volumes: ["volumes[]", "$.spec.volumes[]", "$.spec.templateDefaults.volumes[]"]
      claimTemplates: $.spec.volumeClaimTemplates[]
      podSpecPatches: [podSpecPatch, $.spec.templateDefaults.podSpecPatch, $.spec.podSpecPatch]
      containers:
        - {at: "initContainers[]", init: true}
        - {at: container, defaults: $.spec.templateDefaults.container}
        - {at: script, script: source, defaults: $.spec.templateDefaults.script}
        - {at: "containerSet.containers[]", defaults: containerSet}
        - {at: "sidecars[]"}

- group: argoproj.io
  kinds: [CronWorkflow]
  source: *workflows
  pods:
    - <<: *workflow
      at: spec.workflowSpec.templates[]
      nodeSelector: nodeSelector | $.spec.workflowSpec.nodeSelector
      affinity: affinity | $.spec.workflowSpec.affinity
      securityContext: securityContext | $.spec.workflowSpec.templateDefaults.securityContext | $.spec.workflowSpec.securityContext
      serviceAccount: serviceAccountName | $.spec.workflowSpec.templateDefaults.serviceAccountName | $.spec.workflowSpec.serviceAccountName
      pullSecrets: [{at: $.spec.workflowSpec.imagePullSecrets}]
      volumes: ["volumes[]", "$.spec.workflowSpec.volumes[]", "$.spec.workflowSpec.templateDefaults.volumes[]"]
      claimTemplates: $.spec.workflowSpec.volumeClaimTemplates[]
      podSpecPatches: [podSpecPatch, $.spec.workflowSpec.templateDefaults.podSpecPatch, $.spec.workflowSpec.podSpecPatch]
      containers:
        - {at: "initContainers[]", init: true}
        - {at: container, defaults: $.spec.workflowSpec.templateDefaults.container}
        - {at: script, script: source, defaults: $.spec.workflowSpec.templateDefaults.script}
        - {at: "containerSet.containers[]", defaults: containerSet}
        - {at: "sidecars[]"}

- group: argoproj.io
  kinds: [ArgoCD]
  source: https://github.com/argoproj-labs/argocd-operator/tree/cf5d1c02/config/crd/bases
  pods:
    - &argocd
      name: repo
      at: spec.repo
      partial: true
      verbatim: true
      labels: labels
      annotations: annotations
      nodeSelector: $.spec.nodePlacement.nodeSelector
      serviceAccount: serviceaccount
      volumes: ["volumes[]"]
      containers: [{at: "initContainers[]", init: true}, {at: "sidecarContainers[]"}]
      operatorContainers:
        - {name: argocd-repo-server, image: image | $.spec.image, tag: version | $.spec.version, env: env, mounts: "volumeMounts[]"}
    - <<: *argocd
      name: server
      at: spec.server
      serviceAccount: ""
      operatorContainers:
        - {name: argocd-server, image: $.spec.image, tag: $.spec.version, env: env, mounts: "volumeMounts[]"}
    - <<: *argocd
      name: controller
      at: spec.controller
      serviceAccount: ""
      operatorContainers:
        - {name: argocd-application-controller, image: $.spec.image, tag: $.spec.version, env: env, mounts: "volumeMounts[]"}

- group: monitoring.coreos.com
  kinds: [Prometheus, PrometheusAgent]
  source: &prometheus https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc50/example/prometheus-operator-crd
  pods:
    - &monitoring
      at: spec
      podSpec: .
      partial: true
      verbatim: true
      keepsIDs: true
      defaultAccount: true
      labels: podMetadata.labels
      annotations: podMetadata.annotations
      operatorContainers:
        - {name: init-config-reloader, init: true}
        - {name: prometheus, image: image, mounts: "volumeMounts[]"}
        - {name: config-reloader}
        - {name: thanos-sidecar, image: thanos.image, mounts: "thanos.volumeMounts[]"}

- group: monitoring.coreos.com
  kinds: [Alertmanager]
  source: *prometheus
  pods:
    - <<: *monitoring
      operatorContainers:
        - {name: init-config-reloader, init: true}
        - {name: alertmanager, image: image, mounts: "volumeMounts[]"}
        - {name: config-reloader}

- group: monitoring.coreos.com
  kinds: [ThanosRuler]
  source: *prometheus
  pods:
    - <<: *monitoring
      operatorContainers:
        - {name: thanos-ruler, image: image, mounts: "volumeMounts[]"}
        - {name: config-reloader}

- group: kafka.strimzi.io
  kinds: [Kafka]
  source: &strimzi https://github.com/strimzi/strimzi-kafka-operator/tree/8541da1e33/install/cluster-operator
  pods:
    - &kafka
      name: kafka
      at: spec.kafka
      partial: true
      labels: template.pod.metadata.labels
      annotations: template.pod.metadata.annotations
      affinity: template.pod.affinity
      securityContext: template.pod.securityContext
      pullSecrets: [{at: template.pod.imagePullSecrets}]
      volumes: ["template.pod.volumes[]"]
      operatorContainers: [{name: kafka, image: image, mounts: "template.kafkaContainer.volumeMounts[]"}]
    - <<: *kafka
      name: zookeeper
      at: spec.zookeeper
      operatorContainers: [{name: zookeeper, image: image, mounts: "template.zookeeperContainer.volumeMounts[]"}]
    - <<: *kafka
      name: entityOperator
      at: spec.entityOperator
      operatorContainers:
        - {name: topic-operator, image: topicOperator.image, mounts: "template.topicOperatorContainer.volumeMounts[]"}
        - {name: user-operator, image: userOperator.image, mounts: "template.userOperatorContainer.volumeMounts[]"}
    - <<: *kafka
      name: cruiseControl
      at: spec.cruiseControl
      operatorContainers: [{name: cruise-control, image: image, mounts: "template.cruiseControlContainer.volumeMounts[]"}]
    - <<: *kafka
      name: kafkaExporter
      at: spec.kafkaExporter
      operatorContainers: [{name: kafka-exporter, image: image, mounts: "template.container.volumeMounts[]"}]

- group: kafka.strimzi.io
  kinds: [KafkaConnect]
  source: *strimzi
  pods:
    - <<: *kafka
      name: connect
      at: spec
      operatorContainers: [{name: connect, image: image, mounts: "template.connectContainer.volumeMounts[]"}]
    - name: build
      at: spec.template.buildPod
      partial: true
      securityContext: securityContext
      pullSecrets: [{at: imagePullSecrets}]
      volumes: ["volumes[]"]

- group: kafka.strimzi.io
  kinds: [KafkaNodePool]
  source: *strimzi
  pods:
    - <<: *kafka
      name: ""
      at: spec
      operatorContainers: [{name: kafka, mounts: "template.kafkaContainer.volumeMounts[]"}]

# Steps run one after another, but their containers and mounts are all made at the start.
- group: tekton.dev
  kinds: [Task, ClusterTask]
  source: &tekton https://github.com/tektoncd/pipeline/tree/3ee1745ae/config/300-crds
  pods:
    - at: spec
      partial: true
      templated: true
      volumes: ["volumes[]"]
      containers:
        - {at: "steps[]", script: script, defaults: stepTemplate}
        - {at: "sidecars[]", script: script}

- group: tekton.dev
  kinds: [TaskRun]
  source: *tekton
  pods:
    - at: spec
      partial: true
      defaultAccount: true
      templated: true
      nodeSelector: podTemplate.nodeSelector
      affinity: podTemplate.affinity
      securityContext: podTemplate.securityContext
      serviceAccount: serviceAccountName
      pullSecrets: [{at: podTemplate.imagePullSecrets}]
      volumes: ["taskSpec.volumes[]", "podTemplate.volumes[]"]
      containers: &embeddedTask
        - {at: "taskSpec.steps[]", script: script, defaults: taskSpec.stepTemplate}
        - {at: "taskSpec.sidecars[]", script: script}

- group: tekton.dev
  kinds: [Pipeline]
  source: *tekton
  pods:
    - &pipelineTask
      at: spec.tasks[]
      when: taskSpec
      partial: true
      templated: true
      volumes: ["taskSpec.volumes[]"]
      containers: *embeddedTask
    - {<<: *pipelineTask, name: finally, at: "spec.finally[]"}

# v1 has the pod's settings under taskRunTemplate, v1beta1 directly under spec. Since
# taskRunSpecs may replace them for any task, they are listed as pods of their own.
- group: tekton.dev
  kinds: [PipelineRun]
  source: *tekton
  pods:
    - {<<: *pipelineTask, at: "spec.pipelineSpec.tasks[]"}
    - {<<: *pipelineTask, name: finally, at: "spec.pipelineSpec.finally[]"}
    - &runTemplate
      name: taskRunTemplate
      at: spec.taskRunTemplate | spec
      partial: true
      templated: true
      nodeSelector: podTemplate.nodeSelector
      affinity: podTemplate.affinity
      securityContext: podTemplate.securityContext
      serviceAccount: serviceAccountName
      pullSecrets: [{at: podTemplate.imagePullSecrets}]
      volumes: ["podTemplate.volumes[]"]
    - {<<: *runTemplate, name: taskRunSpecs, at: "spec.taskRunSpecs[]"}

- group: sparkoperator.k8s.io
  kinds: [SparkApplication]
  source: https://github.com/kubeflow/spark-operator/tree/38082f33/config/crd/bases
  pods:
    - &spark
      name: driver
      at: spec.driver
      template: template
      partial: true
      verbatim: true
      defaultAccount: true
      labels: labels
      annotations: annotations
      nodeSelector: nodeSelector | $.spec.nodeSelector
      affinity: affinity
      securityContext: podSecurityContext
      serviceAccount: serviceAccount
      pullSecrets: [{at: $.spec.imagePullSecrets, shape: names}]
      volumes: ["$.spec.volumes[]"]
      dropsUnmountedVolumes: true # addVolumes in internal/webhook/sparkpod_defaulter.go
      containers: [{at: "initContainers[]", init: true}, {at: "sidecars[]"}]
      operatorContainers:
        - {name: spark-kubernetes-driver, image: image | $.spec.image, env: env, securityContext: securityContext, mounts: "volumeMounts[]"}
    - <<: *spark
      name: executor
      at: spec.executor
      operatorContainers:
        - {name: spark-kubernetes-executor, image: image | $.spec.image, env: env, securityContext: securityContext, mounts: "volumeMounts[]"}

- group: solr.apache.org
  kinds: [SolrCloud]
  source: https://github.com/apache/solr-operator/tree/ed5c5c7d/controllers/util
  pods:
    - name: solr
      at: spec
      partial: true
      verbatim: true
      defaultAccount: true
      labels: customSolrKubeOptions.podOptions.labels
      annotations: customSolrKubeOptions.podOptions.annotations
      nodeSelector: customSolrKubeOptions.podOptions.nodeSelector
      affinity: customSolrKubeOptions.podOptions.affinity
      securityContext: customSolrKubeOptions.podOptions.podSecurityContext
      serviceAccount: customSolrKubeOptions.podOptions.serviceAccountName
      pullSecrets:
        - {at: customSolrKubeOptions.podOptions.imagePullSecrets}
        - {at: solrImage.imagePullSecret, shape: name}
        - {at: busyBoxImage.imagePullSecret, shape: name, ignored: true}
      volumes: ["customSolrKubeOptions.podOptions.volumes[]"]
      volumeSource: source
      containers:
        - {at: "customSolrKubeOptions.podOptions.initContainers[]", init: true}
        - {at: "customSolrKubeOptions.podOptions.sidecarContainers[]"}
      operatorContainers:
        - {name: cp-solr-xml, init: true, image: busyBoxImage.repository, tag: busyBoxImage.tag}
        - name: solrcloud-node
          image: solrImage.repository
          tag: solrImage.tag
          env: customSolrKubeOptions.podOptions.envVars
          mounts: customSolrKubeOptions.podOptions.volumes[].defaultContainerMount
    - name: zookeeper
      at: spec.zookeeperRef.provided
      partial: true
      defaultAccount: true
      labels: zookeeperPodPolicy.labels
      annotations: zookeeperPodPolicy.annotations
      nodeSelector: zookeeperPodPolicy.nodeSelector
      affinity: zookeeperPodPolicy.affinity
      securityContext: zookeeperPodPolicy.securityContext
      serviceAccount: zookeeperPodPolicy.serviceAccountName
      pullSecrets:
        - {at: zookeeperPodPolicy.imagePullSecrets}
        - {at: image.imagePullSecret, shape: name}
      pullSecretsViaAccount: true
      operatorContainers: [{name: zookeeper, image: image.repository, tag: image.tag, env: zookeeperPodPolicy.env}]

- group: zookeeper.pravega.io
  kinds: [ZookeeperCluster]
  source: https://github.com/pravega/zookeeper-operator/blob/462635bc/pkg/zk/generators.go
  pods:
    - at: spec
      partial: true
      verbatim: true
      keepsIDs: true
      defaultAccount: true
      labels: pod.labels
      annotations: pod.annotations
      nodeSelector: pod.nodeSelector
      affinity: pod.affinity
      securityContext: pod.securityContext
      serviceAccount: pod.serviceAccountName
      pullSecrets: [{at: pod.imagePullSecrets}]
      pullSecretsViaAccount: true
      volumes: ["volumes[]"]
      containers: [{at: "initContainers[]", init: true}, {at: "containers[]"}]
      operatorContainers:
        - {name: zookeeper, image: image.repository, tag: image.tag, env: pod.env, mounts: "volumeMounts[]"}

# Kinds with no pods. What looks like one in them is a schema, a pattern, a patch or a chart's values.

- {group: "*.k8s.io", kinds: ["*"], source: "https://github.com/kubernetes/api/tree/v0.34.3"}
- {group: "*kyverno.io", kinds: ["*"], source: "https://kyverno.io/docs/policy-types/"}
- {group: "*.gatekeeper.sh", kinds: ["*"], source: "https://open-policy-agent.github.io/gatekeeper/website/docs/mutation"}
- {group: "*.fluxcd.io", kinds: ["*"], source: "https://fluxcd.io/flux/components/"}
- {group: "*.crossplane.io", kinds: ["*"], source: "https://docs.crossplane.io/latest/composition/compositions/"}
- {group: argoproj.io, kinds: [Application, ApplicationSet], source: "https://argo-cd.readthedocs.io/en/stable/user-guide/kustomize/"}
- {group: "*", kinds: ["*Policy", "*Patch", "*Transformer", "*Override", "*Preset"], source: "https://kubectl.docs.kubernetes.io/references/kustomize/builtins/"}
