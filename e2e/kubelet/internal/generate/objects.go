package generate

import (
	"bytes"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The part of the Kubernetes API that the generator writes. What it only ever
// fills in at one place is a node, made by [raw].
type (
	podSpec struct {
		ServiceAccountName string       `yaml:"serviceAccountName,omitempty"`
		AutomountToken     *bool        `yaml:"automountServiceAccountToken,omitempty"`
		ImagePullSecrets   *yaml.Node   `yaml:"imagePullSecrets,omitempty"`
		EnableServiceLinks *bool        `yaml:"enableServiceLinks,omitempty"`
		RestartPolicy      string       `yaml:"restartPolicy,omitempty"`
		SecurityContext    security     `yaml:"securityContext,omitempty"`
		InitContainers     []container  `yaml:"initContainers,omitempty"`
		Containers         []container  `yaml:"containers"`
		Volumes            []*yaml.Node `yaml:"volumes,omitempty"`
	}
	container struct {
		Name             string       `yaml:"name"`
		Image            string       `yaml:"image"`
		ImagePullPolicy  string       `yaml:"imagePullPolicy,omitempty"`
		ImagePullSecrets *yaml.Node   `yaml:"imagePullSecrets,omitempty"`
		WorkingDir       string       `yaml:"workingDir,omitempty"`
		Command          *yaml.Node   `yaml:"command,omitempty"`
		Args             *yaml.Node   `yaml:"args,omitempty"`
		Env              []*yaml.Node `yaml:"env,omitempty"`
		EnvFrom          *yaml.Node   `yaml:"envFrom,omitempty"`
		Ports            *yaml.Node   `yaml:"ports,omitempty"`
		Resources        *yaml.Node   `yaml:"resources,omitempty"`
		StartupProbe     *handler     `yaml:"startupProbe,omitempty"`
		ReadinessProbe   *handler     `yaml:"readinessProbe,omitempty"`
		Lifecycle        lifecycle    `yaml:"lifecycle,omitempty"`
		SecurityContext  security     `yaml:"securityContext,omitempty"`
		VolumeMounts     []mount      `yaml:"volumeMounts,omitempty"`
		// Strays are keys that a container may not have.
		Strays map[string]string `yaml:",inline"`
	}
	handler struct {
		Exec struct {
			Command *yaml.Node `yaml:"command"`
		} `yaml:"exec,omitempty"`
		TCPSocket           *yaml.Node `yaml:"tcpSocket,omitempty"`
		InitialDelaySeconds int        `yaml:"initialDelaySeconds,omitempty"`
		PeriodSeconds       int        `yaml:"periodSeconds,omitempty"`
		TimeoutSeconds      int        `yaml:"timeoutSeconds,omitempty"`
	}
	lifecycle struct {
		PostStart *handler `yaml:"postStart,omitempty"`
	}
	security struct {
		RunAsUser              *int       `yaml:"runAsUser,omitempty"`
		RunAsGroup             *int       `yaml:"runAsGroup,omitempty"`
		RunAsNonRoot           *bool      `yaml:"runAsNonRoot,omitempty"`
		FSGroup                *int       `yaml:"fsGroup,omitempty"`
		SupplementalGroups     []int      `yaml:"supplementalGroups,omitempty,flow"`
		ReadOnlyRootFilesystem bool       `yaml:"readOnlyRootFilesystem,omitempty"`
		Capabilities           *yaml.Node `yaml:"capabilities,omitempty"`
		AllowEscalation        *bool      `yaml:"allowPrivilegeEscalation,omitempty"`
		Sysctls                *yaml.Node `yaml:"sysctls,omitempty"`
		SeccompProfile         *yaml.Node `yaml:"seccompProfile,omitempty"`
	}
	mount struct {
		Name        string `yaml:"name"`
		MountPath   string `yaml:"mountPath"`
		SubPath     string `yaml:"subPath,omitempty"`
		SubPathExpr string `yaml:"subPathExpr,omitempty"`
		ReadOnly    bool   `yaml:"readOnly,omitempty"`
	}
)

// raw parses YAML of the generator's own. It is written out in block style.
func raw(format string, args ...any) *yaml.Node {
	node := yaml.MustParse(fmt.Sprintf(format, args...)).YNode()
	unflow(node)
	return node
}

func unflow(node *yaml.Node) {
	node.Style &^= yaml.FlowStyle
	for _, child := range node.Content {
		unflow(child)
	}
}

// foldMark on a literal block has [encode] turn its | into >, and leave its
// lines as they are: what a person does, and an encoder never would.
const foldMark = "!fold"

func text(value string) *yaml.Node {
	node := yaml.NewStringRNode(value).YNode()
	if strings.Contains(value, "\n") {
		node.Style = yaml.LiteralStyle
	}
	return node
}

// words returns a list of strings in either style, and nil for none.
func (d dice) words(values ...string) *yaml.Node {
	if len(values) == 0 {
		return nil
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		list.Content = append(list.Content, text(value))
	}
	if all := strings.Join(values, " "); len(all) < 70 && !strings.Contains(all, "\n") && d.chance(50) {
		list.Style = yaml.FlowStyle
	}
	return list
}

// put sets the field at a path below node.
func put(node, value *yaml.Node, path ...string) error {
	return yaml.NewRNode(node).SetMapField(yaml.NewRNode(value), path...)
}

func encode(objects []*yaml.Node) (string, error) {
	if len(objects) == 0 {
		return "", nil
	}
	var stream bytes.Buffer
	encoder := yaml.NewEncoder(&stream)
	for _, object := range objects {
		if err := encoder.Encode(object); err != nil {
			return "", err
		}
	}
	err := encoder.Close()
	return strings.ReplaceAll(stream.String(), foldMark+" |", ">"), err
}
