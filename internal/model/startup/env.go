package startup

import (
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/workload"
)

// maxValue bounds a value that references have made longer.
const maxValue = 256 << 10

// serviceVariable matches what the kubelet sets for the Services of a namespace.
var serviceVariable = memo.Regexp(`_SERVICE_HOST$|_PORT($|_)`)

// declared is the environment that the kubelet gives a container. References expand only from this.
type declared struct {
	*Container
	vars map[string]string
	// openPrefixes begin the names that a source outside the input may set.
	openPrefixes []string
}

func (c *Container) environment() shell.Env {
	d := c.declare()
	vars, imageKnown := d.vars, c.config() != nil
	if imageKnown {
		vars = make(map[string]string, 1+len(c.Facts.Config.Env)+len(d.vars))
		vars["PATH"] = strings.Join(c.Facts.Config.SearchPath(), ":")
		for _, entry := range c.Facts.Config.Env {
			name, value := splitVariable(entry)
			vars[name] = value
		}
		for name := range vars {
			// An unseen envFrom could replace PATH too, but that is hardly ever meant.
			if name != "PATH" && d.mayBeSet(name) {
				vars[name] = shell.Unknown
			}
		}
		maps.Copy(vars, d.vars)
	} else if supposed := c.supposed().Env; len(supposed) > 0 {
		vars = maps.Clone(supposed)
		maps.DeleteFunc(vars, func(name, _ string) bool { return d.mayBeSet(name) })
		maps.Copy(vars, d.vars)
	}
	c.declared = d
	return shell.Env{Vars: vars, MayBeSet: func(name string) bool { return !imageKnown || d.mayBeSet(name) || c.maySubstitute(name) }}
}

// splitVariable reads an entry of an image's ENV. The catalog gives only the name where the value differs by tag.
func splitVariable(entry string) (name, value string) {
	name, value, known := strings.Cut(entry, "=")
	if !known {
		return name, shell.Unknown
	}
	return name, value
}

func (c *Container) declare() *declared {
	d := &declared{Container: c, vars: make(map[string]string, c.Env.Len())}
	for _, source := range c.EnvFrom.Unplaced().Items() {
		prefix := source.TextOf("prefix")
		data := c.Walk.wholeData("ConfigMap", source.TextOf("configMapRef", "name"))
		if secret := source.Get("secretRef"); secret.Exists() {
			data = c.Walk.wholeData("Secret", secret.TextOf("name"))
		}
		if data == nil || !data.Complete {
			d.openPrefixes = append(d.openPrefixes, prefix)
			for name := range d.vars {
				if strings.HasPrefix(name, prefix) {
					d.vars[name] = shell.Unknown
				}
			}
		}
		if data != nil {
			for _, key := range data.Keys {
				if !data.IsBinary(key) {
					d.vars[prefix+key] = valueOf(data, key)
				}
			}
		}
	}
	for _, entry := range c.EnvValues() {
		value, _ := d.expand(entry.TextOf("value"), true)
		if ref := entry.Get("valueFrom", "configMapKeyRef"); ref.Exists() {
			value = valueOf(c.Walk.data("ConfigMap", ref.TextOf("name")), ref.TextOf("key"))
		} else if entry.Has("valueFrom") {
			value = shell.Unknown
		}
		d.vars[entry.TextOf("name")] = value
	}
	return d
}

// valueOf returns a ConfigMap's value. A Secret's is unknown, so that no message can hold it.
func valueOf(data *inventory.Data, key string) string {
	if data == nil || !data.Value(key).Exists() || workload.HoldsUnknown(data.Value(key).Text()) {
		return shell.Unknown
	}
	return data.Value(key).Text()
}

func (d *declared) mayBeSet(name string) bool {
	return d.mayBeGiven(name) || serviceVariable().MatchString(name)
}

// mayBeGiven reports whether something other than a Service may set a variable that the manifest does not show.
func (d *declared) mayBeGiven(name string) bool {
	byCluster := d.Omits(workload.Additions) || d.Walk.Injection.SetsEnv(name)
	return byCluster || strings.HasPrefix(name, workload.UnknownVariable) || d.mayComeFromSource(name)
}

