package snapshot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

// objectWith has a field of each kind, and a text in each place where a Secret or a ConfigMap can hold a value.
func objectWith(name, key, value string) string {
	quoted := func(text string) []byte {
		q, _ := json.Marshal(text) // No string fails.
		return q
	}
	return fmt.Sprintf(`{"metadata": {"name": %[1]s, "namespace": "shop", "labels": {"copy": %[3]s},
	"annotations": {"kubectl.kubernetes.io/last-applied-configuration": %[3]s, "eks.amazonaws.com/role-arn": %[3]s}, "managedFields": [{"f": %[3]s}]},
"type": "Opaque", "data": {%[2]s: %[3]s}, "stringData": {%[2]s: %[3]s}, "binaryData": {"b": %[3]s},
"provisioner": "p", "imagePullSecrets": [{"name": "registry"}], "automountServiceAccountToken": false,
"spec": {"taints": [{"key": "node.kubernetes.io/not-ready", "effect": "NoExecute"}], "hard": {"cpu": "1"}, "storageClassName": "", "selector": {},
	"csi": {"driver": "d"}, "clusterIP": "10.0.0.1", "ports": [{"port": 80}]},
"status": {"allocatable": {"cpu": "2"}, "nodeInfo": {"architecture": "arm64"}}}`, quoted(name), quoted(key), quoted(value))
}

func pageOf(objects ...string) string {
	return `{"kind": "List", "metadata": {"continue": "next"}, "items": [` + strings.Join(objects, ",") + "]}"
}

func itemsOf(kind, page string) (items []item, err error) {
	decoder := json.NewDecoder(strings.NewReader(page))
	_, err = readPage(decoder, func() error {
		item, err := readItem(kind, decoder)
		items = append(items, item)
		return err
	})
	return items, err
}

// readBack writes a snapshot of one item, and returns the object that an analysis gets from it.
func readBack(t *testing.T, kind string, one item) manifest.Value {
	t.Helper()
	var objects bytes.Buffer
	writeIndented(&objects, one.text)
	text, err := document("v1.33.4", nil, nil, objects.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	stream, err := manifest.Parse("snapshot", string(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	s, err := cluster.ReadSnapshot("snapshot", stream.Resources())
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	if cluster.IsGlobal(kind) {
		one.namespace = ""
	}
	found := s.Find(kind, one.namespace, one.name)
	if found == nil {
		t.Fatalf("%q of %q is not in\n%s", one.name, one.namespace, text)
	}
	return found.Root()
}

// hasValidName is true of all that an API server keeps.
func hasValidName(one item) bool {
	return len(validation.IsDNS1123Subdomain(one.name)) == 0 && (one.namespace == "" || len(validation.IsDNS1123Label(one.namespace)) == 0)
}

// FuzzReadPage checks that whatever kubectl prints gives an error or a snapshot that opens, and that has no value of a Secret or a ConfigMap.
func FuzzReadPage(f *testing.F) {
	kinds := cluster.Kinds()
	for i := range kinds {
		f.Add(uint8(i), pageOf(objectWith("db", "password", "hunter2")))
	}
	secrets := uint8(slices.Index(kinds, cluster.KindSecret))
	for _, page := range []string{
		pageOf(objectWith("1e3", "on", "a"), objectWith("null", "0x1F", "b"), objectWith("2024-01-01", strings.Repeat("k", 253), "c")),
		pageOf(`{"metadata": {"name": "a"}, "DATA": {"k": {"deep": ["hunter2"]}}}`, "null"),
		`{"items": null}`, `{"items": {"items": []}}`, `{"kind": "Status", "code": 500}`, "<html>", "",
	} {
		f.Add(secrets, page)
	}
	f.Fuzz(func(t *testing.T, kindIndex uint8, page string) {
		kind := kinds[int(kindIndex)%len(kinds)]
		items, err := itemsOf(kind, page)
		if again, errAgain := itemsOf(kind, page); !slices.Equal(items, again) || (err == nil) != (errAgain == nil) {
			t.Fatalf("got %v, %v, and then %v, %v", items, err, again, errAgain)
		}
		if err != nil {
			return
		}
		if _, err := itemsOf(kind, page[:strings.LastIndex(page, "}")]); err == nil && json.Valid([]byte(page)) {
			t.Fatal("a page that is cut short passes for a whole one")
		}
		for _, one := range items {
			if !hasValidName(one) {
				continue
			}
			object := readBack(t, kind, one)
			if kind == cluster.KindSecret || kind == cluster.KindConfigMap {
				wantOnlyNames(t, object)
			}
		}
	})
}

func wantOnlyNames(t *testing.T, v manifest.Value) {
	t.Helper()
	if v.Text() != "" && !slices.Contains([]string{"apiVersion", "kind", "type", "metadata.name", "metadata.namespace"}, v.Path()) {
		t.Fatalf("the snapshot has %s: %q", v.Path(), v.Text())
	}
	for child := range v.Children() {
		wantOnlyNames(t, child)
	}
}

// FuzzValuesLeaveNoTrace checks that a snapshot is the same whatever the values are, and that each key comes back as it was.
func FuzzValuesLeaveNoTrace(f *testing.F) {
	for _, key := range []string{"password", "on", "null", "1_000", "0o17", ".inf", "-", "2024-01-01", "1e3"} {
		f.Add(key, "\"}, \"type\": \"hunter2\x00\n")
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		if len(validation.IsConfigMapKey(key)) > 0 {
			return
		}
		for _, kind := range []string{cluster.KindSecret, cluster.KindConfigMap} {
			got, err := itemsOf(kind, pageOf(objectWith("db", key, value)))
			want, _ := itemsOf(kind, pageOf(objectWith("db", key, "")))
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("got %v, %v, want %v", got, err, want)
			}
			if data := maps.Collect(readBack(t, kind, got[0]).Get("data").Texts()); !maps.Equal(data, map[string]string{key: ""}) {
				t.Fatalf("the key %q came back as %q", key, data)
			}
		}
	})
}
