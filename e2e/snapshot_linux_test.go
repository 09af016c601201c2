//go:build apiserver

package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/e2e/internal/controlplane"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// operator runs podmend with a kubeconfig of the test's own.
type operator struct {
	*testing.T
	kubeconfig, dir string
}

type ran struct {
	stdout, stderr string
	code           int
	// peakMiB is that of podmend or of a kubectl, whichever is more.
	peakMiB int64
}

func (o operator) run(stdin string, args ...string) ran {
	o.Helper()
	kubectl, err := controlplane.Find("kubectl")
	if err != nil {
		testenv.Missing(o, "kubectl in $KUBERNETES_BIN or on PATH")
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(o.Context(), podmend, args...)
	cmd.Env = []string{"PATH=" + filepath.Dir(kubectl), "KUBECONFIG=" + o.kubeconfig, "HOME=" + o.dir}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = o.dir, strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		o.Fatal(err)
	}
	return ran{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}
}

func (o operator) snapshot(args ...string) ran {
	o.Helper()
	r := o.run("", append([]string{"snapshot"}, args...)...)
	if r.code != 0 {
		o.Fatalf("exit code %d: %s", r.code, r.stderr)
	}
	return r
}

func (o operator) with(kubeconfig string) operator {
	o.Helper()
	o.kubeconfig = filepath.Join(o.TempDir(), "kubeconfig")
	if err := os.WriteFile(o.kubeconfig, []byte(kubeconfig), 0o600); err != nil {
		o.Fatal(err)
	}
	return o
}

// as returns the administrator in the guise of another user.
func (o operator) as(user string) operator {
	o.Helper()
	text, err := os.ReadFile(o.kubeconfig)
	if err != nil {
		o.Fatal(err)
	}
	return o.with(strings.Replace(string(text), "user: {", "user: {as: "+user+", ", 1))
}

func send(t *testing.T, s *controlplane.Server, method, path, object string) error {
	t.Helper()
	body, err := yaml.YAMLToJSON([]byte(object))
	if err != nil {
		t.Fatal(err)
	}
	return s.Send(t.Context(), method, path, body)
}

func create(t *testing.T, s *controlplane.Server, path, object string) {
	t.Helper()
	if err := send(t, s, http.MethodPost, path, object); err != nil {
		t.Fatalf("%s: %v", object, err)
	}
}

func holds(t *testing.T, what, text string, has, lacks []string) {
	t.Helper()
	for _, pattern := range has {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("%s lacks /%s/:\n%s", what, pattern, text)
		}
	}
	for _, pattern := range lacks {
		if found := regexp.MustCompile(pattern).FindString(text); found != "" {
			t.Errorf("%s has %q", what, found)
		}
	}
}

const (
	secretValue = "hunter2-hunter2"
	rbac        = "/apis/rbac.authorization.k8s.io/v1/"
	shop        = "/api/v1/namespaces/shop/"
)

func fillCluster(t *testing.T, s *controlplane.Server) {
	t.Helper()
	copied := fmt.Sprintf("annotations: {kubectl.kubernetes.io/last-applied-configuration: %q}, labels: {copy: %[1]q}", secretValue)
	for _, object := range [][2]string{
		{"/api/v1/namespaces", "{metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}"},
		{"/api/v1/namespaces", "{metadata: {name: other}}"},
		{"/api/v1/nodes", `{metadata: {name: rocky}, spec: {taints: [{key: spot, effect: PreferNoSchedule}]},
			status: {allocatable: {cpu: "2"}, nodeInfo: {architecture: arm64, osImage: Rocky Linux 9.4}}}`},
		{"/apis/storage.k8s.io/v1/storageclasses", "{metadata: {name: nfs}, provisioner: example.com/nfs, parameters: {password: " + secretValue + "}}"},
		{shop + "secrets", "{metadata: {name: db, " + copied + "}, stringData: {password: " + secretValue + `, "on": x, "80": x}}`},
		{shop + "secrets", "{metadata: {name: release}, type: helm.sh/release.v1}"},
		{shop + "configmaps", "{metadata: {name: web, " + copied + "}, data: {dsn: " + secretValue + "}, binaryData: {logo: aGk=}}"},
		{shop + "serviceaccounts", "{metadata: {name: web, " + copied + "}, imagePullSecrets: [{name: regcred}]}"},
		{shop + "limitranges", "{metadata: {name: bounds}, spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}"},
		{"/api/v1/namespaces/other/secrets", "{metadata: {name: distant}}"},
	} {
		create(t, s, object[0], strings.ReplaceAll(object[1], "\t", " "))
	}
}

const faultyPod = `apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  nodeSelector: {disk: ssd}
  hostPID: true
  containers:
    - name: web
      image: registry.example.com/web:1.0
      resources: {limits: {memory: 2Gi}}
      envFrom: [{secretRef: {name: distant}}]
      env:
        - {name: A, valueFrom: {secretKeyRef: {name: db, key: "on"}}}
        - {name: B, valueFrom: {secretKeyRef: {name: db, key: pasword}}}
`

