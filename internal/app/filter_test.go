package app

import (
	"strings"
	"testing"
)

const release = `apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: shop}
spec: {url: "https://charts.example.com"}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
  chart:
    spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}
`

func TestOnlyACheckFollowsTheReleasesInAStream(t *testing.T) {
	if in, err := Filter(Options{}, strings.NewReader(release)); err != nil || len(in.Apps) != 1 {
		t.Errorf("the filter follows the release: %v", err)
	}
	if in, err := Load(t.Context(), Options{}, nil, strings.NewReader(release)); err != nil || len(in.Apps) != 2 {
		t.Errorf("a check does not follow the release: %v", err)
	}
}
