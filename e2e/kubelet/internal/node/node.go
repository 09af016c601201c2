// Package node starts a one-node Kubernetes cluster and tells what becomes of a
// pod on it. It takes the machine for its own, so it belongs in a sandbox.
package node

import (
	"context"
	"embed"
	"errors"
	"log"
	"os"
	"path"
	"sync/atomic"
	"text/template"
	"time"

	"github.com/podmend/podmend/e2e/internal/controlplane"
)

// Version is the Kubernetes release that the configuration is written for.
const Version = controlplane.Version

// Programs have to be on PATH.
var Programs = []string{"etcd", "kube-apiserver", "kubelet", "containerd", "containerd-shim-runc-v2", "runc"}

const (
	configDir = "/etc/kubernetes"
	// patience bounds every wait. Nothing takes that long but a hung or starved node.
	patience = 4 * time.Minute
)

//go:embed config
var configs embed.FS

// Options say where the node runs.
type Options struct {
	Name    string // the host name
	Address string // an address of this machine other than 127.0.0.1
	Pause   string // the image that holds a pod's namespaces
	LogDir  string // gets a log per program
}

// Node is a running cluster. There is no scheduler and no controller: [Node.Run]
// does the little of their work that a pod needs.
type Node struct {
	options Options
	api     *controlplane.Server
	runs    atomic.Int64
}

// Start returns when the node is ready. Its programs run until the sandbox ends.
func Start(ctx context.Context, options Options) (*Node, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	api, err := controlplane.Start(ctx, controlplane.Options{
		Dir: configDir, LogDir: options.LogDir, Flags: []string{"--disable-admission-plugins=StorageObjectInUseProtection"},
	})
	if err != nil {
		return nil, err
	}
	// Without any one of the programs, every later pod would fail for no fault of its own.
	go func() { log.Fatal(api.Wait()) }()
	n := &Node{options: options, api: api}
	if err := n.writeConfigs(); err != nil {
		return nil, err
	}
	if err := n.startRuntime(ctx); err != nil {
		return nil, err
	}
	if err := api.Launch("kubelet", "--config="+configDir+"/kubelet.yaml", "--kubeconfig="+api.Kubeconfig, "--node-ip="+options.Address); err != nil {
		return nil, err
	}
	return n, api.Await(ctx, "the node", func() bool { return n.ready(ctx) })
}

func (n *Node) startRuntime(ctx context.Context) error {
	if err := n.api.Launch("containerd", "--config="+configDir+"/containerd.toml"); err != nil {
		return err
	}
	return n.api.Await(ctx, "containerd", func() bool {
		_, err := os.Stat("/run/containerd/containerd.sock")
		return err == nil
	})
}

func (n *Node) writeConfigs() error {
	templates, err := template.ParseFS(configs, "config/*")
	if err != nil {
		return err
	}
	values := struct{ Dir, Pause string }{configDir, n.options.Pause}
	for _, t := range templates.Templates() {
		file, err := os.Create(path.Join(configDir, t.Name()))
		if err != nil {
			return err
		}
		if err := errors.Join(t.Execute(file, values), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) ready(ctx context.Context) bool {
	var node struct {
		Status struct{ Conditions conditions }
	}
	return n.api.Get(ctx, "/api/v1/nodes/"+n.options.Name, &node) == nil && node.Status.Conditions.ready()
}
