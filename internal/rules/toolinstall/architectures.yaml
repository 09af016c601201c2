# How the assets of a release name architectures. The first entry that has the name counts.
#
#   names     The spelling of each GOARCH.
#   beside    What the URL must hold too, if anything.
#   fromNode  Shell code that prints the node's architecture in this spelling.

- source: https://github.com/goreleaser/goreleaser/blob/main/internal/static/config.yaml
  beside: Linux_
  names: {amd64: x86_64, arm64: arm64}
  fromNode: $(uname -m | sed -e s/aarch64/arm64/)

- source: https://github.com/goreleaser/goreleaser/blob/main/internal/static/config.yaml
  names: {amd64: amd64, arm64: arm64}
  fromNode: $(uname -m | sed -e s/x86_64/amd64/ -e s/aarch64/arm64/)

- source: https://manpages.debian.org/bookworm/coreutils/uname.1.en.html
  names: {amd64: x86_64, arm64: aarch64}
  fromNode: $(uname -m)

- source: https://github.com/aquasecurity/trivy/blob/main/goreleaser.yml
  names: {amd64: 64bit, arm64: ARM64}
  fromNode: $(uname -m | sed -e s/x86_64/64bit/ -e s/aarch64/ARM64/)

- source: https://github.com/mmalyska/home-ops/blob/3887cdcc7f36/cluster/core/argocd/base/patches/argo-cd-repo-server-ksops-patch.yaml
  names: {amd64: x64, arm64: arm64}
  fromNode: $(uname -m | sed -e s/x86_64/x64/ -e s/aarch64/arm64/)