func TestSnapshot(t *testing.T) {
	s := controlplane.ForTest(t, "--authorization-mode=RBAC")
	fillCluster(t, s)
	admin := operator{t, s.Kubeconfig, t.TempDir()}
	// The server makes its own Service and classes as it starts.
	var whole ran
	if err := s.Await(t.Context(), "its own objects", func() bool {
		whole = admin.snapshot()
		return strings.Contains(whole.stdout, "name: kubernetes\n") && strings.Contains(whole.stdout, "system-node-critical")
	}); err != nil {
		t.Fatal(err)
	}
	holds(t, "the snapshot", whole.stdout+whole.stderr,
		[]string{`kubernetesVersion: v1\.`, `password: ""`, `logo: ""`, `name: regcred`, `osImage: Rocky`, `key: spot`, `name: distant`},
		[]string{secretValue, base64.StdEncoding.EncodeToString([]byte(secretValue)), `aGk=`, `name: release`, `not-ready|resourceVersion|uid:|Timestamp|left out`})

	if err := send(t, s, http.MethodPatch, shop+"secrets/db", "{stringData: {password: changed}}"); err != nil {
		t.Fatal(err)
	}
	admin.snapshot("-o", "cluster.yaml", "--context", "test")
	if again, _ := os.ReadFile(filepath.Join(admin.dir, "cluster.yaml")); string(again) != whole.stdout {
		t.Errorf("a second snapshot differs:\n%s", again)
	}
	holds(t, "the report", admin.run(faultyPod, "--cluster", "cluster.yaml").stderr, []string{
		`error\[pod-security\]`, `error\[admission-refused\]`, `warning\[node-unfit\]`, `warning\[reference-missing\].*distant`, `warning\[mount-reference\].*pasword`,
	}, []string{`no key "on"`})

	failed := admin.run("", "snapshot", "-o", "cluster.yaml", "--context", "absent")
	if kept, _ := os.ReadFile(filepath.Join(admin.dir, "cluster.yaml")); failed.code != 2 || string(kept) != whole.stdout {
		t.Errorf("a failed snapshot gives exit code %d, and leaves:\n%s", failed.code, kept)
	}

	// The manual's role is enough, and in one namespace it gives what lies there.
	blocks := codeBlock.FindAllStringSubmatch(pages(t)["docs/cluster.md"], -1)
	create(t, s, rbac+"clusterroles", blocks[len(blocks)-1][2])
	const binding = "{metadata: {name: %s}, subjects: [{kind: User, name: %[1]s}], roleRef: {kind: ClusterRole, name: podmend-snapshot}}"
	create(t, s, rbac+"clusterrolebindings", fmt.Sprintf(binding, "reader"))
	create(t, s, rbac+"namespaces/shop/rolebindings", fmt.Sprintf(binding, "tenant"))
	if got := admin.as("reader").snapshot(); got.stdout != whole.stdout {
		t.Errorf("with the manual's role:\n%s%s", got.stdout, got.stderr)
	}
	tenant := admin.as("tenant").snapshot("--namespace", "shop")
	holds(t, "a tenant's snapshot", tenant.stdout, []string{`- Secret\n`, `namespaces:\n +- shop\n`, `name: db`}, []string{`- Node\n|distant`})
	holds(t, "a tenant's notes", tenant.stderr, []string{`Node is left out of complete: you may not list it`}, []string{`Secret`})
	if got := admin.as("tenant").run("", "snapshot"); got.code != 2 || !strings.Contains(got.stderr, "--namespace") {
		t.Errorf("with no right at all: %+v", got)
	}
}

// largeCluster serves pages of nodes and Secrets, far quicker than a real server could be filled.
func largeCluster(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	item, count := "", 0
	switch r.URL.Path {
	case "/version":
		fmt.Fprint(w, `{"gitVersion": "v1.34.0"}`)
		return
	case "/api/v1/nodes":
		images := strings.Repeat(`{"names": ["registry.example.com/team/image@sha256:`+strings.Repeat("0", 64)+`"], "sizeBytes": 1},`, 100)
		item, count = `{"metadata": {"name": "node-%d", "labels": {"pool": "a"}}, "status": {"images": [`+images+`{}]}}`, 1000
	case "/api/v1/secrets":
		item, count = `{"metadata": {"name": "secret-%d", "namespace": "shop"}, "data": {"tls.key": "`+strings.Repeat("AAAA", 8<<10/3)+`"}}`, 20_000
	}
	first, _ := strconv.Atoi(r.FormValue("continue"))
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	var page struct {
		Metadata struct {
			Continue string `json:"continue"`
		} `json:"metadata"`
		Items []json.RawMessage `json:"items"`
	}
	for i := first; i < min(first+limit, count); i++ {
		page.Items = append(page.Items, fmt.Appendf(nil, item, i))
	}
	if first+limit < count {
		page.Metadata.Continue = strconv.Itoa(first + limit)
	}
	_ = json.NewEncoder(w).Encode(page) // The snapshot shows what was lost.
}

func TestSnapshotMemory(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(largeCluster))
	defer server.Close()
	got := operator{T: t, dir: t.TempDir()}.with(fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: c,
  contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}`, server.URL)).snapshot()
	nodes, secrets := strings.Count(got.stdout, "kind: Node\n"), strings.Count(got.stdout, "kind: Secret\n")
	t.Logf("peak: %d MiB", got.peakMiB)
	// Half of 300 MiB, since the two programs run at the same time.
	if nodes != 1000 || secrets != 20_000 || got.peakMiB > 150 {
		t.Errorf("read %d nodes and %d Secrets with %d MiB", nodes, secrets, got.peakMiB)
	}
}
