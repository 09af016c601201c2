# Valid workloads that between them use most fields. The test changes them at random.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {app.kubernetes.io/name: shop, app.kubernetes.io/version: 1.4.2}
  annotations: {example.com/owner: The shop team}
spec:
  replicas: 3
  minReadySeconds: 5
  revisionHistoryLimit: 4
  progressDeadlineSeconds: 300
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: shop}
    matchExpressions: [{key: tier, operator: In, values: [web, edge]}]
  template:
    metadata:
      labels: {app: shop, tier: web}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      serviceAccountName: shop
      terminationGracePeriodSeconds: 40
      imagePullSecrets: [{name: registry}]
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [2000]
        seccompProfile: {type: RuntimeDefault}
        sysctls: [{name: net.ipv4.ip_local_port_range, value: 1024 65000}]
      initContainers:
        - name: migrate
          image: registry.example.com/shop/migrate:1.4.2
          args: [up, --wait]
          envFrom: [{secretRef: {name: database}}, {prefix: SHOP_, configMapRef: {name: shop, optional: true}}]
        - name: proxy
          image: registry.example.com/proxy:2
          restartPolicy: Always
          startupProbe: {grpc: {port: 9000}, failureThreshold: 30}
      containers:
        - name: shop
          image: registry.example.com/shop/web:1.4.2
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090}]
          env:
            - {name: PORT, value: "8080"}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
            - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token}}}
            - {name: MODE, valueFrom: {configMapKeyRef: {name: shop, key: mode}}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "1", memory: 256Mi, ephemeral-storage: 1Gi}
          livenessProbe:
            httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
            initialDelaySeconds: 10
            successThreshold: 1
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 5, timeoutSeconds: 2}
          lifecycle: {preStop: {sleep: {seconds: 10}}, postStart: {exec: {command: [/app/warm]}}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
          volumeMounts:
            - {name: config, mountPath: /etc/shop/shop.yaml, subPath: shop.yaml, readOnly: true}
            - {name: tls, mountPath: /etc/tls}
            - {name: cache, mountPath: /cache}
      volumes:
        - {name: config, configMap: {name: shop, defaultMode: 420, items: [{key: shop.yaml, path: shop.yaml, mode: 292}]}}
        - {name: tls, secret: {secretName: shop-tls, optional: false}}
        - {name: cache, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
  template:
    metadata:
      labels: {app: agent}
      annotations: {container.apparmor.security.beta.kubernetes.io/agent: unconfined}
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      os: {name: linux}
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - {operator: Exists}
        - {key: dedicated, operator: Equal, value: agents, effect: NoSchedule}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      containers:
        - name: agent
          image: registry.example.com/agent:7
          ports: [{name: metrics, containerPort: 9100, hostPort: 9100}, {name: stats, containerPort: 8125, hostPort: 8125, protocol: UDP}]
          securityContext: {privileged: true, runAsUser: 0}
          resources:
            requests: {example.com/fpga: 1, hugepages-2Mi: 4Mi, memory: 64Mi}
            limits: {example.com/fpga: 1, hugepages-2Mi: 4Mi}
          volumeMounts:
            - {name: logs, mountPath: /host/logs, mountPropagation: Bidirectional}
            - {name: identity, mountPath: /identity, readOnly: true, recursiveReadOnly: IfPossible}
      volumes:
        - {name: logs, hostPath: {path: /var/log, type: Directory}}
        - name: identity
          projected:
            defaultMode: 288
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: agents}
              - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
              - secret: {name: agent}
              - downwardAPI:
                  items:
                    - {path: labels, fieldRef: {fieldPath: metadata.labels}}
                    - {path: cpu, resourceFieldRef: {containerName: agent, resource: limits.cpu, divisor: 1m}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: disk, operator: In, values: [ssd]}, {key: cores, operator: Gt, values: ["4"]}]
              - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}, namespaces: [shop]}
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 2
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: {matchLabels: {app: db}}
          matchLabelKeys: [controller-revision-hash]
      containers:
        - name: db
          image: registry.example.com/db:16
          resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
          readinessProbe: {exec: {command: [/app/ready]}}
          volumeMounts: [{name: data, mountPath: /data}, {name: backup, mountPath: /backup}, {name: keys, mountPath: /keys}]
          volumeDevices: [{name: journal, devicePath: /dev/journal}]
      volumes:
        - {name: backup, nfs: {server: nfs.example.com, path: /exports/db}}
        - {name: keys, csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {secretProviderClass: db}}}
        - {name: journal, persistentVolumeClaim: {claimName: journal}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: index}
spec:
  completions: 4
  parallelism: 2
  completionMode: Indexed
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  activeDeadlineSeconds: 900
  ttlSecondsAfterFinished: 100
  successPolicy: {rules: [{succeededCount: 3}]}
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {containerName: index, operator: In, values: [2, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: index, image: registry.example.com/index:3, volumeMounts: [{name: scratch, mountPath: /scratch}]}
      volumes:
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              metadata: {labels: {use: scratch}}
              spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "30 3 * * MON-FRI"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  successfulJobsHistoryLimit: 1
  suspend: false
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        metadata: {labels: {app: report}}
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: registry.example.com/report:1, command: [/app/report], workingDir: /app}]
---
apiVersion: v1
kind: Pod
metadata:
  name: debug
  finalizers: [example.com/keep]
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 3600
  hostname: debug
  subdomain: tools
  hostUsers: false
  shareProcessNamespace: true
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.53], searches: [example.com], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.9, hostnames: [db.example.com]}]
  readinessGates: [{conditionType: example.com/attached}]
  schedulingGates: [{name: example.com/approved}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
  resources: {requests: {cpu: "1"}, limits: {cpu: "2"}}
  containers:
    - name: shell
      image: registry.example.com/shell:1
      stdin: true
      tty: true
      resources: {requests: {cpu: 500m}, claims: [{name: gpu}]}
      securityContext:
        seccompProfile: {type: Localhost, localhostProfile: profiles/debug.json}
        appArmorProfile: {type: RuntimeDefault}
        seLinuxOptions: {level: "s0:c1"}
    - {name: trace, image: registry.example.com/trace:1, ports: [{containerPort: 4317, hostPort: 4317}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {generateName: worker-}
spec:
  replicas: 1
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      os: {name: windows}
      containers: [{name: worker, image: registry.example.com/worker:1, securityContext: {windowsOptions: {runAsUserName: ContainerUser}}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy}
spec:
  replicas: 2
  selector: {app: legacy}
  template:
    metadata: {labels: {app: legacy}}
    spec:
      containers: [{name: legacy, image: registry.example.com/legacy:1}]