// mayComeFromSource reports whether an envFrom whose keys are unknown may set a variable.
func (d *declared) mayComeFromSource(name string) bool {
	return slices.ContainsFunc(d.openPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// literals returns what the kubelet expands in an exec probe: each entry of env as it is written, which is empty for a valueFrom.
// Source: ExpandContainerCommandOnlyStatic in pkg/kubelet/container of Kubernetes.
func (d *declared) literals() *declared {
	literal := &declared{Container: d.Container, vars: map[string]string{}}
	for _, entry := range d.EnvValues() {
		literal.vars[entry.TextOf("name")], _ = d.expand(entry.TextOf("value"), false)
	}
	return literal
}

// Declares reports whether the manifest gives the container a variable, so that $(name) expands.
func (c *Container) Declares(name string) bool {
	_, ok := c.declared.vars[name]
	return ok
}

var (
	reference = memo.Regexp(`\$\$|\$\([^)]*\)|` + workload.UnknownValuePattern)
	// operatorVariable also matches what Argo Workflows and Tekton fill in.
	operatorVariable = memo.Regexp(`\{\{.*?\}\}|\$\$|\$\([^()]*\)|` + workload.UnknownValuePattern)
	dottedName       = memo.Regexp(`^[\w-]+[.\[][^\s]*$`)
	keyName          = memo.Regexp(`^[\w.-]+$`)
	upperCaseName    = memo.Regexp(`^[A-Z][A-Z0-9_]*$`)
)

// shift is one replacement that expand made.
type shift struct {
	// start and end are offsets in the expanded text; origin is where the text after it begins in the field.
	start, end, origin int
}

// expand replaces $(NAME) and $$ as the kubelet does. Hooks get no references expanded.
func (d *declared) expand(text string, references bool) (string, []shift) {
	pattern := reference
	if d.Pod.Omits(workload.Parameters) {
		pattern = operatorVariable
	}
	if !strings.ContainsAny(text, "${") {
		return text, nil
	}
	var expanded strings.Builder
	var shifts []shift
	done := 0
	for _, match := range pattern().FindAllStringIndex(text, -1) {
		value, replaced := d.resolve(text[match[0]:match[1]], references)
		if !replaced {
			continue
		}
		expanded.WriteString(text[done:match[0]])
		shifts = append(shifts, shift{expanded.Len(), expanded.Len() + len(value), match[1]})
		done = match[1]
		if expanded.Len()+len(value) > maxValue {
			return shell.Unknown, []shift{{0, len(shell.Unknown), len(text)}}
		}
		expanded.WriteString(value)
	}
	if done == 0 {
		return text, nil
	}
	return expanded.String() + text[done:], shifts
}

func (d *declared) resolve(ref string, references bool) (value string, replaced bool) {
	name := strings.TrimSuffix(strings.TrimPrefix(ref, "$("), ")")
	value, isSet := d.vars[name]
	switch {
	case workload.HoldsUnknown(ref), d.Pod.Omits(workload.Parameters) && (ref[0] == '{' || dottedName().MatchString(name)):
		return shell.Unknown, true
	case !references:
		return "", false
	case ref == "$$":
		return "$", true
	case isSet:
		return value, true
	}
	// A source's keys may be spelt in any way, but $(pwd) is the shell's whatever else the environment holds.
	mayBeKey := d.mayComeFromSource(name) && keyName().MatchString(name) && !shell.IsCommon(name)
	return shell.Unknown, mayBeKey || upperCaseName().MatchString(name) && d.mayBeSet(name)
}

// word returns the expanded item of a command line, which can still tell where each letter stands.
func (d *declared) word(field manifest.Value, references bool) shell.Word {
	text, shifts := d.expand(field.Text(), references)
	if d.awaitsSubstitution(field.Text(), text) {
		text, shifts = shell.Unknown, []shift{{0, len(shell.Unknown), len(field.Text())}}
	}
	if len(shifts) == 0 {
		return shell.Item(field, text, shell.SameOffset)
	}
	return shell.Item(field, text, func(offset int) (int, bool) {
		i, _ := slices.BinarySearchFunc(shifts, offset, func(s shift, offset int) int { return s.start - offset })
		if i == 0 {
			return offset, true
		}
		before := shifts[i-1]
		return before.origin + offset - before.end, offset >= before.end
	})
}

func (d *declared) words(list manifest.Value, references bool) []shell.Word {
	words := slices.Grow([]shell.Word(nil), list.Len())
	for _, item := range list.Items() {
		words = append(words, d.word(item, references))
	}
	return words
}
