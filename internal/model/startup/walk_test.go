package startup_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

const objects = `
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {MODE: fast}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {PASSWORD: hunter2}}
`

// last returns the last container of a pod with the given spec, in flow style.
func last(t *testing.T, spec string) *startup.Container {
	t.Helper()
	stream, err := manifest.Parse("pod.yaml", "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {"+spec+"}}"+objects)
	if err != nil {
		t.Fatal(err)
	}
	index := inventory.New(stream.Resources(), inventory.Options{}).View()
	start := startup.Follow(index.Pods(stream.Resources()[0])[0], index, cluster.Cluster{}, image.NewStore(nil, nil, nil))
	containers := start.Walks[0].Containers
	return containers[len(containers)-1]
}

func TestCommandLine(t *testing.T) {
	for fields, want := range map[string]string{
		"image: alpine:3.22":                        "/bin/sh",
		"image: alpine:3.22, args: [ls, /]":         "ls /",
		"image: alpine/helm:3.16.3, args: [list]":   "helm list",
		"image: alpine/helm:3.16.3, command: [ls]":  "ls",
		"image: curlimages/curl:8.10.1, args: [-V]": "/entrypoint.sh -V",
		"image: other:1, args: [serve]":             "? serve",

		`image: other:1, command: [a, "$(A)", "$$(C)", "$(B)"], env: [{name: A, value: x}]`:                      "a x $(C) $(B)",
		`image: other:1, command: [a, "$(B)"], env: [{name: B, value: "$(A)"}, {name: A, value: x}]`:             "a $(A)",
		`image: other:1, command: [a, "$(APP_MODE)"], envFrom: [{prefix: APP_, configMapRef: {name: settings}}]`: "a fast",
		`image: other:1, command: [a, "$(MODE)"], envFrom: [{configMapRef: {name: elsewhere}}]`:                  "a ?",
		`image: other:1, command: [a, "$(PASSWORD)"], envFrom: [{secretRef: {name: login}}]`:                     "a ?",
	} {
		var words []string
		for _, w := range last(t, "containers: [{name: c, "+fields+"}]").Main().Argv {
			words = append(words, strings.ReplaceAll(w.Text, shell.Unknown, "?"))
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestWhatAnEarlierContainerLeaves(t *testing.T) {
	for fields, want := range map[string]vfs.Truth{
		"command: [touch, /v/a]":                             vfs.Yes,
		"command: [touch, /v/b]":                             vfs.No,
		"command: [touch, /a]":                               vfs.No,
		"command: [awk, -f, /etc/passwd]":                    vfs.Maybe,
		"command: [cp, /missing, /v/a]":                      vfs.Maybe, // The walk goes on past a failed step.
		`command: [sleep, "5"], restartPolicy: Always`:       vfs.Maybe,
		"command: [sh, -c, 'cp /missing /v/a; echo hiding']": vfs.No,
	} {
		c := last(t, `volumes: [{name: v, emptyDir: {}}],
			initContainers: [{name: i, image: "alpine:3.22", volumeMounts: [{name: v, mountPath: /v}], `+fields+`}],
			containers: [{name: c, image: "other:1", volumeMounts: [{name: v, mountPath: /data}]}]`)
		if got := c.FS.Resolve("/data/a", nil).Exists(); got != want {
			t.Errorf("%s: exists = %v, want %v", fields, got, want)
		}
	}
}

func TestUser(t *testing.T) {
	for _, test := range []struct {
		pod, container string
		uid            int64
		group          int64
	}{
		{"{}", `image: "curlimages/curl:8.10.1"`, 100, 101},
		{"{runAsUser: 5, fsGroup: 7}", `image: "other:1"`, 5, 7},
		{"{runAsUser: 5}", `image: "other:1", securityContext: {runAsUser: 6, runAsGroup: 8}`, 6, 8},
		{"{supplementalGroups: [9]}", `image: "other:1"`, vfs.Unknown, 9},
	} {
		user := last(t, "securityContext: "+test.pod+", containers: [{name: c, "+test.container+"}]").User
		if user.UID != test.uid || user.GID != test.group && !slices.Contains(user.Groups, test.group) {
			t.Errorf("%s, %s: got %+v", test.pod, test.container, user)
		}
	}
}

func TestADeviceBringsItsDriver(t *testing.T) {
	for dir := range strings.FieldsSeq("/etc /lib /lib64 /opt /usr/bin /usr/lib /usr/lib64 /usr/local /usr/local/bin /usr/share") {
		c := last(t, `containers: [{name: c, image: "busybox:1.36", resources: {limits: {nvidia.com/gpu: 1}}}]`)
		if c.FS.Resolve(dir+"/nvidia", nil).Exists() != vfs.Maybe {
			t.Errorf("%s/nvidia may be there", dir)
		}
	}
	if c := last(t, `containers: [{name: c, image: "busybox:1.36"}]`); c.FS.Resolve("/usr/bin/nvidia", nil).Exists() != vfs.No {
		t.Error("without a device, /usr/bin/nvidia is absent")
	}
}

func TestAVariableThatDiffersByTagIsGiven(t *testing.T) {
	c := last(t, `containers: [{name: c, image: "bitnami/os-shell:12-debian-12-r30"}]`)
	for name, want := range map[string]string{"OS_ARCH": shell.Unknown, "OS_NAME": "linux"} {
		if value, set := c.Given(name); value != want || set != vfs.Yes {
			t.Errorf("%s is %q, and set: %v", name, value, set)
		}
	}
}
