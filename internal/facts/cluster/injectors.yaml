# Webhooks that add to a pod. What one of them may supply is unknown, never absent. So is what
# one supplies that an account or namespace could ask for, where that object is not at hand.
#
#   pod, account, namespace  labels or annotations there that ask for it; a key may end in *
#   binding                  the kind of a resource that asks for it on behalf of an account
#   paths                    mounted in every container
#   mayMount                 mounted in some containers, or under a name that varies; * stands for any text
#   pathsFrom                annotations of the pod whose values are further paths
#   token                    a projected service account token; its directory is mounted
#   env, volumes             names that it may add; * stands for any text
#   containers               whether it adds containers

- name: Vault Agent
  source: https://github.com/hashicorp/vault-k8s/blob/main/agent-inject/agent/container_volume.go
  pod: [vault.hashicorp.com/agent-inject]
  paths: [/vault/secrets]
  pathsFrom: [vault.hashicorp.com/secret-volume-path*]
  volumes: [vault-secrets*, vault-config, vault-tls-secrets, vault-agent-cache, extra-secrets, home-init, home-sidecar]
  containers: true

- name: OpenBao Agent
  source: https://github.com/openbao/openbao-k8s/blob/main/agent-inject/agent/container_volume.go
  pod: [openbao.org/agent-inject, openbao.openbao.org/agent-inject]
  paths: [/openbao/secrets, /vault/secrets]
  pathsFrom: [openbao.org/secret-volume-path*, openbao.openbao.org/secret-volume-path*]
  volumes: [openbao-*, extra-secrets, home-init, home-sidecar]
  containers: true

- name: Bank-Vaults
  source: https://github.com/bank-vaults/vault-secrets-webhook/blob/main/pkg/webhook/pod.go
  pod: [vault.security.banzaicloud.io/*, secrets-webhook.security.bank-vaults.io/*]
  paths: [/vault, /vault-env/tls, /bank-vaults]
  pathsFrom: [vault.security.banzaicloud.io/vault-configfile-path, vault.security.banzaicloud.io/vault-ct-secrets-mount-path]
  env: ["*"] # vault-env-from-path turns every key of a Vault secret into a variable
  volumes: [vault-*, secret-init, agent-*, ct-*]
  containers: true

- name: Istio
  source: https://github.com/istio/istio/blob/master/manifests/charts/istio-control/istio-discovery/files/injection-template.yaml
  pod: [sidecar.istio.io/inject, istio.io/rev, inject.istio.io/templates]
  namespace: [istio-injection, istio.io/rev]
  mayMount: [/etc/istio/proxy, /var/lib/istio/data, /var/lib/grpc/data] # by the templates for gRPC
  volumes: [istio-*, istiod-ca-cert, workload-socket, workload-certs, credential-socket, gke-workload-certificate,
    custom-bootstrap-volume, kube-ca-cert, lightstep-certs]
  containers: true

- name: Linkerd
  source: https://github.com/linkerd/linkerd2/blob/main/charts/patch/templates/patch.json
  pod: [linkerd.io/inject]
  namespace: [linkerd.io/inject]
  volumes: [linkerd-*]
  containers: true

- name: Consul
  source: https://github.com/hashicorp/consul-k8s/tree/main/control-plane/connect-inject/webhook
  pod: [consul.hashicorp.com/connect-inject]
  paths: [/consul/connect-inject]
  env: ["*_CONNECT_SERVICE_HOST", "*_CONNECT_SERVICE_PORT"]
  volumes: [consul-connect-inject-data, envoy-access-logs]
  containers: true

- name: Dapr
  source: https://github.com/dapr/dapr/tree/master/pkg/injector
  pod: [dapr.io/enabled]
  pathsFrom: [dapr.io/unix-domain-socket-path]
  env: [DAPR_*, APP_PROTOCOL, APP_API_TOKEN]
  volumes: [dapr-*]
  containers: true

- name: IAM roles for service accounts
  source: https://github.com/aws/amazon-eks-pod-identity-webhook/blob/3bf80a34/pkg/handler/handler.go
  account: [eks.amazonaws.com/role-arn]
  token: /var/run/secrets/eks.amazonaws.com/serviceaccount/token
  env: [AWS_ROLE_ARN, AWS_WEB_IDENTITY_TOKEN_FILE, AWS_REGION, AWS_DEFAULT_REGION, AWS_STS_REGIONAL_ENDPOINTS]
  volumes: [aws-iam-token]

# It needs Kubernetes 1.24, whose tokens every user can read, so it lists no token.
- name: EKS Pod Identity
  source: https://github.com/aws/amazon-eks-pod-identity-webhook/blob/3bf80a34/main.go
  binding: PodIdentityAssociation
  paths: [/var/run/secrets/pods.eks.amazonaws.com/serviceaccount]
  env: [AWS_CONTAINER_*, AWS_REGION, AWS_DEFAULT_REGION, AWS_STS_REGIONAL_ENDPOINTS]
  volumes: [eks-pod-identity-token]

- name: Azure Workload Identity
  source: https://github.com/Azure/azure-workload-identity/blob/main/pkg/webhook/consts.go
  pod: [azure.workload.identity/use]
  account: [azure.workload.identity/use]
  paths: [/var/run/secrets/azure]
  env: [AZURE_*]
  volumes: [azure-identity-token, azure-workload-identity-*]

- name: Cloud Storage FUSE
  source: https://github.com/GoogleCloudPlatform/gcs-fuse-csi-driver/blob/main/pkg/webhook/sidecar_spec.go
  pod: [gke-gcsfuse/volumes]
  volumes: [gke-gcsfuse-*]
  containers: true

- name: OpenTelemetry instrumentation
  source: https://github.com/open-telemetry/opentelemetry-operator/tree/main/internal/instrumentation
  pod: [instrumentation.opentelemetry.io/inject-*]
  namespace: [instrumentation.opentelemetry.io/inject-*]
  paths:
    - /otel-auto-instrumentation
    - /otel-auto-instrumentation-java
    - /otel-auto-instrumentation-nodejs
    - /otel-auto-instrumentation-python
    - /otel-auto-instrumentation-dotnet
    - /opt/opentelemetry-webserver
  mayMount: [/otel-auto-instrumentation-*]
  env: [OTEL_*, JAVA_TOOL_OPTIONS, NODE_OPTIONS, PYTHONPATH, CORECLR_*, DOTNET_*]
  volumes: [opentelemetry-auto-instrumentation*, otel-*, kernel-debug]
  containers: true

- name: OpenTelemetry sidecar
  source: https://github.com/open-telemetry/opentelemetry-operator/blob/main/pkg/sidecar/pod.go
  pod: [sidecar.opentelemetry.io/inject]
  namespace: [sidecar.opentelemetry.io/inject]
  containers: true

- name: Datadog
  source: https://github.com/DataDog/datadog-agent/tree/main/pkg/clusteragent/admission/mutate
  pod: [admission.datadoghq.com/*]
  paths: [/var/run/datadog, /datadog-lib, /opt/datadog, /opt/datadog-packages, /etc/ld.so.preload]
  env: [DD_*, JAVA_TOOL_OPTIONS, NODE_OPTIONS, PYTHONPATH, RUBYOPT, CORECLR_*, LD_PRELOAD]
  volumes: [datadog*]
  containers: true
