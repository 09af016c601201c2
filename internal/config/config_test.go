package config_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

const header = "apiVersion: podmend.dev/v1alpha1\nkind: PodMend\nmetadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {}'}}\n"

func spec(lines ...string) string {
	return header + "spec:\n  " + strings.Join(lines, "\n  ") + "\n"
}

func resources(t *testing.T, text string) []*manifest.Resource {
	t.Helper()
	stream, err := manifest.Parse("podmend.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return stream.Resources()
}

func layer(t *testing.T, text string) config.Layer {
	t.Helper()
	l, err := config.FromResource(resources(t, text)[0])
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestBothFormsAgree(t *testing.T) {
	version, _ := cluster.ParseVersion("1.30")
	want := config.Merge()
	want.Fix, want.FailOn, want.Annotate = config.FixUnsafe, config.FailOnWarning, true
	want.Cluster = cluster.Cluster{Version: version, NodeOS: []cluster.OS{"rhel", "cos"}, NodeArch: []string{"arm64"}, OpenShift: true}
	for _, text := range []string{
		spec("fix: unsafe", "failOn: warning", "annotate: true", "ignore:",
			`cluster: {kubernetesVersion: "1.30", nodeOS: [rhel, cos, rhel], nodeArch: [arm64], platform: openshift}`),
		"{apiVersion: v1, kind: ConfigMap, data: {fix: unsafe, failOn: warning, annotate: 'true', kubernetesVersion: '1.30', " +
			"nodeOS: 'rhel, cos', nodeArch: arm64, platform: openshift}}",
	} {
		if got := config.Merge(layer(t, text)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v for\n%s", got, want, text)
		}
	}
}

func TestHigherLayersWinKeyByKey(t *testing.T) {
	file := layer(t, spec("fix: none", "annotate: true", "cluster: {kubernetesVersion: '1.19', nodeOS: [cos]}",
		"rules: {a: {severity: off, fix: unsafe}, b: {severity: false}}", "registries: [{match: a.example.com, secret: a}]"))
	function := layer(t, spec("annotate: false", "cluster: {nodeOS: [rhel]}", "rules: {a: {severity: error}}", "registries: []"))
	var flags config.Layer
	for key, text := range map[string]string{"fix": "safe", "namespace": "shop"} {
		if err := flags.Set(key, text); err != nil {
			t.Fatal(err)
		}
	}
	c := config.Merge(file, function, flags)
	if c.Fix != config.FixSafe || c.FailOn != config.FailOnNever || c.Annotate || c.Namespace != "shop" || len(c.Registries) > 0 {
		t.Errorf("got %+v", c)
	}
	if c.Cluster.Version.String() != "1.19" || !reflect.DeepEqual(c.Cluster.NodeOS, []cluster.OS{"rhel"}) {
		t.Errorf("the cluster is %+v", c.Cluster)
	}
	if want := (map[string]config.RuleSettings{"a": {Severity: config.Error, Fix: config.FixUnsafe}, "b": {Off: true}}); !reflect.DeepEqual(c.Rules, want) {
		t.Errorf("the rules are %+v", c.Rules)
	}
}

func TestSetRefusesBadInput(t *testing.T) {
	for key, text := range map[string]string{"failon": "error", "fix": "", "namespace": "Not A Name"} {
		var l config.Layer
		if err := l.Set(key, text); err == nil || !reflect.DeepEqual(config.Merge(l), config.Merge()) {
			t.Errorf("%s=%s: got %v and %+v", key, text, err, config.Merge(l))
		}
	}
}

func TestIgnores(t *testing.T) {
	c := config.Merge(layer(t, spec("ignore:", "- {rule: copy-source, kind: Job, name: 'seed-*'}", "- {rule: all, namespace: ci, container: setup}", "- {rule: 'pull-*'}")))
	for place, want := range map[[5]string]bool{
		{"copy-source", "Job", "shop", "seed-db", "main"}: true,
		{"copy-source", "Job", "shop", "db", "main"}:      false,
		{"script-rerun", "Job", "shop", "seed-db", ""}:    false,
		{"script-rerun", "Pod", "ci", "a", "setup"}:       true,
		{"script-rerun", "Pod", "ci", "a", ""}:            false,
		{"pull-secret-hidden", "Pod", "", "a", ""}:        true,
	} {
		if got := c.Ignores(place[0], place[1], place[2], place[3], place[4]); got != want {
			t.Errorf("%q: got %t", place, got)
		}
	}
	if len(c.RuleNames) != 2 || c.RuleNames[0].Name != "copy-source" || c.RuleNames[0].At.Position().Line != 6 {
		t.Errorf("the rule names are %+v", c.RuleNames)
	}
}

func TestWorkloadsReachTheIndex(t *testing.T) {
	all := resources(t, spec("workloads: [{group: example.com, kinds: [Fleet], pods: [{at: 'spec.ships[]', podSpec: deck}]}]")+
		"---\n{apiVersion: example.com/v1, kind: Fleet, spec: {ships: [{name: ark, deck: {containers: [{name: a, image: a}]}}]}}\n"+
		"---\n{apiVersion: podmend.dev/v1alpha1, kind: ImageLock}\n")
	layers, err := config.FromResources(all)
	if err != nil || len(layers) != 1 {
		t.Fatal(layers, err)
	}
	if pods := inventory.New(all, inventory.Options{Kinds: config.Merge(layers...).Workloads}).View().Pods(all[1]); len(pods) != 1 || pods[0].Name != "ark" || pods[0].Omits(workload.Additions) {
		t.Errorf("got %+v", pods)
	}
}

func TestErrors(t *testing.T) {
	workloads := func(pod string) string {
		return spec("workloads:", "- {group: a.example, kinds: [A], pods: ["+pod+"]}")
	}
	tests := []struct{ input, line, want string }{
		{"apiVersion: podmend.dev/v1\nkind: PodMend", "1", "must be podmend.dev/v1alpha1"},
		{"apiVersion: v1\nkind: Secret", "2", "must be of kind PodMend"},
		{header + "fix: safe", "4", "unknown key fix"},
		{header + "spec: [a]", "4", "spec must be a map"},
		{spec("failon: error"), "5", `did you mean "failOn"?`},
		{spec("fix: unsave"), "5", `did you mean "unsafe"?`},
		{spec("fix: true"), "5", "use one of none, safe, unsafe"},
		{spec("fix: [safe]"), "5", "must be a single value"},
		{spec("nodeOS: [rhel]"), "5", "belongs under spec.cluster"},
		{spec("cluster:", "  kubernetesVersion: 1.30"), "6", "read a bare 1.30 as the number 1.3"},
		{spec("cluster:", "  kubernetesVersion: latest"), "6", "not a Kubernetes version"},
		{spec("cluster:", "  nodeOS: rhel"), "6", "must be a list"},
		{spec("cluster:", "  nodeArch:", "  - amd64", "  - aarch64"), "8", `did you mean "arm64"?`},
		{spec("cluster:", "  injected: {path: [/a]}"), "6", "paths"},
		{spec("cluster:", "  injected: {paths: [a]}"), "6", "not an absolute path"},
		{spec("registries: [{match: a.example.com}]"), "5", "needs both match and secret"},
		{spec("registries: [{match: team, secret: a}]"), "5", "not a registry"},
		{spec("registries: [{match: a.example.com/web:1, secret: a}]"), "5", "not a registry"},
		{spec("registries: [{match: a.example.com, secret: shop/a}]"), "5", "not a Kubernetes name"},
		{spec("mirrors: [{from: docker.io}]"), "5", "from and to"},
		{spec("rules: {a: off}"), "5", "{severity: off}"},
		{spec("rules: {a: {severity: warn}}"), "5", "warning"},
		{spec("ignore: [{}]"), "5", "is empty"},
		{spec("ignore: [{name: 'a['}]"), "5", "not a pattern"},
		{spec("cluster: {injected: {volumes: ['a[']}}"), "5", "not a pattern"},
		{spec("images: [{nam: a}]"), "5", "name"},
		{spec("workloads: [{kinds: [A]}]"), "5", "needs a group"},
		{spec("workloads: [{group: a.example/v1, kinds: [A]}]"), "5", "without its version"},
		{workloads("{at: spec}"), "6", "needs template or podSpec"},
		{workloads("{template: 'spec[0]'}"), "6", "not a path"},
		{workloads("{partial: true, pullSecrets: [{at: a, shape: reference}]}"), "6", `did you mean "references"?`},
		{workloads("{partial: true, containers: [{init: true}]}"), "6", "needs the key at"},
		{"apiVersion: v1\nkind: ConfigMap\ndata:\n  nodeOs: rhel", "4", `did you mean "nodeOS"?`},
	}
	for _, test := range tests {
		_, err := config.FromResource(resources(t, test.input)[0])
		if err == nil || !strings.HasPrefix(err.Error(), "podmend.yaml:"+test.line+":") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q on line %s of\n%s", err, test.want, test.line, test.input)
		}
	}
}

func TestManualExamplesAreValid(t *testing.T) {
	example := regexp.MustCompile("(?s)```yaml\n((?:apiVersion|spec):.*?)```")
	for _, page := range []string{"config.md", "workloads.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		examples := example.FindAllStringSubmatch(string(text), -1)
		if len(examples) == 0 {
			t.Fatalf("%s has no example: %v", page, err)
		}
		for _, match := range examples {
			if strings.HasPrefix(match[1], "spec") {
				match[1] = header + match[1]
			}
			layer(t, match[1])
		}
	}
}
