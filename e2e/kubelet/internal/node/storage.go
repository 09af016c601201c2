package node

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// OS is podmend's name for the system whose files host paths find.
const OS = "rhel"

// The files that host paths find.
const (
	CABundle = "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem"
	Socket   = "/run/containerd/containerd.sock"
)

var (
	hostDirs  = []string{"/etc/ssl/certs", "/opt", "/tmp", "/var/lib", "/var/log", path.Dir(Socket)}
	hostFiles = []string{CABundle, "/etc/machine-id", "/etc/os-release", "/usr/share/zoneinfo/UTC"}
	hostLinks = map[string]string{
		"/etc/localtime":               "../usr/share/zoneinfo/UTC",
		"/etc/ssl/certs/ca-bundle.crt": "../../pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
		"/var/run":                     "../run",
	}
)

// isolateHostPaths points the pod's host paths at a fresh set of node files.
// What the runtime makes for a missing path would otherwise meet the next pod.
func (r *run) isolateHostPaths(content string) error {
	volumes, err := r.pod.Pipe(yaml.Lookup("spec", "volumes"))
	if err != nil || volumes == nil {
		return err
	}
	root := path.Join("/hosts", r.id)
	populate := sync.OnceValue(func() error { return populateHost(root, content) })
	return volumes.VisitElements(func(volume *yaml.RNode) error {
		hostPath, err := volume.Pipe(yaml.Lookup("hostPath", "path"))
		if err != nil || hostPath == nil {
			return err
		}
		hostPath.YNode().Value = root + hostPath.YNode().Value
		return populate()
	})
}

func populateHost(root, content string) error {
	var failures []error
	for _, dir := range hostDirs {
		failures = append(failures, os.MkdirAll(root+dir, 0o755))
	}
	for _, file := range hostFiles {
		failures = append(failures, os.MkdirAll(path.Dir(root+file), 0o755), os.WriteFile(root+file, []byte(content), 0o644))
	}
	for link, target := range hostLinks {
		failures = append(failures, os.Symlink(target, root+link))
	}
	return errors.Join(append(failures, leaveSocket(root+Socket))...)
}

// leaveSocket makes a socket file on which nobody listens.
func leaveSocket(name string) error {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: name, Net: "unix"})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	return listener.Close()
}

// Ext4 names a storage class whose volumes hold lost+found.
const Ext4 = "ext4"

// bind does a provisioner's work: it gives a claim an empty local volume, whose
// root belongs to root as that of a new disk does.
func (n *Node) bind(ctx context.Context, claim *yaml.RNode) error {
	url := collection(claim) + "/" + claim.GetName()
	var stored struct{ Metadata struct{ UID string } }
	if err := n.api.Get(ctx, url, &stored); err != nil {
		return err
	}
	name := claim.GetNamespace() + "-" + claim.GetName()
	dir := path.Join("/disks", name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if class, _ := claim.GetString("spec.storageClassName"); class == Ext4 {
		if err := os.Mkdir(path.Join(dir, "lost+found"), 0o700); err != nil {
			return err
		}
	}
	volume := literal(`
apiVersion: v1
kind: PersistentVolume
metadata: {name: %s}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: %s}
  claimRef: {namespace: %s, name: %s, uid: %q}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}}
`, name, dir, claim.GetNamespace(), claim.GetName(), stored.Metadata.UID)
	return errors.Join(
		n.create(ctx, volume),
		n.api.Send(ctx, http.MethodPatch, url, []byte(`{"spec": {"volumeName": "`+name+`"}}`)),
		n.api.Send(ctx, http.MethodPatch, url+"/status", []byte(`{"status": {"phase": "Bound", "capacity": {"storage": "1Gi"}}}`)))
}
