# Two images: the KRM function (the default target) and the Argo CD sidecar (--target argocd).
# Only the first stage runs anything, so any platform builds without emulation.

ARG GO_IMAGE=docker.io/library/golang:1.26
# The repo-server's own image has git, Helm, kustomize and user 999, and is on the node already.
ARG ARGOCD_IMAGE=quay.io/argoproj/argocd:v3.2.12

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -o /out/podmend \
      -ldflags "-s -w -X github.com/podmend/podmend/internal/cli.version=$VERSION" ./fn/podmend
# kustomize and kpt ask for the user by name.
RUN echo 'nobody:x:65534:65534:nobody:/:' >/out/passwd

FROM $ARGOCD_IMAGE AS argocd
COPY --from=build /out/podmend /usr/local/bin/podmend
COPY deploy/argocd/plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
COPY deploy/argocd/pull/plugin.yaml /home/argocd/cmp-server/config-pull/plugin.yaml
# Only /tmp is writable. A file:// base would be read from outside the app's repository.
ENV HELM_CACHE_HOME=/tmp/helm/cache HELM_CONFIG_HOME=/tmp/helm/config HELM_DATA_HOME=/tmp/helm/data \
    GIT_ALLOW_PROTOCOL=https:http:ssh:git
USER 999

FROM scratch AS function
LABEL org.opencontainers.image.title=podmend \
      org.opencontainers.image.description="Finds pods that will not start, and repairs their manifests" \
      org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /out/passwd /etc/passwd
# For `lock` and `--pull`, which read registries.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /out/podmend /usr/local/bin/podmend
USER 65534:65534
ENTRYPOINT ["/usr/local/bin/podmend"]
