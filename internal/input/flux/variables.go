package flux

import (
	"fmt"
	"maps"
	"strings"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// variables are those of a Kustomization's postBuild.
type variables struct {
	*reconciler
	set map[string]entry
	// open is set when a source that the repository does not show may set any other variable.
	open bool
}

func (r *reconciler) variables() *variables {
	v := &variables{reconciler: r, set: map[string]entry{}}
	for _, reference := range r.spec.Get("postBuild", "substituteFrom").Items() {
		entries, known := r.entries(reference)
		maps.Copy(v.set, entries)
		v.open = v.open || !known
	}
	inline := r.spec.Get("postBuild", "substitute")
	for name, value := range inline.Texts() {
		v.set[name] = entry{Variable: deployed.Variable{Value: value, At: inline.Get(name)}}
	}
	for name, e := range v.set {
		if e.Value = strings.ReplaceAll(e.Value, "\n", ""); !r.isFinal() {
			e.Value = unknownVariables(e.Value)
		}
		v.set[name] = e
	}
	return v
}

// areSubstituted is false without any variable: Flux then leaves even defaults and escapes as they are.
func (v *variables) areSubstituted() bool {
	return len(v.set) > 0 || v.open || v.spec.TextOf("postBuild", "substituteStrategy") == "Always"
}

var (
	// variableUse matches an escaped dollar, or an innermost ${NAME...} with its name and what follows that.
	variableUse = memo.Regexp(`\$\$|\$\{#?(\w+)([^{}]*)\}`)
	hasDefault  = memo.Regexp(`^:?[-=]`)
)

// unknownVariables replaces each reference in a text by a stand-in.
func unknownVariables(text string) string {
	return variableUse().ReplaceAllStringFunc(text, func(match string) string {
		if name := variableUse().FindStringSubmatch(match)[1]; name != "" {
			return workload.UnknownValue(name)
		}
		return match
	})
}

// Substitute implements [deployed.Variables].
func (v *variables) Substitute(object *manifest.Resource, text string) (string, error) {
	const optOut = "kustomize.toolkit.fluxcd.io/substitute"
	if object.Annotation(optOut) == "disabled" || object.Root().TextOf("metadata", "labels", optOut) == "disabled" || config.IsOwn(object) {
		return text, nil
	}
	filled, err := envsubst.Eval(variableUse().ReplaceAllStringFunc(text, v.prepare), v.lookup)
	if err != nil {
		return "", fmt.Errorf("substituting variables in %s %s: %w", object.Kind, object.Name, err)
	}
	return filled, nil
}

// prepare replaces a whole reference whose result is unknown, since a stand-in would not survive being cut or trimmed.
func (v *variables) prepare(text string) string {
	parts := variableUse().FindStringSubmatch(text)
	name, operation := parts[1], parts[2]
	switch e, isSet := v.set[name]; {
	case name == "":
	case workload.HoldsUnknown(e.Value) && operation != "", !isSet && (v.open || !hasDefault().MatchString(operation)):
		return workload.UnknownValue(name)
	case e.isSecret:
		// What an operation makes of a secret is as secret.
		if result, err := envsubst.Eval(text, v.lookup); err == nil {
			v.hide(result)
		}
	}
	return text
}

func (v *variables) lookup(name string) (value string, exists bool) {
	e, isSet := v.set[name]
	if e.isSecret {
		v.hide(e.Value)
	}
	if !isSet && v.open {
		return workload.UnknownValue(name), true
	}
	return e.Value, true
}

// In implements [deployed.Variables].
func (v *variables) In(text string) []deployed.Variable {
	var used []deployed.Variable
	for _, parts := range variableUse().FindAllStringSubmatch(text, -1) {
		if e, isSet := v.set[parts[1]]; isSet {
			used = append(used, e.Variable)
		}
	}
	return used
}
