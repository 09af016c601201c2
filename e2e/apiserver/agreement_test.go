//go:build apiserver

package apiserver

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	k8syaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/e2e/internal/controlplane"
	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the slips")
	count   = flag.Int("slips", 5000, "how many objects to change")
	objects = flag.String("objects", ownObjects, "a `pattern` for the files with the objects to start from")
)

const (
	ownObjects = "testdata/*.yaml"
	// leastFlagged is the share of the server's refusals that podmend must flag.
	leastFlagged = 0.98
)

// collections are the paths at which the server creates each type.
var collections = map[string]string{
	"v1 Pod": "pods", "v1 ReplicationController": "replicationcontrollers", "v1 Service": "services", "v1 ConfigMap": "configmaps",
	"v1 Secret": "secrets", "v1 PersistentVolumeClaim": "persistentvolumeclaims", "v1 ServiceAccount": "serviceaccounts",
	"apps/v1 Deployment": "deployments", "apps/v1 DaemonSet": "daemonsets", "apps/v1 StatefulSet": "statefulsets",
	"apps/v1 ReplicaSet": "replicasets", "batch/v1 Job": "jobs", "batch/v1 CronJob": "cronjobs",
}

// comparison asks the server and podmend about the same objects.
type comparison struct {
	*testing.T
	server  *controlplane.Server
	version cluster.Version

	accepted, refused, flagged, mended int
}

// TestAgreement makes one slip at a time in valid objects, and compares podmend with a strict dry run.
func TestAgreement(t *testing.T) {
	// The plugins that are turned off look for other objects, which says nothing about this one.
	server := controlplane.ForTest(t, "--allow-privileged", "--service-cluster-ip-range=10.96.0.0/16,fd00::/112",
		"--disable-admission-plugins=Priority,RuntimeClass,DefaultTolerationSeconds")
	version, err := cluster.ParseVersion(controlplane.Version)
	if err != nil {
		t.Fatal(err)
	}
	c := &comparison{T: t, server: server, version: version}
	var openAPI struct{ Definitions map[string]*schema }
	if err := errors.Join(
		server.Get(t.Context(), "/openapi/v2", &openAPI),
		server.Send(t.Context(), http.MethodPost, "/api/v1/namespaces/default/serviceaccounts", []byte(`{"metadata": {"name": "default"}}`)),
	); err != nil {
		t.Fatal(err)
	}

	valid := slices.DeleteFunc(c.read(*objects), func(o object) bool { return !c.compare(o, fmt.Sprint(o["metadata"].(object)["name"], " as it is")) })
	t.Logf("of the objects as they are, the server accepts %d and refuses %d, of which podmend flags %d", c.accepted, c.refused, c.flagged)
	if len(valid) == 0 || c.refused > 0 && *objects == ownObjects {
		t.Fatal("the objects to start from must be valid")
	}

	*c = comparison{T: t, server: server, version: version}
	s := newSlipper(*seed, openAPI.Definitions, valid)
	for range *count {
		changed, slip, path := s.change(pick(s, valid))
		c.compare(changed, fmt.Sprintf("%s at %s%s", slip, changed["kind"], path))
	}
	share := float64(c.flagged) / float64(c.refused)
	t.Logf("the server accepts %d and refuses %d; podmend flags %d of those (%.1f%%), and repairs %d", c.accepted, c.refused, c.flagged, 100*share, c.mended)
	if c.refused == 0 || share < leastFlagged {
		t.Errorf("podmend must flag %.0f%% of the refusals", 100*leastFlagged)
	}
}

// read returns the objects of the known types, without their namespaces.
func (c *comparison) read(pattern string) []object {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		c.Fatal(err)
	}
	var found []object
	for _, path := range paths {
		text, err := os.ReadFile(path)
		for decoder := k8syaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); err == nil; {
			var o object
			err = decoder.Decode(&o)
			if meta, ok := o["metadata"].(object); ok && collection(o) != "" {
				delete(meta, "namespace")
				found = append(found, o)
			}
		}
		if !errors.Is(err, io.EOF) {
			c.Fatalf("%s: %v", path, err)
		}
	}
	return found
}

func collection(o object) string {
	name := collections[fmt.Sprint(o["apiVersion"], " ", o["kind"])]
	switch {
	case name == "":
		return ""
	case o["apiVersion"] == "v1":
		return "/api/v1/namespaces/default/" + name
	default:
		return fmt.Sprintf("/apis/%s/namespaces/default/%s", o["apiVersion"], name)
	}
}

// compare counts one object, and reports whether the server accepts it.
func (c *comparison) compare(o object, story string) bool {
	text, err := yaml.Marshal(o)
	if err != nil {
		c.Fatal(err)
	}
	refusal := c.dryRun(collection(o), text)
	if refusal != nil && !isVerdict(refusal) {
		return false
	}
	findings, repaired := c.mend(text)
	if refusal == nil {
		c.accepted++
		// A later step marks what only the node refuses.
		if i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Rule == "object-invalid" && f.Step == finding.Admit }); i >= 0 {
			c.Errorf("%s: the server accepts it, but podmend says: %s", story, findings[i].Problem)
		}
		return true
	}
	c.refused++
	if len(findings) == 0 {
		c.Logf("missed %s: %.300s", story, refusal.Message)
		return false
	}
	c.flagged++
	if !bytes.Equal(repaired, text) && c.dryRun(collection(o), repaired) == nil {
		c.mended++
	}
	return false
}

// isVerdict tells a fault of the object from a cluster that lacks its account or its namespace.
func isVerdict(status *controlplane.StatusError) bool {
	return status.Refused() && !strings.Contains(status.Message, "does not match the namespace")
}

// dryRun sends an object as kubectl would, and returns nil if the server accepts it.
func (c *comparison) dryRun(collection string, text []byte) *controlplane.StatusError {
	body, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = c.server.Send(c.Context(), http.MethodPost, collection+"?dryRun=All&fieldValidation=Strict", body)
	}
	status, isStatus := errors.AsType[*controlplane.StatusError](err)
	if err == nil || isStatus {
		return status
	}
	// A few objects make the server drop that one request.
	if err := c.server.Send(c.Context(), http.MethodGet, "/readyz", nil); err != nil {
		c.Fatal(err)
	}
	c.Logf("no answer: %v", err)
	return &controlplane.StatusError{Code: http.StatusInternalServerError}
}

// mend returns the warnings and errors that say that an object is refused, and the object after all repairs.
func (c *comparison) mend(text []byte) ([]finding.Finding, []byte) {
	stream, err := manifest.Parse("object", string(text))
	if err != nil {
		c.Fatal(err)
	}
	cfg := config.Merge()
	cfg.Fix, cfg.Cluster.Version = config.FixUnsafe, c.version
	outcome, err := engine.Run(rules.All(), engine.Input{Resources: stream.Resources(), Config: cfg})
	var repaired bytes.Buffer
	if err == nil {
		err = stream.Write(&repaired, outcome.Resources, manifest.Literal{})
	}
	if err != nil {
		c.Fatalf("%v\n%s", err, text)
	}
	return slices.DeleteFunc(outcome.Findings, func(f finding.Finding) bool {
		if f.Rule == "not-analysed" && f.Severity > finding.Info {
			c.Errorf("%s\n%s", f.Problem, text)
		}
		return f.Severity == finding.Info || f.Rule != "object-invalid" && !saysRefused(f.Symptom)
	}), repaired.Bytes()
}

// saysRefused tells another rule's finding about the API server from one that an object may have had all along.
func saysRefused(symptom string) bool { return strings.Contains(symptom, "refuse") }
