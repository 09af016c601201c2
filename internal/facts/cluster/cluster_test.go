package cluster

import (
	"path"
	"reflect"
	"slices"
	"testing"
)

func TestVersion(t *testing.T) {
	tests := []struct {
		text, want      string
		before, atLeast bool // of 1.20.6
	}{
		{"1.19", "1.19", true, false},
		{"1.9.11", "1.9.11", true, false},
		{"1.20", "1.20", false, false},
		{"1.20.x", "1.20", false, false},
		{"v1.20.5+k3s1", "1.20.5", true, false},
		{"1.20.6", "1.20.6", false, true},
		{"v1.30.2-eks-1552ad0", "1.30.2", false, true},
		{"1.31+", "1.31", false, true},
	}
	for _, test := range tests {
		v, err := ParseVersion(test.text)
		if err != nil || v.String() != test.want || v.Before(1, 20, 6) != test.before || v.AtLeast(1, 20, 6) != test.atLeast {
			t.Errorf("%s: got %v, %v, before %t, at least %t", test.text, v, err, v.Before(1, 20, 6), v.AtLeast(1, 20, 6))
		}
	}
	for _, text := range []string{"", "1", "latest", "1.", ">=1.20", "1.30.2.1", "0.1"} {
		if v, err := ParseVersion(text); err == nil || v.Known() || v.Before(9, 0, 0) || v.AtLeast(0, 0, 0) {
			t.Errorf("%q: got %v, %v", text, v, err)
		}
	}
}

