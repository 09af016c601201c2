package build

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/manifest"
)

// filesRead holds the text of each file that a build has read, by its real path.
type filesRead map[string]string

// secretData holds the values of all Secrets of a build, by key.
type secretData map[string][]string

// allSecrets returns what an error of kustomize must not show. Its errors quote literals, patches and whole objects.
func (f filesRead) allSecrets() redact.Secrets {
	var all []string
	for _, values := range f.secretData() {
		all = append(all, values...)
	}
	return redact.New(all...)
}

// copiedSecrets returns the values that replacements or vars copy out of Secrets, into fields that a report would show.
func (f filesRead) copiedSecrets() redact.Secrets {
	var sources []secretSource
	for _, text := range f {
		if strings.Contains(text, "source") && strings.Contains(text, "fieldPath") || strings.Contains(text, "objref") {
			for _, document := range documentsOf(text) {
				sources = appendSecretSources(sources, document.Root())
			}
		}
	}
	if len(sources) == 0 {
		return redact.Secrets{}
	}
	var copied []string
	for key, values := range f.secretData() {
		for _, source := range sources {
			copied = append(copied, source.copies(key, values)...)
		}
	}
	return redact.New(copied...)
}

// secretSource is a field of a Secret's data that is copied.
type secretSource struct {
	key       string // "" for all
	delimiter string // set when only a part is copied
}

func (s secretSource) copies(key string, values []string) []string {
	if s.key != "" && s.key != key {
		return nil
	}
	if s.delimiter == "" {
		return values
	}
	return strings.Split(strings.Join(values, s.delimiter), s.delimiter)
}

// appendSecretSources looks at every depth, since replacements stand in kustomizations, in files of their own and in transformers.
func appendSecretSources(sources []secretSource, v manifest.Value) []secretSource {
	kind := v.TextOf("source", "kind") + v.TextOf("objref", "kind")
	path := v.TextOf("source", "fieldPath") + v.TextOf("fieldref", "fieldPath") + v.TextOf("fieldref", "fieldpath")
	for _, field := range []string{"data", "stringData"} {
		if key, isData := strings.CutPrefix(strings.TrimPrefix(path, "."), field); isData && (kind == "Secret" || kind == "") {
			key = strings.Trim(strings.TrimPrefix(strings.ReplaceAll(key, `\.`, "."), "."), "[]")
			sources = append(sources, secretSource{key, v.TextOf("source", "options", "delimiter")})
		}
	}
	for child := range v.Children() {
		sources = appendSecretSources(sources, child)
	}
	return sources
}

func (f filesRead) secretData() secretData {
	data := secretData{}
	for path, text := range f {
		file := func(name string) string { return f.beside(path, name) }
		for _, document := range documentsOf(text) {
			data.addDocument(document, file)
		}
	}
	return data
}

// beside returns the text of the file that another file names.
func (f filesRead) beside(path, name string) string {
	path = filepath.Join(filepath.Dir(path), name)
	if resolved, err := realPath(path); err == nil {
		return f[resolved]
	}
	return f[path] // in the clone of a remote base, which is gone
}

func (d secretData) addDocument(document *manifest.Resource, file func(name string) string) {
	root := document.Root()
	for _, field := range document.SecretFields() {
		if field.IsScalar() && !document.IsSecret() {
			d.addPatch(field.Text())
		} else {
			d.addTree("", field)
		}
	}
	for _, patch := range slices.Concat(root.Get("patches").Items(), root.Get("patchesJson6902").Items()) {
		if patch.TextOf("target", "kind") == "Secret" {
			d.addPatch(file(patch.TextOf("path")))
		}
	}
	generators := root.Get("secretGenerator").Items()
	if document.Kind == "SecretGenerator" {
		generators = append(generators, root)
	}
	for _, generator := range generators {
		d.addGenerator(generator, file)
	}
}

func (d secretData) addGenerator(generator manifest.Value, file func(name string) string) {
	for _, literal := range generator.Get("literals").Items() {
		d.addPair(literal.Text())
	}
	for _, env := range append(generator.Get("envs").Items(), generator.Get("env")) {
		for line := range strings.Lines(file(env.Text())) {
			if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
				d.addPair(line)
			}
		}
	}
	for _, entry := range generator.Get("files").Items() {
		key, name := SplitFileSource(entry.Text())
		d.addGenerated(key, file(name))
	}
}

// addPair takes KEY=VALUE. Without the sign, all of it may be the value.
func (d secretData) addPair(pair string) {
	key, value, ok := strings.Cut(pair, "=")
	if !ok {
		value = pair
	}
	d.addGenerated(key, strings.Trim(value, `"'`))
}

// addGenerated adds a value also as the generated Secret has it: in base64, in lines.
func (d secretData) addGenerated(key, value string) {
	const lineLength = 70
	d[key] = append(d[key], value)
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(value)), lineLength) {
		d[key] = append(d[key], string(line))
	}
}

// addPatch takes the text of a strategic merge patch or a JSON patch. All of one that does not parse may be secret.
func (d secretData) addPatch(text string) {
	documents := documentsOf(text)
	if len(documents) == 0 {
		d[""] = append(d[""], text)
	}
	for _, document := range documents {
		root := document.Root()
		d.addTree("", root.Get("data"))
		d.addTree("", root.Get("stringData"))
		for _, operation := range root.Items() {
			d.addTree(filepath.Base(operation.TextOf("path")), operation.Get("value"))
		}
	}
}

func (d secretData) addTree(key string, v manifest.Value) {
	if v.IsScalar() {
		d[key] = append(d[key], v.Text())
	}
	for key, child := range v.Entries() {
		d.addTree(key, child)
	}
	for _, child := range v.Items() {
		d.addTree(key, child)
	}
}

// documentsOf returns none for text that is not YAML.
func documentsOf(text string) []*manifest.Resource {
	stream, err := manifest.Parse("", text)
	if err != nil {
		return nil
	}
	return stream.Resources()
}
