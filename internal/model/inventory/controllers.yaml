# Controllers that make or change the objects that pods refer to.
#
#   fills         labels or annotations that ask for keys to be written; a key may end in *
#   copies        labels or annotations that ask for copies in other namespaces
#   lends         labels or annotations that let others ask for such a copy
#   group, kinds  a custom resource of the controller, which
#     mutatesPods   has a webhook add mounts and variables to pods, or
#     makes         objects of these kinds, or
#     bindsAccount  gives a cloud identity to a ServiceAccount,
#     names         named at this path,
#     namespace     in the namespace at this path (its own by default), or
#     everywhere    in any namespace
#     type          where the type of the one Secret is set,
#     policy        unless this field has
#     notOwning     one of these values, with which the Secret may be another's

- source: https://kubernetes.io/docs/concepts/configuration/secret/#serviceaccount-token-secrets
  fills: [kubernetes.io/service-account.name]

- source: https://github.com/kubernetes-sigs/kustomize/blob/master/api/types/generationbehavior.go
  fills: [kustomize.config.k8s.io/behavior]

- source: https://github.com/fluxcd/kustomize-controller/blob/00852088/docs/spec/v1/kustomizations.md # Merge and IfNotPresent keep what others write
  fills: [kustomize.toolkit.fluxcd.io/ssa]

- source: https://github.com/openshift/service-ca-operator/blob/main/pkg/controller/api/api.go
  fills: [service.beta.openshift.io/*, service.alpha.openshift.io/*]

- source: https://github.com/openshift/cluster-network-operator/blob/master/pkg/names/names.go
  fills: [config.openshift.io/inject-trusted-cabundle]

- source: https://github.com/mittwald/kubernetes-secret-generator
  fills: [secret-generator.v1.mittwald.de/*]

- source: https://github.com/mittwald/kubernetes-replicator
  fills: [replicator.v1.mittwald.de/replicate-from]
  copies: [replicator.v1.mittwald.de/replicate-to*]

- source: https://github.com/emberstack/kubernetes-reflector
  fills: [reflector.v1.k8s.emberstack.com/reflects]
  copies: [reflector.v1.k8s.emberstack.com/reflection-auto-enabled]
  lends: [reflector.v1.k8s.emberstack.com/reflection-allowed]

- source: https://github.com/config-syncer/config-syncer
  copies: [kubed.appscode.com/sync]

- source: https://github.com/bank-vaults/vault-secrets-webhook/blob/main/pkg/webhook/secret.go
  fills: [vault.security.banzaicloud.io/*, secrets-webhook.security.bank-vaults.io/*]

- source: https://github.com/bitnami-labs/sealed-secrets/blob/main/pkg/apis/sealedsecrets/v1alpha1/types.go
  fills: [sealedsecrets.bitnami.com/managed, sealedsecrets.bitnami.com/patch]
  group: bitnami.com
  kinds: [SealedSecret]
  makes: [Secret]
  names: metadata.name
  type: spec.template.type

- source: https://github.com/external-secrets/external-secrets/blob/main/apis/externalsecrets/v1/externalsecret_types.go
  group: external-secrets.io
  kinds: [ExternalSecret]
  makes: [Secret]
  names: spec.target.name | metadata.name
  type: spec.target.template.type
  policy: spec.target.creationPolicy
  notOwning: [Merge, CreateOrMerge, None]

- source: https://github.com/external-secrets/external-secrets/blob/main/apis/externalsecrets/v1/clusterexternalsecret_types.go
  group: external-secrets.io
  kinds: [ClusterExternalSecret]
  makes: [Secret]
  names: spec.externalSecretSpec.target.name | spec.externalSecretName | metadata.name
  everywhere: true

- source: https://github.com/isindir/sops-secrets-operator/blob/master/api/v1alpha3/sopssecret_types.go
  fills: [sopssecret/managed]
  group: isindir.github.com
  kinds: [SopsSecret]
  makes: [Secret]
  names: spec.secretTemplates[].name

- source: https://github.com/hashicorp/vault-secrets-operator/blob/main/api/v1beta1/common.go
  group: secrets.hashicorp.com
  kinds: [VaultStaticSecret, VaultDynamicSecret, VaultPKISecret]
  makes: [Secret]
  names: spec.destination.name

- source: https://github.com/kubernetes-sigs/secrets-store-csi-driver/blob/main/apis/v1/secretproviderclass_types.go
  group: secrets-store.csi.x-k8s.io
  kinds: [SecretProviderClass]
  makes: [Secret]
  names: spec.secretObjects[].secretName

- source: https://github.com/cert-manager/cert-manager/blob/master/pkg/apis/certmanager/v1/types_certificate.go
  fills: [cert-manager.io/*]
  group: cert-manager.io
  kinds: [Certificate]
  makes: [Secret]
  names: spec.secretName

- source: https://github.com/cert-manager/trust-manager/blob/main/pkg/apis/trust/v1alpha1/types_bundle.go
  group: trust.cert-manager.io
  kinds: [Bundle]
  makes: [ConfigMap, Secret]
  names: metadata.name
  everywhere: true

- source: https://github.com/aws-controllers-k8s/eks-controller/blob/main/apis/v1alpha1/pod_identity_association.go
  group: eks.services.k8s.aws
  kinds: [PodIdentityAssociation]
  bindsAccount: true
  names: spec.serviceAccount
  namespace: spec.namespace

- source: https://kyverno.io/policies/other/sync-secrets/sync-secrets/
  group: kyverno.io
  kinds: [ClusterPolicy]
  makes: [ConfigMap, Secret]
  names: spec.rules[].generate.name
  everywhere: true

# Kinds that make nothing which a pod refers to. Any kind that this file lacks may make anything.

- source: https://github.com/prometheus-operator/prometheus-operator/blob/main/Documentation/getting-started/design.md
  group: monitoring.coreos.com
  kinds: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, AlertmanagerConfig, PrometheusRule]

- source: https://github.com/cert-manager/website/blob/master/content/docs/concepts/issuer.md
  group: cert-manager.io
  kinds: [Issuer, ClusterIssuer]

- source: https://github.com/external-secrets/external-secrets/blob/main/docs/introduction/overview.md
  group: external-secrets.io
  kinds: [SecretStore, ClusterSecretStore]

- source: https://github.com/kubernetes-sigs/gateway-api/blob/main/site-src/concepts/api-overview.md
  group: gateway.networking.k8s.io
  kinds: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]

- source: https://github.com/kubeflow/manifests/blob/master/applications/admission-webhook/upstream/base/crd.yaml
  group: kubeflow.org
  kinds: [PodDefault]
  mutatesPods: true

- source: https://github.com/servicebinding/spec
  group: servicebinding.io
  kinds: [ServiceBinding]
  mutatesPods: true

- source: https://github.com/openkruise/kruise/tree/07169cfac/config/crd/bases
  group: apps.kruise.io
  kinds: [SidecarSet]
  mutatesPods: true
  everywhere: true
