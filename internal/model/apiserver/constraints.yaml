# What the API server asks of single fields, by the types of k8s.io/api. constraint.go explains
# the keys. Releases are minor numbers, after the feature gates in pkg/features/kube_features.go.
# The storage drivers that have left Kubernetes are checked only for their required fields.
source: https://github.com/kubernetes/kubernetes/tree/v1.37.2/pkg/apis

fields:
  # Objects

  Pod: &object {spec: &required {required: true}, status: &dropped {dropped: true}}
  ReplicationController: *object
  ReplicaSet: *object
  Deployment: *object
  DaemonSet: *object
  StatefulSet: *object
  Job: *object
  CronJob: *object
  Service: *object
  PersistentVolumeClaim: *object
  ConfigMap: {data: &data {keys: dataKey}, binaryData: *data}
  Secret: {data: *data, stringData: *data}

  LabelSelector: {matchLabels: &labels {keys: labelKey, format: labelValue}}
  LabelSelectorRequirement:
    key: &labelKey {required: true, format: labelKey}
    operator: {required: true, enum: [In, NotIn, Exists, DoesNotExist]}
    values: {format: labelValue, requiredIf: &sets {operator: [In, NotIn]}, onlyIf: *sets}

  # Controllers

  ReplicationControllerSpec: {replicas: &count {min: 0}, minReadySeconds: *count, selector: *labels, template: *required}
  ReplicaSetSpec: {replicas: *count, minReadySeconds: *count, template: *required}
  DeploymentSpec: {replicas: *count, minReadySeconds: *count, revisionHistoryLimit: *count, template: *required}
  DeploymentStrategy:
    type: {enum: [RollingUpdate, Recreate]}
    rollingUpdate: &rolling {onlyIf: &rolls {type: ["", RollingUpdate]}}
  RollingUpdateDeployment: {maxUnavailable: &share {min: 0, format: percent}, maxSurge: *share}
  DaemonSetSpec: {minReadySeconds: *count, revisionHistoryLimit: *count, template: *required}
  DaemonSetUpdateStrategy: {type: {enum: [RollingUpdate, OnDelete]}, rollingUpdate: {keptIf: *rolls}}
  RollingUpdateDaemonSet: {maxUnavailable: *share, maxSurge: *share}
  StatefulSetSpec:
    replicas: *count
    minReadySeconds: *count
    template: *required
    podManagementPolicy: {enum: [OrderedReady, Parallel]}
    persistentVolumeClaimRetentionPolicy: {since: 23, kept: 27}
  StatefulSetUpdateStrategy: {rollingUpdate: *rolling}
  RollingUpdateStatefulSetStrategy: {partition: *count, maxUnavailable: {min: 1, format: percent, since: 24, kept: 37}}
  StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: &retention {enum: [Retain, Delete]}, whenScaled: *retention}
  StatefulSetOrdinals: {start: *count}

  JobSpec:
    template: *required
    parallelism: *count
    completions: *count
    activeDeadlineSeconds: *count
    backoffLimit: *count
    ttlSecondsAfterFinished: *count
    completionMode: {enum: [NonIndexed, Indexed]}
    backoffLimitPerIndex: {min: 0, onlyIf: &indexed {completionMode: [Indexed]}, since: 28, kept: 29}
    maxFailedIndexes: {min: 0, max: 100000, onlyIf: *indexed, since: 28, kept: 29}
    podReplacementPolicy: {enum: [Failed, TerminatingOrFailed], since: 28, kept: 29}
    successPolicy: {onlyIf: *indexed, since: 30, kept: 31}
    managedBy: {format: domainPath, since: 30, kept: 32}
    scheduling: &alpha37 {since: 37, dropped: true}
  PodFailurePolicy: {rules: {maxItems: 20}}
  PodFailurePolicyRule: {action: {required: true, enum: [FailJob, FailIndex, Ignore, Count]}}
  PodFailurePolicyOnExitCodesRequirement:
    operator: {required: true, enum: [In, NotIn]}
    values: {required: true, maxItems: 255, unique: .}
  PodFailurePolicyOnPodConditionsPattern: {type: *labelKey, status: {enum: ["True", "False", Unknown]}}
  SuccessPolicy: {rules: {required: true, maxItems: 20}}
  SuccessPolicyRule: {succeededCount: *count}
  CronJobSpec:
    schedule: {required: true, format: schedule}
    timeZone: {format: timeZone}
    startingDeadlineSeconds: *count
    concurrencyPolicy: {enum: [Allow, Forbid, Replace]}
    successfulJobsHistoryLimit: *count
    failedJobsHistoryLimit: *count
    jobTemplate: *required
  JobTemplateSpec: {spec: *required}

  # Pods

  PodTemplateSpec: {spec: *required}
  PodSpec:
    containers: *required
    ephemeralContainers: *dropped
    volumes: &byName {unique: name}
    activeDeadlineSeconds: {min: 1, max: &int32 2147483647}
    dnsPolicy: {enum: [ClusterFirst, ClusterFirstWithHostNet, Default, None]}
    dnsConfig: {requiredIf: {dnsPolicy: [None]}}
    nodeSelector: *labels
    serviceAccountName: &dnsName {format: dnsName}
    nodeName: *dnsName
    priorityClassName: *dnsName
    runtimeClassName: *dnsName
    preemptionPolicy: {enum: [PreemptLowerPriority, Never]}
    overhead: *count
    hostUsers: {since: 25}
    schedulingGates: {unique: name, since: 26, kept: 27}
    resourceClaims: {unique: name, since: 26, kept: 34}
    resources: {since: 32, kept: 34}
    hostnameOverride: {format: dnsName, since: 34, kept: 35}
    schedulingGroup: {since: 36, dropped: true}
    evictionResponders: *alpha37
  PodOS: {name: {required: true, enum: [linux, windows]}}
  PodDNSConfig: {nameservers: {format: ip, maxItems: 3}, searches: {maxItems: 32}}
  PodDNSConfigOption: &named {name: *required}
  HostAlias: {ip: {required: true, format: ip}, hostnames: *dnsName}
  PodReadinessGate: {conditionType: *labelKey}
  PodSchedulingGate: {name: *labelKey}
  PodResourceClaim: {name: &name {required: true, format: dnsLabel}, resourceClaimName: *dnsName, resourceClaimTemplateName: *dnsName}

  PodSecurityContext:
    runAsUser: &id {min: 0, max: *int32}
    runAsGroup: *id
    fsGroup: *id
    supplementalGroups: *id
    sysctls: *byName
    fsGroupChangePolicy: {enum: [OnRootMismatch, Always]}
    appArmorProfile: &since30 {since: 30}
    supplementalGroupsPolicy: {enum: [Merge, Strict], since: 31, kept: 33}
    seLinuxChangePolicy: {enum: [Recursive, MountOption], since: 32, kept: 33}
  SecurityContext:
    runAsUser: *id
    runAsGroup: *id
    procMount: {enum: [Default, Unmasked], kept: 33}
    appArmorProfile: *since30
  WindowsSecurityContextOptions: {gmsaCredentialSpecName: *dnsName}
  Sysctl: {name: {required: true, format: sysctlName}}
  SeccompProfile:
    type: &profile {required: true, enum: [RuntimeDefault, Localhost, Unconfined]}
    localhostProfile: {format: subPath, requiredIf: &localhost {type: [Localhost]}, onlyIf: *localhost}
  AppArmorProfile: {type: *profile, localhostProfile: {requiredIf: *localhost, onlyIf: *localhost}}

  # Scheduling

  Toleration:
    key: {format: labelKey, requiredIf: {operator: ["", Equal]}}
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
    tolerationSeconds: {onlyIf: {effect: [NoExecute]}}
  NodeSelector: {nodeSelectorTerms: *required}
  NodeSelectorRequirement:
    key: *labelKey
    operator: {required: true, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
    values: {requiredIf: &compares {operator: [In, NotIn, Gt, Lt]}, onlyIf: *compares}
  PreferredSchedulingTerm: {weight: &weight {required: true, min: 1, max: 100}}
  WeightedPodAffinityTerm: {weight: *weight, podAffinityTerm: *required}
  PodAffinityTerm:
    topologyKey: *labelKey
    namespaces: &dnsLabel {format: dnsLabel}
    matchLabelKeys: &affinityKeys {format: labelKey, since: 29, kept: 31}
    mismatchLabelKeys: *affinityKeys
  TopologySpreadConstraint:
    maxSkew: {required: true, min: 1}
    topologyKey: *required
    whenUnsatisfiable: {required: true, enum: [DoNotSchedule, ScheduleAnyway]}
    minDomains: {min: 1, onlyIf: {whenUnsatisfiable: [DoNotSchedule]}, kept: 27}
    nodeAffinityPolicy: &inclusion {enum: [Honor, Ignore], since: 25, kept: 26}
    nodeTaintsPolicy: *inclusion
    matchLabelKeys: {format: labelKey, since: 25, kept: 27}

  # Containers

  Container:
    name: *name
    image: *required
    imagePullPolicy: &pullPolicy {enum: [Always, IfNotPresent, Never]}
    terminationMessagePolicy: {enum: [File, FallbackToLogsOnError]}
    ports: *byName
    volumeMounts: {unique: mountPath}
    volumeDevices: {unique: devicePath}
    resizePolicy: {unique: resourceName, since: 27, kept: 33}
    restartPolicy: {enum: [Always, OnFailure, Never], since: 28, kept: 35} # before that, see pod.go
    restartPolicyRules: {maxItems: 20, since: 34, kept: 35}
  ContainerPort:
    name: {format: portName}
    containerPort: &portNumber {required: true, min: 1, max: 65535}
    hostPort: {min: 1, max: 65535}
    protocol: &protocol {enum: [TCP, UDP, SCTP]}
  ContainerResizePolicy:
    resourceName: {required: true, enum: [cpu, memory]}
    restartPolicy: {required: true, enum: [NotRequired, RestartContainer]}
  ContainerRestartRule: {action: {required: true, enum: [Restart, RestartAllContainers]}, exitCodes: *required}
  ContainerRestartRuleOnExitCodes: {operator: {required: true, enum: [In, NotIn]}, values: {maxItems: 255}}
  ResourceRequirements: {limits: *count, requests: *count, claims: {since: 26, kept: 34}}
  ResourceClaim: {name: *required, request: *dnsLabel}
  VolumeMount:
    name: *required
    mountPath: *required
    subPath: &subPath {format: subPath}
    subPathExpr: *subPath
    mountPropagation: {enum: [None, HostToContainer, Bidirectional]}
    recursiveReadOnly: {enum: [Disabled, IfPossible, Enabled], since: 30, kept: 31}
    bindMountOptions: *alpha37
  VolumeDevice: {name: *required, devicePath: &directPath {required: true, format: directPath}}

  EnvVar: {name: {required: true, format: variableName}}
  EnvVarSource: {fileKeyRef: {since: 34, kept: 35}}
  EnvFromSource: {prefix: {format: variableName}}
  ConfigMapEnvSource: &wholeObject {name: {required: true, format: namePrefix}}
  SecretEnvSource: *wholeObject
  ConfigMapKeySelector: &oneKey {name: {required: true, format: dnsName}, key: {required: true, format: dataKey}}
  SecretKeySelector: *oneKey
  FileKeySelector: {volumeName: *name, path: *directPath, key: {required: true, format: variableName}}
  ObjectFieldSelector: {apiVersion: {enum: [v1]}, fieldPath: *required}
  ResourceFieldSelector: {resource: *required}

  Probe:
    initialDelaySeconds: *count
    timeoutSeconds: *count
    periodSeconds: *count
    successThreshold: *count
    failureThreshold: *count
    terminationGracePeriodSeconds: {min: 1}
  Lifecycle: {stopSignal: {since: 33}}
  LifecycleHandler: {sleep: {since: 29, kept: 30}}
  ExecAction: {command: *required}
  HTTPGetAction:
    port: &port {required: true, min: 1, max: 65535, format: port}
    scheme: {enum: [HTTP, HTTPS]}
    protocol: *alpha37
  HTTPHeader: {name: {required: true, format: headerName}}
  TCPSocketAction: {port: *port}
  GRPCAction: {port: *portNumber, mode: *alpha37}
  SleepAction: {seconds: *count}

  # Volumes

  Volume: {name: *name, image: {since: 31, kept: 35}}
  EmptyDirVolumeSource: {sizeLimit: *count, mode: *alpha37}
  HostPathVolumeSource:
    path: *directPath
    type: {enum: ["", DirectoryOrCreate, Directory, FileOrCreate, File, Socket, CharDevice, BlockDevice]}
  SecretVolumeSource: {secretName: *required, defaultMode: &mode {min: 0, max: 0777}, defaultUser: *alpha37}
  ConfigMapVolumeSource: {name: *required, defaultMode: *mode, defaultUser: *alpha37}
  KeyToPath: {key: *required, path: &filePath {required: true, format: filePath}, mode: *mode, user: *alpha37}
  DownwardAPIVolumeSource: &files {defaultMode: *mode, defaultUser: *alpha37}
  DownwardAPIVolumeFile: {path: *filePath, mode: *mode, user: *alpha37}
  ProjectedVolumeSource: *files
  VolumeProjection: {clusterTrustBundle: {since: 29, kept: 37}, podCertificate: {since: 34, kept: 37}}
  SecretProjection: *named
  ConfigMapProjection: *named
  ServiceAccountTokenProjection: {path: *filePath, expirationSeconds: {min: 600, max: 4294967296}, user: *alpha37}
  ClusterTrustBundleProjection: {path: *filePath}
  PodCertificateProjection: {signerName: *required, keyType: *required}
  PersistentVolumeClaimVolumeSource: {claimName: *required}
  EphemeralVolumeSource: {volumeClaimTemplate: *required}
  PersistentVolumeClaimTemplate: {spec: *required}
  ImageVolumeSource: {pullPolicy: *pullPolicy}
  CSIVolumeSource: {driver: {required: true, format: driverName}}
  NFSVolumeSource: {server: *required, path: {required: true, format: absolutePath}}
  GitRepoVolumeSource: {repository: *required, directory: *subPath}
  ISCSIVolumeSource: {targetPortal: *required, iqn: *required, lun: &byte {min: 0, max: 255}}
  FCVolumeSource: {lun: *byte}
  GCEPersistentDiskVolumeSource: {pdName: *required, partition: *byte}
  AWSElasticBlockStoreVolumeSource: {volumeID: *required, partition: *byte}
  AzureFileVolumeSource: {secretName: *required, shareName: *required}
  AzureDiskVolumeSource: {diskName: *required, diskURI: *required}
  CephFSVolumeSource: {monitors: *required}
  CinderVolumeSource: &volumeID {volumeID: *required}
  FlexVolumeSource: {driver: *required}
  GlusterfsVolumeSource: {endpoints: *required, path: *required}
  PhotonPersistentDiskVolumeSource: {pdID: *required}
  PortworxVolumeSource: *volumeID
  QuobyteVolumeSource: {registry: *required, volume: *required}
  RBDVolumeSource: {monitors: *required, image: *required}
  ScaleIOVolumeSource: {gateway: *required, system: *required, volumeName: *required}
  StorageOSVolumeSource: {volumeName: *required}
  VsphereVirtualDiskVolumeSource: {volumePath: *required}

  PersistentVolumeClaimSpec:
    accessModes: {required: true, enum: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod]}
    volumeMode: {enum: [Filesystem, Block]}
    storageClassName: {format: className}
    volumeAttributesClassName: {format: className, since: 29, kept: 34}

  # Services

  ServiceSpec:
    type: {enum: [ClusterIP, NodePort, LoadBalancer, ExternalName]}
    ports: *byName
    selector: *labels
    sessionAffinity: {enum: [None, ClientIP]}
    sessionAffinityConfig: {keptIf: {sessionAffinity: [ClientIP]}}
    externalName: {requiredIf: {type: [ExternalName]}}
    externalIPs: {format: ip}
    externalTrafficPolicy: &traffic {enum: [Cluster, Local]}
    internalTrafficPolicy: *traffic
    healthCheckNodePort: {onlyIf: {externalTrafficPolicy: [Local]}}
    loadBalancerSourceRanges: {format: ipRange, onlyIf: &balanced {type: [LoadBalancer]}}
    loadBalancerClass: {format: labelKey, onlyIf: *balanced}
    allocateLoadBalancerNodePorts: {onlyIf: *balanced}
    clusterIP: {onlyIf: &addressed {type: ["", ClusterIP, NodePort, LoadBalancer]}}
    clusterIPs: {maxItems: 2, onlyIf: *addressed}
    ipFamilies: {enum: [IPv4, IPv6], unique: ., onlyIf: *addressed}
    ipFamilyPolicy: {enum: [SingleStack, PreferDualStack, RequireDualStack], onlyIf: *addressed}
    trafficDistribution: {enum: [PreferClose, PreferSameZone, PreferSameNode], since: 30, kept: 31}
  ClientIPConfig: {timeoutSeconds: {min: 1, max: 86400}}
  ServicePort:
    name: *dnsLabel
    port: *portNumber
    targetPort: {min: 1, max: 65535, format: port}
    protocol: *protocol
    appProtocol: {format: labelKey}

