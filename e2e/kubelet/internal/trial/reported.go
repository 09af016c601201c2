package trial

import (
	"embed"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/generate"
	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

//go:embed reported
var reportedManifests embed.FS

// reportedFailure is a fault from a public bug report.
type reportedFailure struct {
	name string
	// symptom must be in the kubelet's account, and in the message of one of podmend's findings.
	symptom *regexp.Regexp
}

var reportedFailures = []reportedFailure{
	{"ksops", regexp.MustCompile(`not a directory`)},
	{"operator-command", regexp.MustCompile(`no such file or directory`)},
	{"kbld-tls", regexp.MustCompile(`TLS`)},
	{"kbld-architecture", regexp.MustCompile(`(?i)exec format error`)},
	{"zookeeper-pull-secret", regexp.MustCompile(`ErrImagePull|ImagePullBackOff`)},
	{"host-ca-bundle", regexp.MustCompile(`not a directory`)},
}

// ReportedImages stand in for the images of the bug reports, and keep
// their programs where those do.
var ReportedImages = []standin.Image{
	{
		Name: "docker.io/viaductoss/ksops:v4.2.0", Base: standin.Debian, WorkingDir: "/usr/local/bin", Cmd: []string{"bash"},
		Files: append(programs("/usr/local/bin/ksops", "/usr/local/bin/kustomize"),
			standin.Link("/go/bin/ksops", "/usr/local/bin/ksops"), standin.Link("/go/bin/kustomize", "/usr/local/bin/kustomize")),
	},
	{Name: "quay.io/argoproj/argocd:v2.7.3", Base: standin.Debian, User: "999", Files: programs("/usr/local/bin/kustomize")},
	{
		Name: "docker.io/isindir/sops-secrets-operator:0.1.9", Base: standin.Debian, User: "nonroot:nonroot",
		Entrypoint: []string{"/usr/local/bin/manager"}, Files: programs("/usr/local/bin/manager"),
	},
	{Name: "docker.io/library/busybox:1.35.0", Base: standin.BusyBox, Cmd: []string{"sh"}},
	{
		Name: "docker.io/ottoyiu/k8s-ec2-srcdst:v0.1.0", Base: standin.Alpine,
		Entrypoint: []string{"/k8s-ec2-srcdst"}, Files: programs("/k8s-ec2-srcdst"),
	},
	{Name: standin.PrivateRegistry + "/solr/solr:8.8.2", Base: standin.Debian, Cmd: []string{"true"}},
	{Name: standin.PrivateRegistry + "/solr/zookeeper:0.2.14", Base: standin.Debian, Cmd: []string{"true"}},
}

func programs(paths ...string) []standin.File {
	var files []standin.File
	for _, path := range paths {
		files = append(files, standin.Program(path, standin.Static))
	}
	return files
}

// ReportedCases returns the reported failures that this Kubernetes can show.
func ReportedCases() ([]generate.Case, error) {
	fill := strings.NewReplacer("NODE_ARCH", runtime.GOARCH, "OTHER_ARCH", standin.ForeignArch(), "DOCKER_CONFIG", standin.DockerConfig(standin.PrivateRegistry))
	var cases []generate.Case
	for _, failure := range reportedFailures {
		manifest, err := reportedManifests.ReadFile("reported/" + failure.name + ".yaml")
		if err != nil {
			return nil, err
		}
		cases = append(cases, generate.Case{Name: failure.name, Manifest: fill.Replace(string(manifest))})
	}
	return cases, nil
}

func (f reportedFailure) check(t *Trial) error {
	predicts := func(found finding) bool { return found.Severity != "info" && f.symptom.MatchString(found.Message) }
	switch {
	case t.original.Works:
		return errors.New("the pod works")
	case !slices.ContainsFunc(t.original.Account, f.symptom.MatchString):
		return fmt.Errorf("the kubelet does not show /%s/", f.symptom)
	case !slices.ContainsFunc(t.findings, predicts):
		return fmt.Errorf("podmend does not predict /%s/", f.symptom)
	case !t.unsafe.Works:
		return errors.New("the pod fails after the repair")
	default:
		return nil
	}
}
