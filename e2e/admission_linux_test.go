//go:build apiserver

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/podmend/podmend/e2e/internal/controlplane"
)

// chooser writes the parts of a random namespace and pod.
type chooser struct{ *rand.Rand }

func (c chooser) one(choices ...string) string { return choices[c.IntN(len(choices))] }

// some joins those entries of a map that the dice keep.
func (c chooser) some(percent int, entries ...string) string {
	var kept []string
	for _, entry := range entries {
		if c.IntN(100) < percent {
			kept = append(kept, entry)
		}
	}
	return strings.Join(kept, ", ")
}

func (c chooser) container(name, more string) string {
	resources := fmt.Sprintf("requests: {%s}, limits: {%s}",
		c.some(70, "cpu: "+c.one("50m", "100m", "400m"), "memory: "+c.one("32Mi", "128Mi", "512Mi")),
		c.some(70, "cpu: "+c.one("400m", "0.5", "2"), "memory: "+c.one("512Mi", "1Gi")))
	security := c.some(93, "allowPrivilegeEscalation: false", "capabilities: {drop: ["+c.one("ALL", "ALL", "ALL", "all")+"], add: ["+c.some(10, "CHOWN", "NET_ADMIN")+"]}")
	return fmt.Sprintf("{name: %s, image: registry.example.com/app:1.0, %s resources: {%s}, securityContext: {%s}}", name, more, resources, security)
}

func (c chooser) pod(namespace string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: app, namespace: %s}, spec: {containers: [%s], initContainers: [%s], securityContext: {%s}, volumes: [%s]}}",
		namespace, c.container("app", ""), c.some(30, c.container("sidecar", "restartPolicy: Always,"), c.container("init", "")),
		c.some(93, "runAsNonRoot: true", "seccompProfile: {type: RuntimeDefault}"),
		c.some(8, "{name: a, hostPath: {path: /data}}", "{name: b, nfs: {server: nfs, path: /}}", "{name: c}"))
}

// policies gives a namespace some of the three kinds of policy.
func (c chooser) policies(t *testing.T, s *controlplane.Server, namespace string) {
	t.Helper()
	create(t, s, "/api/v1/namespaces", fmt.Sprintf("{metadata: {name: %s, labels: {%s}}}", namespace, c.some(40, "pod-security.kubernetes.io/enforce: "+c.one("baseline", "restricted"))))
	in := "/api/v1/namespaces/" + namespace + "/"
	create(t, s, in+"serviceaccounts", "{metadata: {name: default}}")
	if c.IntN(2) == 0 {
		create(t, s, in+"limitranges", "{metadata: {name: bounds}, spec: {limits: ["+c.one(
			"{type: Container, "+c.some(40, "max: {cpu: 1}", "min: {memory: 64Mi}", "default: {memory: 256Mi}", "defaultRequest: {cpu: 100m}", "maxLimitRequestRatio: {cpu: 5}")+"}",
			"{type: Pod, "+c.some(50, "max: {memory: 1Gi}", "min: {cpu: 100m}", "maxLimitRequestRatio: {memory: 4}")+"}")+"]}}")
	}
	if c.IntN(3) == 0 {
		hard := c.some(40, "cpu: 500m", "requests.memory: 512Mi", "limits.cpu: 2", "limits.memory: 2Gi")
		create(t, s, in+"resourcequotas", "{metadata: {name: team}, spec: {hard: {"+hard+"}}}")
		// No controller runs that would count what is used.
		status := "{status: {hard: {" + hard + "}, used: {cpu: 0, requests.memory: 0, limits.cpu: 0, limits.memory: 0}}}"
		if err := send(t, s, http.MethodPatch, in+"resourcequotas/team/status", status); err != nil {
			t.Fatal(err)
		}
	}
}

// TestAdmissionAgreesWithTheServer compares pod-security and admission-refused, given a snapshot, with a dry run.
func TestAdmissionAgreesWithTheServer(t *testing.T) {
	const namespaces, podsInEach = 80, 5
	s, c := controlplane.ForTest(t), chooser{rand.New(rand.NewPCG(1, 1))}
	for i := range namespaces {
		c.policies(t, s, fmt.Sprint("team-", i))
	}
	admin := operator{t, s.Kubeconfig, t.TempDir()}
	admin.snapshot("-o", "cluster.yaml")

	var pods []string
	for i := range namespaces * podsInEach {
		pods = append(pods, strings.Replace(c.pod(fmt.Sprint("team-", i/podsInEach)), "name: app", fmt.Sprint("name: pod-", i), 1))
	}
	var report struct {
		Findings []struct {
			Rule, Message string
			Resource      struct{ Name string }
		}
	}
	if got := admin.run("---\n"+strings.Join(pods, "\n---\n"), "check", "--cluster", "cluster.yaml", "--format", "json"); json.Unmarshal([]byte(got.stdout), &report) != nil {
		t.Fatal(got.stderr)
	}
	flagged := map[string]string{}
	for _, f := range report.Findings {
		if f.Rule == "pod-security" || f.Rule == "admission-refused" {
			flagged[f.Resource.Name] = f.Message
		}
	}
	for i, pod := range pods {
		err := send(t, s, http.MethodPost, fmt.Sprintf("/api/v1/namespaces/team-%d/pods?dryRun=All", i/podsInEach), pod)
		_, refused := errors.AsType[*controlplane.StatusError](err)
		if message := flagged[fmt.Sprint("pod-", i)]; refused != (message != "") {
			t.Errorf("%s\nthe server: %v\npodmend: %s", pod, err, message)
		}
	}
	t.Logf("%d of %d pods are refused", len(flagged), len(pods))
	if len(flagged) < len(pods)/5 || len(flagged) > len(pods)*4/5 {
		t.Error("the pods are too much alike to prove anything")
	}
}
