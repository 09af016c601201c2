// Package controlplane runs etcd and kube-apiserver on loopback. There is no
// scheduler and no controller, so objects are stored and nothing acts on them.
package controlplane

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/podmend/podmend/e2e/internal/certificate"
)

// Version is the Kubernetes release that the flags are written for.
const Version = "1.34"

// Find returns the path of one of Kubernetes' programs: in $KUBERNETES_BIN, or else on PATH.
func Find(program string) (string, error) {
	if dir := os.Getenv("KUBERNETES_BIN"); dir != "" {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(program)
}

// Options say where a server keeps its files.
type Options struct {
	Dir    string // gets the keys, the kubeconfig and etcd's data
	LogDir string // gets a log per program
	// Flags are further flags of kube-apiserver. They beat those that are set here.
	Flags []string
}

// Server is a running API server, and its administrator's client.
type Server struct {
	URL string
	// Kubeconfig is the path of the administrator's kubeconfig.
	Kubeconfig string
	// CA is the certificate that the server presents, in PEM.
	CA string

	http     *http.Client
	token    string
	logDir   string
	life     context.Context // ends with the first program that does
	end      context.CancelCauseFunc
	programs sync.WaitGroup
}

const kubeconfig = `apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}]
`

// Start returns when the server is ready; ctx bounds only that wait.
func Start(ctx context.Context, options Options) (*Server, error) {
	identity, err := certificate.New(options.Dir)
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(identity.PEM))
	s := &Server{
		URL: "https://127.0.0.1:" + ports[0], Kubeconfig: filepath.Join(options.Dir, "kubeconfig.yaml"), CA: identity.PEM,
		http:  &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}},
		token: rand.Text(), logDir: options.LogDir,
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	etcd, peer, tokens := "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2], filepath.Join(options.Dir, "tokens.csv")
	err = errors.Join(
		os.WriteFile(tokens, []byte(s.token+",admin,admin,system:masters\n"), 0o600),
		os.WriteFile(s.Kubeconfig, fmt.Appendf(nil, kubeconfig, s.URL, identity.CertFile, s.token), 0o600),
		s.Launch("etcd", "--data-dir="+filepath.Join(options.Dir, "etcd"), "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
			"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer),
		s.Launch("kube-apiserver", append([]string{
			"--etcd-servers=" + etcd, "--bind-address=127.0.0.1", "--secure-port=" + ports[0],
			"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
			"--tls-cert-file=" + identity.CertFile, "--tls-private-key-file=" + identity.KeyFile, "--token-auth-file=" + tokens,
			"--service-account-key-file=" + identity.KeyFile, "--service-account-signing-key-file=" + identity.KeyFile,
			"--service-account-issuer=https://kubernetes.default.svc", "--enable-priority-and-fairness=false",
		}, options.Flags...)...))
	if err == nil {
		err = s.Await(ctx, "the API server", func() bool { return s.Send(ctx, http.MethodGet, "/readyz", nil) == nil })
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// freePorts returns different ports of loopback on which nothing listened just now.
func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

// Launch starts a program that shares the server's life: when one of them ends, all do.
func (s *Server) Launch(program string, args ...string) error {
	path, err := Find(program)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(s.logDir, program+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(s.life, path, args...)
	cmd.Stdout, cmd.Stderr = log, log
	// Memory is plentiful and processor time is not.
	cmd.Env = append(os.Environ(), "GOGC=400")
	if err := cmd.Start(); err != nil {
		return err
	}
	s.programs.Go(func() { s.end(errors.Join(fmt.Errorf("%s ended: see its log", program), cmd.Wait())) })
	return nil
}

// Await polls until ready holds, ctx is done or a program has ended.
func (s *Server) Await(ctx context.Context, what string, ready func() bool) error {
	for !ready() {
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready, see the logs: %w", what, ctx.Err())
		case <-s.life.Done():
			return context.Cause(s.life)
		case <-time.After(200 * time.Millisecond):
		}
	}
	return nil
}

// Wait returns when the programs have ended, and tells which was first.
func (s *Server) Wait() error {
	s.programs.Wait()
	return context.Cause(s.life)
}

// Stop kills the programs and waits for them.
func (s *Server) Stop() {
	s.end(nil)
	s.programs.Wait()
}
