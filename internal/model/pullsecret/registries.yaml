# Registries that are not one owner's private one. Each is spelt like a key of a
# Docker config, and the first that matches counts.

# Nodes pull from these by their own identity.
- source: https://kubernetes.io/docs/tasks/administer-cluster/kubelet-credential-provider/
  access: open
  match:
    - "*.dkr.ecr.*.amazonaws.com"
    - "*.dkr.ecr.*.amazonaws.com.cn"
    - "*.dkr.ecr-fips.*.amazonaws.com"
    - "*.dkr.ecr.*.c2s.ic.gov"
    - "*.dkr.ecr.*.sc2s.sgov.gov"
    - "*.dkr-ecr.*.on.aws"
    - container.cloud.google.com
    - gcr.io
    - "*.gcr.io"
    - "*.pkg.dev"
    - "*.azurecr.io"
    - "*.azurecr.cn"
    - "*.azurecr.de"
    - "*.azurecr.us"

- source: &openshift https://docs.redhat.com/en/documentation/openshift_container_platform/4.18/html/images/managing-images
  access: open
  match: [registry.redhat.io, registry.connect.redhat.com, quay.io/openshift-release-dev/]

# OpenShift gives every ServiceAccount a secret for its own registry.
- source: *openshift
  access: open
  viaAccount: true
  match: [image-registry.openshift-image-registry.svc:5000, docker-registry.default.svc:5000]

# Everything in these is public.
- {source: "https://docs.docker.com/docker-hub/repos/manage/trusted-content/official-images/", access: open, public: true, match: [docker.io/library/]}
- {source: "https://github.com/kubernetes/registry.k8s.io", access: open, public: true, match: [registry.k8s.io]}
- {source: "https://gallery.ecr.aws", access: open, public: true, match: [public.ecr.aws]}
- {source: "https://github.com/microsoft/containerregistry", access: open, public: true, match: [mcr.microsoft.com]}
- {source: "https://access.redhat.com/articles/RegistryAuthentication", access: open, public: true, match: [registry.access.redhat.com]}
- {source: "https://registry.fedoraproject.org", access: open, public: true, match: [registry.fedoraproject.org]}
- {source: "https://registry.opensuse.org", access: open, public: true, match: [registry.opensuse.org]}
- {source: "https://www.docker.elastic.co", access: open, public: true, match: [docker.elastic.co]}
- {source: "https://linkerd.io/2/tasks/using-a-private-docker-repository/", access: open, public: true, match: [cr.l5d.io]}
- {source: "https://docs.fluentbit.io/manual/installation/docker", access: open, public: true, match: [cr.fluentbit.io]}
- {source: "https://docs.linuxserver.io", access: open, public: true, match: [lscr.io]}
- {source: "https://github.com/kyverno/kyverno/blob/main/charts/kyverno/values.yaml", access: open, public: true, match: [reg.kyverno.io]}
- {source: "https://github.com/external-secrets/external-secrets", access: open, public: true, match: [oci.external-secrets.io]}
- {source: "https://edu.chainguard.dev/chainguard/chainguard-registry/overview/", access: open, public: true, match: [cgr.dev/chainguard/]}

# In these, the first element of the path is the owner.
- {source: "https://docs.docker.com/docker-hub/repos/", access: shared, match: [docker.io, "*.docker.io", registry.hub.docker.com]}
- {source: "https://docs.github.com/en/packages", access: shared, match: [ghcr.io, docker.pkg.github.com]}
- {source: "https://docs.quay.io", access: shared, match: [quay.io]}
- {source: "https://docs.gitlab.com/user/packages/container_registry/", access: shared, match: [registry.gitlab.com]}
- {source: "https://docs.codeberg.org/usage/packages/", access: shared, match: [codeberg.org]}
- {source: "https://docs.nvidia.com/ngc/", access: shared, match: [nvcr.io]}
- {source: "https://edu.chainguard.dev/chainguard/chainguard-registry/overview/", access: shared, match: [cgr.dev]}
- {source: "https://docs.digitalocean.com/products/container-registry/", access: shared, match: [registry.digitalocean.com]}
- {source: "https://cloud.ibm.com/docs/Registry", access: shared, match: [icr.io, "*.icr.io"]}
- {source: "https://docs.oracle.com/iaas/Content/Registry/home.htm", access: shared, match: ["*.ocir.io", container-registry.oracle.com]}
- {source: "https://www.alibabacloud.com/help/en/acr/", access: shared, match: [registry.aliyuncs.com, "registry.*.aliyuncs.com"]}
- {source: "https://www.scaleway.com/en/docs/container-registry/", access: shared, match: ["rg.*.scw.cloud"]}
- {source: "https://docs.cloudsmith.com/formats/docker-registry", access: shared, match: [docker.cloudsmith.io]}
- {source: "https://registry.suse.com", access: shared, match: [registry.suse.com, registry.rancher.com]}
