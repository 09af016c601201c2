# One resource of each layout. kinds.golden shows the pods that are read from it.
apiVersion: v1
kind: Pod
metadata: {name: roles}
spec:
  serviceAccount: alias
  initContainers:
    - {name: proxy, image: proxy, restartPolicy: Always}
    - {name: setup, image: setup}
  containers:
    - name: main
      image: main
      volumeMounts:
        - {name: bare, mountPath: relative/}
        - {name: missing, mountPath: /missing}
  volumes:
    - {name: bare}
    - {name: share, nfs: {server: files, path: /}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: claims}
spec:
  selector: {}
  template:
    spec:
      containers: [{name: main, image: main, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, emptyDir: {}}]
  volumeClaimTemplates: [{metadata: {name: data}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nested}
spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: main, image: main}]}}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: whole}
spec: {selector: {}, template: {spec: {containers: [{name: main, image: main}]}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: by-reference}
spec: {workloadRef: {kind: Deployment, name: web}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: whole}
spec: {jobTargetRef: {template: {spec: {containers: [{name: main, image: main}]}}}}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: gated}
spec: {template: {spec: {containers: [{image: main}]}}}
---
apiVersion: apps.kruise.io/v1alpha1
kind: AdvancedCronJob
metadata: {name: second-alternative}
spec: {template: {broadcastJobTemplate: {spec: {template: {spec: {containers: [{name: main, image: main}]}}}}}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: whole}
spec: {install: {spec: {deployments: [{name: operator, spec: {template: {spec: {containers: [{name: main, image: main}]}}}}]}}}
---
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: overlay}
spec:
  image: elasticsearch:9
  serviceAccountName: not-the-pods
  nodeSets:
    - name: hot
      podTemplate: {spec: {initContainers: [{name: sysctl}], containers: [{name: elasticsearch}]}}
    - name: cold
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: no-override}
spec: {image: rabbitmq}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: own-fields}
spec: {imageName: postgres}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: templates}
spec:
  workflowSpec:
    securityContext: {runAsUser: 1}
    volumes: [{name: work, emptyDir: {}}]
    templates:
      - {name: plan, steps: []}
      - name: run
        initContainers: [{name: fetch, image: fetch}]
        script: {image: python, source: pass, volumeMounts: [{name: work, mountPath: /work}]}
---
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
metadata: {name: implicit-main}
spec:
  image: argocd
  version: v3
  server: {insecure: true}
  repo:
    initContainers: [{name: tools, image: alpine, volumeMounts: [{name: tools, mountPath: /tools}]}]
    volumeMounts: [{name: tools, mountPath: /usr/local/bin/helm, subPath: helm}]
    volumes: [{name: tools, emptyDir: {}}]
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: merged}
spec:
  image: prometheus
  initContainers: [{name: own, image: busybox}]
  containers: [{name: config-reloader, image: reloader}]
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: components}
spec:
  kafka: {image: kafka}
  entityOperator: {userOperator: {image: operator}}
  cruiseControl: {}
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: step-template}
spec:
  taskSpec:
    stepTemplate: {image: alpine, volumeMounts: [{name: cache, mountPath: /cache}]}
    steps: [{name: build, script: make}]
  podTemplate: {volumes: [{name: cache, emptyDir: {}}]}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: two-pods}
spec:
  image: spark
  driver: {serviceAccount: spark}
  executor: {image: executor}
---
apiVersion: solr.apache.org/v1beta1
kind: SolrCloud
metadata: {name: split-images}
spec:
  solrImage: {repository: solr, tag: "9"}
  customSolrKubeOptions:
    podOptions:
      volumes: [{name: libs, source: {hostPath: {path: /libs}}, defaultContainerMount: {name: libs, mountPath: /libs}}]
  zookeeperRef: {provided: {image: {repository: zookeeper}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: guessed}
spec: {replicatedJobs: [{template: {spec: {template: {spec: {containers: [{name: main, image: main}]}}}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: patch-without-image}
spec: {selector: {}, template: {spec: {initContainers: [{name: tools, image: alpine}], containers: [{name: main}]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: patch-without-selector}
spec: {template: {spec: {containers: [{name: main, image: main}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: patch-with-directive}
spec: {template: {spec: {containers: [{name: main, image: main}], volumes: [{name: old, $patch: delete}]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: local, annotations: {config.kubernetes.io/local-config: "true"}}
spec: {containers: [{name: main, image: main}]}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: pattern}
spec: {rules: [{generate: {data: {template: {spec: {containers: [{name: main, image: main}]}}}}}]}
---
apiVersion: example.com/v1
kind: Release
metadata: {name: not-pods}
spec:
  values: {podSpec: {containers: [{name: main, image: main}]}}
  resources: [{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {containers: [{name: main, image: main}]}}}}]
  template: {containers: [{name: main, image: {repository: main}}]}
