package argocd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	sprig "github.com/go-task/slim-sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/lib/memo"
)

// maxFilled bounds the text that one template gives. No object of a cluster can be larger.
const maxFilled = 2 << 20

// parameters are what a generator gives to the template. They are any JSON.
type parameters = map[string]any

// templates fills the templates of one ApplicationSet.
type templates struct {
	isGo    bool
	options []string
}

// fillAll fills each text and each key of some JSON.
func (t templates) fillAll(value any, p parameters) (any, error) {
	var err error
	switch value := value.(type) {
	case string:
		return t.fill(value, p)
	case []any:
		items := make([]any, len(value))
		for i := 0; err == nil && i < len(value); i++ {
			items[i], err = t.fillAll(value[i], p)
		}
		return items, err
	case map[string]any:
		entries := map[string]any{}
		// In order, so that the same fault is always the first.
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name, err := t.fill(key, p)
			if err == nil {
				entries[name], err = t.fillAll(value[key], p)
			}
			if err != nil {
				return nil, err
			}
		}
		return entries, nil
	}
	return value, nil
}

var tag = memo.Regexp(`(?s)\{\{.*?\}\}`)

func (t templates) fill(text string, p parameters) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if t.isGo {
		return t.execute(text, p)
	}
	flat := flatten(p)
	return tag().ReplaceAllStringFunc(text, func(tag string) string {
		if value, ok := flat[strings.TrimSpace(tag[2:len(tag)-2])]; ok {
			return value
		}
		return tag
	}), nil
}

// flatten joins the names of nested parameters with dots.
func flatten(p parameters) map[string]string {
	flat := map[string]string{}
	// In order, since a name may have dots of its own.
	for _, name := range slices.Sorted(maps.Keys(p)) {
		inner, isMap := p[name].(parameters)
		if !isMap {
			flat[name] = fmt.Sprint(p[name])
		}
		for rest, text := range flatten(inner) {
			flat[name+"."+rest] = text
		}
	}
	return flat
}

func (t templates) execute(text string, p parameters) (string, error) {
	parsed, err := template.New("").Funcs(functions()).Parse(text)
	if err != nil {
		return "", err
	}
	for _, option := range t.options {
		// The library panics on any other.
		if !slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}, option) {
			return "", fmt.Errorf("%q is no option of Go's templates", option)
		}
		parsed.Option(option)
	}
	var out boundedText
	err = parsed.Execute(&out, p)
	return out.String(), err
}

type boundedText struct{ strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.Len()+len(p) > maxFilled {
		return 0, errors.New("it gives more text than an object can hold")
	}
	return b.Builder.Write(p)
}

// functions are Sprig's, less those that see the environment, the network, the time or chance, and Argo CD's own.
var functions = sync.OnceValue(func() template.FuncMap {
	all := sprig.HermeticTxtFuncMap()
	for _, name := range []string{"ago", "randInt"} {
		delete(all, name)
	}
	all["keys"], all["values"] = sortedKeys, valuesByKey
	all["normalize"] = normalize
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	all["fromYaml"] = fromYAML[map[string]any]
	all["fromYamlArray"] = fromYAML[[]any]
	return all
})

// sortedKeys stands in for Sprig's keys, whose order changes from run to run.
func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

// valuesByKey stands in for Sprig's values, for the same reason.
func valuesByKey(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var notInDNSName = memo.Regexp(`[^-a-z0-9.]`)

// normalize makes a DNS name of a text.
func normalize(text string) string {
	const longest = 253
	name := notInDNSName().ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}
