package standin

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/podmend/podmend/e2e/internal/certificate"
)

// The sites that [Serve] plays.
const (
	// PublicRegistry is open to all.
	PublicRegistry = "images.example.org"
	// PrivateRegistry asks for [Username] and [Password].
	PrivateRegistry = "registry.example.com"
	// Downloads serves a program under any name of the form NAME-linux-ARCH,
	// plain or with .gz; with .tar.gz, as the file NAME in an archive. It has
	// nothing in the folder [Withdrawn].
	Downloads = "downloads.example.org"
	// Releases redirects to [Downloads], as GitHub's release assets redirect.
	Releases = "github.com"
)

// Withdrawn is a version that [Downloads] no longer serves.
const Withdrawn = "v1.4.1"

// The account of [PrivateRegistry].
const (
	Username = "deploy"
	Password = "stand-in"
)

// hosts also has the registries that the bug reports and the repairs name.
var hosts = []string{
	PublicRegistry, PrivateRegistry, Downloads, Releases,
	"docker.io", "index.docker.io", "registry-1.docker.io", "quay.io",
}

// Pause is the image that holds a pod's namespaces.
const Pause = PublicRegistry + "/pause:1.0"

const configDir = "/etc/standin"

// alpine answers for every tag of its repository, since a repair may write any.
const alpine = "docker.io/library/alpine:3.17.0"

var (
	alpineTag = regexp.MustCompile(`^(/v2/library/alpine/manifests/)[\w.-]+$`)
	assetName = regexp.MustCompile(`^(.+)-linux-(\w+)(\.tar\.gz|\.gz)?$`)
	quiet     = log.New(io.Discard, "", 0)
)

// Serve points the sites' names at the loopback interface, serves the images
// there until the process ends, and makes this process's children trust it.
// program is the path of the stand-in program. It is for use in a sandbox only.
// The fingerprint changes with the images' descriptions and programs.
func Serve(program string, images []Image, schemes Schemes) (fingerprint string, err error) {
	identity, err := certificate.New(configDir, hosts...)
	if err != nil {
		return "", err
	}
	p, err := loadParts(program, identity.PEM)
	if err != nil {
		return "", err
	}
	sites := &sites{parts: p, registry: registry.New(registry.Logger(quiet))}
	if err := errors.Join(addHosts(), logIn(), os.Setenv("SSL_CERT_FILE", identity.CertFile), listen(sites, identity, schemes)); err != nil {
		return "", err
	}
	images = append(images,
		Image{Name: Pause, Base: BusyBox, User: "65535:65535", Entrypoint: []string{"/bin/sleep", "86400"}},
		Image{Name: alpine, Base: Alpine, Cmd: []string{"/bin/sh"}})
	for _, image := range images {
		if err := p.push(image); err != nil {
			return "", fmt.Errorf("push %s: %w", image.Name, err)
		}
	}
	// Digests would not do: each run has a certificate of its own.
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, images, p.programs))), nil
}

// DockerConfig returns credentials for a registry, as Docker and pull secrets hold them.
func DockerConfig(host string) string {
	return fmt.Sprintf(`{"auths":{%q:{"username":%q,"password":%q}}}`, host, Username, Password)
}

// logIn gives podmend lock the account. The kubelet would find it in the home
// folder too, but knows nothing of DOCKER_CONFIG.
func logIn() error {
	return errors.Join(
		os.WriteFile(path.Join(configDir, "config.json"), []byte(DockerConfig(PrivateRegistry)), 0o600),
		os.Setenv("DOCKER_CONFIG", configDir))
}

// addHosts serves pods too: on the host's network they get a copy of the file.
func addHosts() error {
	known, err := os.ReadFile("/etc/hosts")
	if err != nil {
		return err
	}
	return os.WriteFile("/etc/hosts", fmt.Appendln(known, "127.0.0.1", strings.Join(hosts, " ")), 0o644)
}

// Schemes says how the sites can be reached.
type Schemes bool

// With [OnlyHTTPS] port 80 is left to the pods.
const (
	OnlyHTTPS    Schemes = false
	HTTPAndHTTPS Schemes = true
)

func listen(handler http.Handler, identity certificate.Identity, schemes Schemes) error {
	secure, err := tls.Listen("tcp", "127.0.0.1:443", &tls.Config{Certificates: []tls.Certificate{identity.Pair}})
	if err != nil {
		return err
	}
	listeners := []net.Listener{secure}
	if schemes == HTTPAndHTTPS {
		plain, err := net.Listen("tcp", "127.0.0.1:80")
		if err != nil {
			return err
		}
		listeners = append(listeners, plain)
	}
	server := &http.Server{Handler: handler, ErrorLog: quiet, ReadHeaderTimeout: time.Minute}
	for _, listener := range listeners {
		// Without its sites every later pod would fail for no fault of its own.
		go func() { log.Fatal(server.Serve(listener)) }()
	}
	return nil
}

func (p *parts) push(spec Image) error {
	ref, err := name.ParseReference(spec.Name)
	if err != nil {
		return err
	}
	var built remote.Taggable
	switch spec.Builds {
	case NativeBuild:
		built, err = p.image(spec, runtime.GOARCH)
	case ForeignBuild:
		built, err = p.image(spec, ForeignArch())
	case IndexOfBoth:
		built, err = p.index(spec, ForeignArch(), runtime.GOARCH)
	case IndexOfForeign:
		built, err = p.index(spec, ForeignArch())
	}
	if err != nil {
		return err
	}
	return remote.Push(ref, built, remote.WithAuthFromKeychain(authn.DefaultKeychain))
}

type sites struct {
	parts    *parts
	registry http.Handler
}

func (s *sites) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	switch {
	case r.Host == Releases:
		http.Redirect(w, r, "https://"+Downloads+r.URL.Path, http.StatusFound)
	case r.Host == Downloads:
		s.download(w, r)
	case r.Host == PrivateRegistry && (user != Username || password != Password):
		w.Header().Set("WWW-Authenticate", `Basic realm="stand-in"`)
		http.Error(w, `{"errors":[{"code":"UNAUTHORIZED"}]}`, http.StatusUnauthorized)
	default:
		r.URL.Path = alpineTag.ReplaceAllString(r.URL.Path, "${1}"+alpine[strings.LastIndex(alpine, ":")+1:])
		s.registry.ServeHTTP(w, r)
	}
}

// architectures maps the names in release assets to Go's.
var architectures = map[string]string{"amd64": "amd64", "x86_64": "amd64", "arm64": "arm64", "aarch64": "arm64"}

func (s *sites) download(w http.ResponseWriter, r *http.Request) {
	match := assetName.FindStringSubmatch(path.Base(r.URL.Path))
	if match == nil || architectures[match[2]] == "" || path.Base(path.Dir(r.URL.Path)) == Withdrawn {
		http.NotFound(w, r)
		return
	}
	file := Program(match[1], Foreign)
	if architectures[match[2]] == runtime.GOARCH {
		file.Kind = Static
	}
	content, err := s.parts.asset(file, match[3])
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func (p *parts) asset(file File, extension string) ([]byte, error) {
	switch extension {
	case ".gz":
		return gzipped([]byte(p.programs[file.Kind]))
	case ".tar.gz":
		archive, err := p.tar([]File{file})
		if err != nil {
			return nil, err
		}
		return gzipped(archive)
	default:
		return []byte(p.programs[file.Kind]), nil
	}
}

func gzipped(content []byte) ([]byte, error) {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(content)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}
