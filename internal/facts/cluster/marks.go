package cluster

import (
	"slices"
	"strings"
)

// The annotations of a namespace that admission reads.
const (
	// UIDRangeAnnotation and GroupRangeAnnotation are where OpenShift notes the ids that the namespace's pods may have.
	UIDRangeAnnotation   = "openshift.io/sa.scc.uid-range"
	GroupRangeAnnotation = "openshift.io/sa.scc.supplemental-groups"
	// TolerationsAnnotation holds tolerations that the PodTolerationRestriction plugin adds to each pod.
	TolerationsAnnotation = "scheduler.alpha.kubernetes.io/defaultTolerations"
)

// ReadsMark reports whether a rule reads a label or annotation on objects of one of the Kinds.
func ReadsMark(kind, key string) bool {
	var read []string
	switch kind {
	case KindStorageClass:
		read = defaultClassAnnotations
	case KindNamespace:
		read = []string{UIDRangeAnnotation, GroupRangeAnnotation, TolerationsAnnotation}
		for _, inj := range injectors() {
			read = append(read, inj.Namespace...)
		}
	case KindAccount:
		for _, inj := range injectors() {
			read = append(read, inj.Account...)
		}
	}
	return slices.ContainsFunc(read, func(pattern string) bool { return matchesKey(pattern, key) })
}

// matchesKey reports whether a label or annotation has a key, which may end in * for any text.
func matchesKey(pattern, key string) bool {
	prefix, open := strings.CutSuffix(pattern, "*")
	return key == pattern || open && strings.HasPrefix(key, prefix)
}