choices:
  Probe: {of: [exec, httpGet, tcpSocket, grpc]}
  LifecycleHandler: {of: [exec, httpGet, tcpSocket, sleep]}
  EnvVar: {of: [value, valueFrom], optional: true}
  EnvVarSource: {of: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]}
  EnvFromSource: {of: [configMapRef, secretRef]}
  VolumeMount: {of: [subPath, subPathExpr], optional: true}
  DownwardAPIVolumeFile: {of: [fieldRef, resourceFieldRef]}
  VolumeProjection: {of: [secret, configMap, downwardAPI, serviceAccountToken, clusterTrustBundle, podCertificate], optional: true}
  ClusterTrustBundleProjection: {of: [name, signerName]}
  FCVolumeSource: {of: [targetWWNs, wwids]}
  PodResourceClaim: {of: [resourceClaimName, resourceClaimTemplateName]}
  PodFailurePolicyRule: {of: [onExitCodes, onPodConditions]}
  Volume:
    optional: true # A volume with no source is an emptyDir.
    of: [emptyDir, hostPath, secret, configMap, downwardAPI, projected, persistentVolumeClaim, ephemeral, image, csi, nfs, gitRepo,
      iscsi, fc, gcePersistentDisk, awsElasticBlockStore, azureFile, azureDisk, cephfs, cinder, flexVolume, flocker, glusterfs,
      photonPersistentDisk, portworxVolume, quobyte, rbd, scaleIO, storageos, vsphereVolume]