func TestNodes(t *testing.T) {
	const arch, gke, nfd = "kubernetes.io/arch", "cloud.google.com/gke-os-distribution", "feature.node.kubernetes.io/system-os_release.ID"
	is := func(key, operator string, values ...string) Requirement { return Requirement{key, operator, values} }
	mixed := Cluster{NodeOS: []OS{"ubuntu", "cos"}, NodeArch: []string{"amd64", "arm64"}}
	tests := map[string]struct {
		cluster Cluster
		terms   []Term
		want    Nodes
	}{
		"nothing known":        {Cluster{}, []Term{nil}, Nodes{}},
		"no selector":          {mixed, []Term{nil}, Nodes{OS: mixed.NodeOS, Arch: mixed.NodeArch}},
		"selector alone":       {Cluster{}, []Term{{is("beta."+arch, "In", "arm64"), is(gke, "In", "cos")}}, Nodes{OS: []OS{"cos"}, Arch: []string{"arm64"}}},
		"intersection":         {mixed, []Term{{is(arch, "In", "arm64", "s390x")}}, Nodes{OS: mixed.NodeOS, Arch: []string{"arm64"}}},
		"beyond the config":    {mixed, []Term{{is(arch, "In", "s390x")}}, Nodes{OS: mixed.NodeOS, Arch: []string{"s390x"}}},
		"exclusion":            {mixed, []Term{{is(arch, "NotIn", "arm64"), is(gke, "NotIn", "cos")}}, Nodes{OS: []OS{"ubuntu"}, Arch: []string{"amd64"}}},
		"exclusion alone":      {Cluster{}, []Term{{is(arch, "NotIn", "arm64")}}, Nodes{}},
		"terms add up":         {Cluster{}, []Term{{is(arch, "In", "arm64")}, {is(arch, "In", "amd64")}}, Nodes{Arch: []string{"arm64", "amd64"}}},
		"one open term":        {Cluster{}, []Term{{is(arch, "In", "arm64")}, {is("zone", "In", "a")}}, Nodes{}},
		"an OS of no table":    {Cluster{}, []Term{{is(nfd, "In", "ubuntu", "nixos")}}, Nodes{}},
		"a key that reveals":   {Cluster{}, []Term{{is("bottlerocket.aws/updater-interface-version", "Exists")}}, Nodes{OS: []OS{"bottlerocket"}}},
		"a key that does not":  {mixed, []Term{{is(gke, "Exists"), is(arch, "Exists")}}, Nodes{OS: mixed.NodeOS, Arch: mixed.NodeArch}},
		"windows":              {Cluster{}, []Term{{is("kubernetes.io/os", "In", "windows")}}, Nodes{Windows: true}},
		"anything but windows": {Cluster{}, []Term{{is("kubernetes.io/os", "NotIn", "windows")}}, Nodes{}},
	}
	for name, test := range tests {
		if got := test.cluster.Nodes(test.terms); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestInjection(t *testing.T) {
	c := Cluster{Injected: Injected{Paths: []string{"/site"}, Env: []string{"SITE_*"}}}
	plain := c.Injection(Marks{})
	if !plain.SetsEnv("SITE_NAME") || plain.SetsEnv("AWS_REGION") || plain.AddsContainers() || !slices.Equal(plain.Paths, []string{"/site"}) {
		t.Errorf("a plain pod gets %+v", plain)
	}

	vault := c.Injection(Marks{Pod: Metadata{{"vault.hashicorp.com/agent-inject", "true"}, {"vault.hashicorp.com/secret-volume-path-db", "/etc/db/"}}})
	if !slices.Equal(vault.Paths, []string{"/site", "/vault/secrets", "/etc/db"}) || !vault.AddsVolume("vault-secrets") || vault.AddsVolume("data") {
		t.Errorf("Vault adds %+v", vault)
	}

	aws := c.Injection(Marks{Account: Metadata{{"eks.amazonaws.com/role-arn", "arn:aws:iam::111122223333:role/web"}}})
	if len(aws.Tokens) != 1 || !slices.Contains(aws.Paths, path.Dir(aws.Tokens[0].Path)) || !aws.SetsEnv("AWS_ROLE_ARN") {
		t.Errorf("an IAM role adds %+v", aws)
	}

	meshed := Marks{Namespace: Metadata{{"istio-injection", "enabled"}}}
	optedOut := Marks{Namespace: meshed.Namespace, Pod: Metadata{{"sidecar.istio.io/inject", "false"}}}
	if !c.Injection(meshed).AddsContainers() || c.Injection(optedOut).AddsContainers() {
		t.Error("the namespace should ask for a sidecar, and the pod be able to refuse it")
	}
}

func TestFileSystems(t *testing.T) {
	tests := []struct {
		os       OS
		path     string
		absence  Absence
		readOnly bool
	}{
		{"ubuntu", "/opt/agent", MayExist, false},
		{"ubuntu", "/etc/pki/ca-trust/extracted", Absent, false},
		{"cos", "/", MayExist, true},
		{"cos", "/opt/agent/state", Absent, true},
		{"cos", "/var/lib/agent", MayExist, false},
		{"cos", "/variable", Absent, true},
		{"talos", "/etc/origin", NotShipped, true},
		{"talos", "/data/etc", Absent, true},
		{"talos", "/etc/cni/net.d", MayExist, false},
		{"talos", "relative", MayExist, false},
		{"talos", "/var/run/docker.sock", Absent, false},
	}
	for _, test := range tests {
		name := HostPath(test.path)
		if absence, readOnly := test.os.Lacks(name), test.os.ReadOnly(name); absence != test.absence || readOnly != test.readOnly {
			t.Errorf("%s on %s: got absence %d, read-only %t", name, test.os, absence, readOnly)
		}
	}
}

func TestTables(t *testing.T) {
	for _, s := range systems() {
		if bundle, ok := SharedPath([]OS{s.Name}, "CA bundle"); !ok || len(s.Sources) == 0 || s.Title == "" {
			t.Errorf("%s lacks a CA bundle (%q), a source or a title", s.Name, bundle)
		}
		for _, name := range s.Has {
			if s.Name.Lacks(name) != MayExist {
				t.Errorf("%s both has and lacks %s", s.Name, name)
			}
		}
	}
	for _, inj := range injectors() {
		if inj.Source == "" || len(inj.Pod)+len(inj.Account)+len(inj.Binding) == 0 {
			t.Errorf("%s lacks a source or a trigger", inj.Name)
		}
	}
	for _, entry := range builtinObjects() {
		if entry.Source == "" || !slices.Contains(Kinds(), entry.Kind) {
			t.Errorf("%v lack a source, or their kind is misspelt", entry.Names)
		}
	}
	for _, known := range knownPaths() {
		for _, pattern := range known.Paths {
			if _, err := path.Match(pattern, ""); err != nil || HostPath(pattern) != pattern || known.Source == "" || known.Type == "" {
				t.Errorf("%s is misspelt, or lacks a source or a type", pattern)
			}
		}
	}
}
