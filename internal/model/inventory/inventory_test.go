package inventory

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

func parse(tb testing.TB, text string) []*manifest.Resource {
	tb.Helper()
	stream, err := manifest.Parse("input.yaml", text)
	if err != nil {
		tb.Fatal(err)
	}
	return stream.Resources()
}

func object(kind, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {%s}, %s}\n", kind, metadata, rest)
}

const renamedFromConfig = "annotations: {internal.config.kubernetes.io/previousNames: 'config,p-config'}"

func TestLookup(t *testing.T) {
	resources := parse(t, object("ConfigMap", "name: q-p-config, "+renamedFromConfig, "")+
		object("ConfigMap", "name: config, namespace: other", "")+
		object("Secret", "name: twice", "")+object("Secret", "name: twice, namespace: shop", "")+
		object("Secret", "name: local, annotations: {config.kubernetes.io/local-config: 'true'}", "")+
		"---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: 'system:reader'}}\n")
	x := New(resources, Options{Namespace: "shop"}).View()
	tests := []struct {
		kind, namespace, name string
		want                  *manifest.Resource
		presence              Presence
	}{
		{"ConfigMap", "shop", "config", resources[0], Present},
		{"ConfigMap", "shop", "q-p-config", resources[0], Present},
		{"ConfigMap", "other", "config", resources[1], Present},
		{"Role.rbac.authorization.k8s.io", "shop", "system:reader", resources[5], Present},
		{"Role", "shop", "system:reader", nil, Unknown},
		{"Secret", "shop", "other/config", nil, Absent},
		{"Secret", "shop", "<path:a/b>", nil, Unknown},
		{"ConfigMap", "", "config", nil, Unknown},
		{"Secret", "shop", "config", nil, Unknown},
		{"Secret", "shop", "twice", nil, Present},
		{"Secret", "shop", "local", nil, Unknown},
	}
	for _, test := range tests {
		if got, presence := x.Lookup(test.kind, test.namespace, test.name); got != test.want || presence != test.presence {
			t.Errorf("%s %s/%s: got %v, presence %d", test.kind, test.namespace, test.name, got, presence)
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
		if got := New(parse(t, input), Options{}).View().Data("Secret", "", "s"); got.Complete != want {
			t.Errorf("Complete is %t for\n%s", got.Complete, input)
		}
	}
}

func TestControllersHaveSources(t *testing.T) {
	for i, c := range manifest.Table[[]controller](controllerTable)() {
		if acts := len(c.Makes) > 0 || c.BindsAccount; c.Source == "" || acts != (c.Names != "") || acts && len(c.Kinds) == 0 {
			t.Errorf("controller %d has no source, or does not say for which kinds and names it acts", i)
		}
	}
}

func TestDataShowsNoSecretValue(t *testing.T) {
	x := New(parse(t, object("Secret", "name: s", "data: {a: Yg==}")+object("ConfigMap", "name: c", "data: {b: text}, binaryData: {a: Yg==}")), Options{}).View()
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

// edit sets a field of the resource at a position to b.
func edit(t *testing.T, resources []*manifest.Resource, position int, field manifest.Value) map[int]*manifest.Resource {
	t.Helper()
	edited, err := resources[position].Apply(manifest.Set(field, manifest.String("b")))
	if err != nil {
		t.Fatal(err)
	}
	return map[int]*manifest.Resource{position: edited}
}

func TestChangeReachesItsReaders(t *testing.T) {
	resources := parse(t, object("Service", "name: a, namespace: shop", "")+object("Service", "name: c, namespace: other", ""))
	x := New(resources, Options{})
	change := x.Change(edit(t, resources, 0, resources[0].Root().Get("metadata", "name")))
	type key struct{}
	survey := func(v *View) *manifest.Resource {
		v.In("other")
		return v.Find("Service", "shop", "a")
	}
	for name, test := range map[string]struct {
		read           func(*View)
		reached, named bool
	}{
		"the old name":      {func(v *View) { v.Find("Service", "shop", "a") }, true, true},
		"the new name":      {func(v *View) { v.Namesakes("Service", "b") }, true, true},
		"its kind":          {func(v *View) { v.OfKind("Service") }, true, false},
		"its namespace":     {func(v *View) { v.In("shop") }, true, false},
		"a shared survey":   {func(v *View) { Memo(v, key{}, survey) }, true, false},
		"the survey again":  {func(v *View) { Memo(v, key{}, survey) }, true, false},
		"another object":    {func(v *View) { v.Find("Service", "other", "a") }, false, false},
		"another group":     {func(v *View) { v.OfKind("Service.serving.knative.dev") }, false, false},
		"another namespace": {func(v *View) { v.In("other") }, false, false},
	} {
		view := x.View()
		test.read(view)
		reads := view.Close()
		reached, seen, named := change.Reaches(reads), len(change.Seen(reads)) > 0, len(change.Named(reads)) > 0
		if reached != test.reached || seen != test.reached || named != test.named {
			t.Errorf("%s: reached %t, seen %t, named %t", name, reached, seen, named)
		}
	}
}

func TestWithKeepsWhatDidNotChange(t *testing.T) {
	resources := parse(t, object("ConfigMap", "name: p-config, "+renamedFromConfig, "")+
		podMounting("plain", "configMap: {name: config}")+
		podMounting("projected", "projected: {sources: [{configMap: {name: p-config}}]}")+
		podMounting("other", "secret: {secretName: config}"))
	before := New(resources, Options{})
	after := before.With(edit(t, resources, 1, before.Pods(resources[1])[0].Containers[0].ImageField))
	if after.Pods(resources[2])[0] != before.Pods(resources[2])[0] {
		t.Error("an unchanged resource has a new pod")
	}
	for x, want := range map[*Inventory]string{before: "projected:a plain:a", after: "projected:a plain:b"} {
		var got []string
		for _, c := range x.View().Mounters(resources[0]) {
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
`+object("Namespace", "name: shop, annotations: {linkerd.io/inject: enabled}", ""))
	x := New(resources, Options{Namespace: "shop"}).View()
	pod := x.Pods(resources[0])[0]
	if got, want := pod.Nodes(cluster.Cluster{}), (cluster.Nodes{OS: []cluster.OS{"cos"}, Arch: []string{"arm64"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("nodes are %+v, want %+v", got, want)
	}
	injection := x.Injection(pod, cluster.Cluster{})
	if !injection.AddsContainers() || !injection.SetsEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI") || !injection.SetsEnv("JOB_COMPLETION_INDEX") {
		t.Errorf("the injection is %+v", injection)
	}
}

func TestExtraKindsBeatBuiltInOnes(t *testing.T) {
	resources := parse(t, podMounting("pod", "emptyDir: {}"))
	if pods := New(resources, Options{Kinds: []workload.Kind{{Kinds: []string{"P*"}}}}).View().Pods(resources[0]); len(pods) > 0 {
		t.Errorf("got %d pods", len(pods))
	}
}

func BenchmarkMounters(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var input strings.Builder
		for i := range n {
			input.WriteString(object("ConfigMap", fmt.Sprint("name: c", i), "") + podMounting(fmt.Sprint("p", i), fmt.Sprintf("configMap: {name: c%d}", i)))
		}
		resources := parse(b, input.String())
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				x := New(resources, Options{Namespace: "shop"}).View()
				for i := range n {
					x.Mounters(resources[2*i])
				}
			}
		})
	}
}
