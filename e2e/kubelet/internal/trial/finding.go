package trial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/node"
)

// finding has the keys of podmend's JSON that say what a finding is about.
type finding struct {
	Rule, Severity, Message string
	Resource                node.Object
	Container, Field        string
	Related                 []struct{ Field string }
}

// rulesOf lists the rules whose faults can show at each step. A test holds it to docs/symptoms.md.
var rulesOf = map[node.Step][]string{
	node.Validate: {
		"object-invalid", "api-removed", "protocol-missing", "protocol-wrong", "mount-reference", "mount-conflict",
		"fs-group-unreadable", "fs-group-misplaced", "pull-secret-invalid",
	},
	node.Admit: {"pod-security", "admission-refused", "reference-missing", "reference-late"},
	node.Pull: {
		"object-invalid", "image-absent", "image-platform",
		"pull-secret-missing", "pull-secret-hidden", "pull-secret-dropped", "pull-secret-invalid",
	},
	node.Mount: {
		"reference-missing", "reference-late", "mount-reference", "mount-conflict", "claim-unusable",
		"host-path-absent", "host-path-type", "tool-undelivered",
	},
	node.Configure: {"reference-missing", "reference-late", "mount-reference", "non-root-user"},
	node.Execute: {
		"command-missing", "command-shape", "command-blocked", "script-unsupported", "script-syntax",
		"tool-undelivered", "tool-unrunnable", "variable-undefined",
	},
	node.Run: {
		"command-missing", "command-shape", "command-blocked", "script-unsupported", "script-syntax",
		"copy-source", "variable-elsewhere", "download-tls", "download-unchecked", "script-rerun", "tool-undelivered", "tool-unrunnable", "image-platform",
		"write-denied", "fs-group-claim", "fs-group-unreadable", "fs-group-misplaced", "privilege-missing",
		"mount-reference", "mount-conflict", "host-path-absent", "host-path-type", "start-refused", "service-link", "variable-undefined",
	},
	node.Probe: {"probe-target", "command-missing", "command-shape", "command-blocked", "script-unsupported", "script-syntax", "variable-undefined"},
}

var (
	probeField = regexp.MustCompile(`\.(\w+Probe|lifecycle)\b`)
	lastKey    = regexp.MustCompile(`(\w+)(\[\d+\])*$`)
)

// explains tells whether the finding is an error or a warning about that failure.
func (f finding) explains(s node.Symptom) bool {
	step := s.Step()
	switch {
	case f.Severity == "info", f.Rule == "script-rerun": // No container runs twice here.
		return false
	case step == node.Validate:
		return f.showsAt(step) && f.Resource == s.Object && f.isNamedIn(s.Message)
	case f.Resource != s.Object && !isSupply(f.Resource):
		return false
	case slices.Contains(s.After, f.Container):
		// That container ended well, so only what it left behind can be the cause.
		return step != node.Pull && f.showsAt(node.Run) && f.leadsTo(s)
	case f.Rule == "download-unchecked": // It says that its own container goes on.
		return false
	default:
		return f.showsAt(step) && probeField.MatchString(f.Field) == (step == node.Probe) && f.isAt(s)
	}
}

func (f finding) showsAt(step node.Step) bool { return slices.Contains(rulesOf[step], f.Rule) }

// isSupply tells an object that pods use from one with a pod of its own.
func isSupply(object node.Object) bool {
	return slices.Contains([]string{"ConfigMap", "Secret", "Service", "ServiceAccount"}, object.Kind)
}

// isNamedIn tells whether the API server's message has the key that the finding points at.
func (f finding) isNamedIn(message string) bool {
	// The server does not say where a quantity is that it cannot parse.
	if strings.Contains(message, "parse quantity") || strings.Contains(message, "quantities must match") {
		return strings.Contains(f.Field, ".resources.")
	}
	key := lastKey.FindStringSubmatch(f.Field)
	return key != nil && regexp.MustCompile(`(?i)\b`+key[1]+`\b`).MatchString(message)
}

// isAt tells whether the finding is about the container or the volume that failed, or about the whole pod.
func (f finding) isAt(s node.Symptom) bool {
	switch {
	case s.Container != "" && f.Container != "":
		return f.Container == s.Container
	case s.Container == "" && s.Step() == node.Mount, strings.Contains(f.Field, ".volumes["):
		return slices.ContainsFunc(s.Volumes, f.pointsInto)
	default:
		return true
	}
}

// leadsTo tells whether the finding names the container that failed, in its message or by a related place.
func (f finding) leadsTo(s node.Symptom) bool {
	return f.pointsInto(s.Field) || regexp.MustCompile(`[Cc]ontainer `+regexp.QuoteMeta(s.Container)+`($|[^\w-])`).MatchString(f.Message)
}

// pointsInto tells whether one of the finding's places lies in that field of the pod spec.
func (f finding) pointsInto(field string) bool {
	return strings.Contains(f.Field, "."+field) ||
		slices.ContainsFunc(f.Related, func(related struct{ Field string }) bool { return strings.Contains(related.Field, "."+field) })
}
