package servers

import (
	_ "embed"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/e2e/kubelet/internal/node"
)

//go:embed pods.yaml
var podTable []byte

// Pod is one pod of a server, with what is to become of it.
type Pod struct {
	Name, Manifest string
	// Port is on the node, so that only one pod can have it at a time.
	Port int
	// Fails matches the kubelet's account of a pod that is to fail. It is nil for one that is to work.
	Fails *regexp.Regexp
}

// entry is one of pods.yaml, which describes the fields.
type entry struct {
	Name, Fails, Security, Pod, Container, Claim, ClaimPath string

	Port      int
	EmptyDirs []string
	Files     map[string]string
	Whole     bool
}

// Pods returns the pods of all servers.
func Pods() ([]Pod, error) {
	var entries []entry
	if err := yaml.UnmarshalStrict(podTable, &entries); err != nil {
		return nil, err
	}
	var pods []Pod
	for _, e := range entries {
		name, _, _ := strings.Cut(e.Name, "/")
		s, known := all[name]
		if !known {
			return nil, fmt.Errorf("%s: no such server", e.Name)
		}
		pod := Pod{Name: strings.ReplaceAll(e.Name, "/", "-"), Manifest: e.manifest(s.Name), Port: e.Port}
		if e.Fails != "" {
			var err error
			if pod.Fails, err = regexp.Compile(e.Fails); err != nil {
				return nil, fmt.Errorf("%s: %w", e.Name, err)
			}
		}
		pods = append(pods, pod)
	}
	return pods, nil
}

// patience is how many seconds a probe waits for its server. One that fails gets a second try.
const patience = 30

func (e *entry) manifest(image string) string {
	var objects, mounts, volumes, keys []string
	mount := func(name, at, subPath string) {
		mounts = append(mounts, fmt.Sprintf("{name: %s, mountPath: %s, subPath: %q}", name, at, subPath))
	}
	for i, dir := range e.EmptyDirs {
		name := fmt.Sprint("empty-", i)
		mount(name, dir, "")
		volumes = append(volumes, "{name: "+name+", emptyDir: {}}")
	}
	if e.Claim != "" {
		mount("disk", e.Claim, e.ClaimPath)
		volumes = append(volumes, "{name: disk, persistentVolumeClaim: {claimName: disk}}")
		objects = append(objects, "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: disk}, spec: "+
			"{storageClassName: "+node.Ext4+", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
	}
	for _, file := range slices.Sorted(maps.Keys(e.Files)) {
		keys = append(keys, fmt.Sprintf("%s: %q", path.Base(file), strings.ReplaceAll(e.Files[file], "HTTPD_BASE", httpdBase)))
		if e.Whole {
			mount("files", path.Dir(file), "")
		} else {
			mount("files", file, path.Base(file))
		}
	}
	if keys != nil {
		volumes = append(volumes, "{name: files, configMap: {name: files}}")
		objects = append(objects, "{apiVersion: v1, kind: ConfigMap, metadata: {name: files}, data: {"+strings.Join(keys, ", ")+"}}")
	}
	return strings.Join(append(objects, fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: server}
spec:
  hostNetwork: true
  securityContext: {%s}
  containers:
    - {name: server, image: %q, securityContext: {%s}, volumeMounts: [%s],
       readinessProbe: {exec: {command: [/ready, "%d", "%d"]}, periodSeconds: 1, timeoutSeconds: 90}, %s}
  volumes: [%s]
`, e.Pod, image, e.Security, strings.Join(mounts, ", "), e.Port, patience, e.Container, strings.Join(volumes, ", "))), "\n---\n")
}
