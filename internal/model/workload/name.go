package workload

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// NamesOf returns every name by which a reference may know the resource.
// kustomize renames objects before it runs a function, and references only after.
func NamesOf(r *manifest.Resource) []string {
	names := []string{r.Name}
	for name := range strings.SplitSeq(r.Annotation("internal.config.kubernetes.io/previousNames"), ",") {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

var objectName = memo.Regexp(`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`)

// IsName reports whether Kubernetes accepts the text as an object's name.
func IsName(text string) bool {
	return objectName().MatchString(text)
}

// CannotBeName reports whether no object of any kind can have this name, since it could not stand in a URL's path.
func CannotBeName(text string) bool {
	return !IsPlaceholder(text) && (text == "." || text == ".." || strings.ContainsAny(text, "/%"))
}

// IsPlaceholder reports whether a templating step or a decryption has yet to fill in a name or a path.
func IsPlaceholder(text string) bool {
	return strings.ContainsAny(text, "${<") || IsCiphertext(text)
}
