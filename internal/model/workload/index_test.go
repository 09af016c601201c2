package workload

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

func object(kind, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {%s}, %s}\n", kind, metadata, rest)
}

const renamedFromConfig = "annotations: {internal.config.kubernetes.io/previousNames: 'config,p-config'}"

func TestFind(t *testing.T) {
	resources := parse(t, object("ConfigMap", "name: q-p-config, "+renamedFromConfig, "")+
		object("ConfigMap", "name: config, namespace: other", "")+
		object("Secret", "name: twice", "")+object("Secret", "name: twice, namespace: shop", "")+
		object("Secret", "name: local, annotations: {config.kubernetes.io/local-config: 'true'}", ""))
	x := NewIndex(resources, nil, "shop")
	tests := []struct {
		kind, namespace, name string
		want                  *manifest.Resource
	}{
		{"ConfigMap", "shop", "config", resources[0]},
		{"ConfigMap", "shop", "q-p-config", resources[0]},
		{"ConfigMap", "other", "config", resources[1]},
		{"ConfigMap", "", "config", nil},
		{"Secret", "shop", "config", nil},
		{"Secret", "shop", "twice", nil},
		{"Secret", "shop", "local", nil},
	}
	for _, test := range tests {
		if got := x.Find(test.kind, test.namespace, test.name); got != test.want {
			t.Errorf("%s %s/%s: got %v", test.kind, test.namespace, test.name, got)
		}
	}
}

func TestDataIsCompleteOnlyIfNothingElseFillsIt(t *testing.T) {
	const sealed = "---\n{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: s}}\n"
	for input, want := range map[string]bool{
		object("Secret", "name: s", "data: {a: Yg==}, stringData: {a: b}"):                                          true,
		object("Secret", "name: s", ""):                                                                             false,
		object("Secret", "name: s", "data: {a: ''}"):                                                                false,
		object("Secret", "name: s", "data: {a: Yg==}, sops: {version: 3}"):                                          false,
		object("Secret", "name: s, annotations: {secret-generator.v1.mittwald.de/autogenerate: b}", "data: {a: c}"): false,
		object("Secret", "name: s", "data: {a: Yg==}") + sealed:                                                     false,
	} {
		if got := NewIndex(parse(t, input), nil, "").Data("Secret", "", "s"); got.Complete != want {
			t.Errorf("Complete is %t for\n%s", got.Complete, input)
		}
	}
}

func TestDataShowsNoSecretValue(t *testing.T) {
	x := NewIndex(parse(t, object("Secret", "name: s", "data: {a: Yg==}")+object("ConfigMap", "name: c", "data: {b: text}, binaryData: {a: Yg==}")), nil, "")
	secret, configMap := x.Data("Secret", "", "s"), x.Data("ConfigMap", "", "c")
	if !secret.Has("a") || secret.Has("b") || secret.Value("a").Valid() {
		t.Errorf("the Secret gives %+v", secret)
	}
	if !slices.Equal(configMap.Keys, []string{"a", "b"}) || configMap.Value("b").Text() != "text" || configMap.Value("a").Valid() {
		t.Errorf("the ConfigMap gives %+v", configMap)
	}
}

func podMounting(name, volume string) string {
	return object("Pod", "name: "+name, fmt.Sprintf(
		"spec: {containers: [{name: %s, image: a, volumeMounts: [{name: v, mountPath: /v}]}, {name: idle, image: a}], volumes: [{name: v, %s}]}", name, volume))
}

func TestWithKeepsWhatDidNotChange(t *testing.T) {
	resources := parse(t, object("ConfigMap", "name: p-config, "+renamedFromConfig, "")+
		podMounting("plain", "configMap: {name: config}")+
		podMounting("projected", "projected: {sources: [{configMap: {name: p-config}}]}")+
		podMounting("other", "secret: {secretName: config}"))
	before := NewIndex(resources, nil, "")
	edited := slices.Clone(resources)
	var err error
	if edited[1], err = resources[1].Apply(manifest.Set(before.Pods(resources[1])[0].Containers[0].ImageField, manifest.String("b"))); err != nil {
		t.Fatal(err)
	}
	after := before.With(edited)
	if after.Pods(resources[2])[0] != before.Pods(resources[2])[0] {
		t.Error("an unchanged resource has a new pod")
	}
	for x, want := range map[*Index]string{before: "projected:a plain:a", after: "projected:a plain:b"} {
		var got []string
		for _, c := range x.Mounters(resources[0]) {
			got = append(got, c.Name+":"+c.Image)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("mounters are %q, want %q", got, want)
		}
	}
}

func TestPlacement(t *testing.T) {
	resources := parse(t, `
apiVersion: batch/v1
kind: Job
metadata: {name: job}
spec:
  template:
    spec:
      serviceAccountName: job
      containers: [{name: main, image: main}]
      nodeSelector: {cloud.google.com/gke-os-distribution: cos}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - preference: {matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [s390x]}]}
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]
---
{apiVersion: eks.services.k8s.aws/v1alpha1, kind: PodIdentityAssociation, metadata: {name: a, namespace: ack}, spec: {namespace: shop, serviceAccount: job}}
---
{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web}}
`+object("Namespace", "name: shop, annotations: {linkerd.io/inject: enabled}", ""))
	x := NewIndex(resources, nil, "shop")
	pod := x.Pods(resources[0])[0]
	if got, want := x.Nodes(pod, cluster.Cluster{}), (cluster.Nodes{OS: []cluster.OS{"cos"}, Arch: []string{"arm64"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("nodes are %+v, want %+v", got, want)
	}
	injection := x.Injection(pod, cluster.Cluster{})
	if !injection.AddsContainers() || !injection.SetsEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI") || !injection.SetsEnv("JOB_COMPLETION_INDEX") {
		t.Errorf("the injection is %+v", injection)
	}
	if !x.OpenShift() {
		t.Error("a Route should show OpenShift")
	}
}

func TestExtraKindsBeatBuiltInOnes(t *testing.T) {
	resources := parse(t, podMounting("pod", "emptyDir: {}"))
	if pods := NewIndex(resources, []Kind{{Kinds: []string{"P*"}}}, "").Pods(resources[0]); len(pods) > 0 {
		t.Errorf("got %d pods", len(pods))
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var input strings.Builder
		for i := range n {
			input.WriteString(object("ConfigMap", fmt.Sprint("name: c", i), "") + podMounting(fmt.Sprint("p", i), fmt.Sprintf("configMap: {name: c%d}", i)))
		}
		resources := parse(b, input.String())
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				x := NewIndex(resources, nil, "shop")
				for i := range n {
					x.Mounters(resources[2*i])
				}
			}
		})
	}
}
