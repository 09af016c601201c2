package argocd

import (
	"encoding/json"
	"errors"
	"fmt"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// set is an ApplicationSet.
type set struct {
	*deployed.Builder
	object deployed.Object
	templates
}

// Generate returns the Applications of an ApplicationSet, and an app that tells of each generator that it cannot follow.
func Generate(b *deployed.Builder, applicationSet deployed.Object) ([]deployed.Object, *deployed.App) {
	spec := applicationSet.Get("spec")
	s := &set{b, applicationSet, templates{isGo: spec.Is("goTemplate"), options: spec.Get("goTemplateOptions").Strings()}}
	var applications []deployed.Object
	var failures []*deployed.App
	for _, generator := range spec.Get("generators").Items() {
		made, err := s.applications(generator)
		if applications = append(applications, made...); err != nil {
			failures = append(failures, deployed.Unavailable(err, "Correct it, or Argo CD cannot generate them either."))
		}
	}
	return applications, deployed.Join(applicationSet, "", failures...)
}

func (s *set) applications(generator deployed.Place) ([]deployed.Object, error) {
	elements, err := s.generate(generator, nil)
	if err != nil {
		return nil, err
	}
	template := s.object.Get("spec", "template")
	merged := deployed.Plain(template.Value)
	for _, kind := range []string{"list", "git", "matrix"} {
		merged = overlaid(merged, generator.Value.Get(kind, "template"))
	}
	var applications []deployed.Object
	for _, e := range elements {
		made, err := s.application(merged, e.parameters)
		if err != nil {
			return applications, fmt.Errorf("its template: %w", err)
		}
		applications = append(applications, s.object.Generate(made, func(at manifest.Span) manifest.Position { return s.locate(at, e) }))
	}
	return applications, nil
}

// overlaid returns a template with the fields that a generator's own template does not leave empty.
func overlaid(template any, own manifest.Value) any {
	fields, isMap := template.(map[string]any)
	switch {
	case isEmpty(own):
		return template
	case !isMap || !own.IsMap():
		return deployed.Plain(own)
	}
	for key, value := range own.Entries() {
		fields[key] = overlaid(fields[key], value)
	}
	return fields
}

func (s *set) application(template any, p parameters) (*manifest.Resource, error) {
	filled, err := s.fillAll(template, p)
	if err != nil {
		return nil, err
	}
	fields, _ := filled.(map[string]any)
	text, err := json.Marshal(map[string]any{"apiVersion": s.object.APIVersion, "kind": "Application", "metadata": fields["metadata"], "spec": fields["spec"]})
	if err != nil {
		return nil, err
	}
	if patch := s.object.Get("spec", "templatePatch").Text(); patch != "" {
		if text, err = s.patched(text, patch, p); err != nil {
			return nil, err
		}
	}
	stream, err := manifest.Parse("an Application of "+s.object.Name, string(text))
	if err != nil {
		return nil, err
	}
	if len(stream.Resources()) != 1 || stream.Resources()[0].Kind != "Application" {
		return nil, &build.UnavailableError{Reason: "its template makes no Application", Cure: "Correct its templatePatch."}
	}
	if stream.Resources()[0].Name == "" {
		return nil, errors.New("it gives an Application no name")
	}
	return stream.Resources()[0], nil
}

func (s *set) patched(application []byte, template string, p parameters) ([]byte, error) {
	text, err := s.fill(template, p)
	if err != nil {
		return nil, err
	}
	patch, err := yaml.YAMLToJSON([]byte(text))
	if err != nil || string(patch) == "null" {
		return application, err
	}
	return jsonpatch.MergePatch(application, patch)
}

// locate places a span of a generated Application: in the template if that spells it out, or else at the parameter.
func (s *set) locate(at manifest.Span, e element) manifest.Position {
	template := s.object.Get("spec", "template")
	written := template.Value
	for _, step := range at.Steps() {
		next := written.Get(step.Key)
		if step.Index >= 0 && step.Index < written.Len() {
			next = written.Items()[step.Index]
		}
		if !next.Exists() {
			break
		}
		written = next
	}
	if span, ok := source.SameWords(written, at); ok {
		return template.Locate(span)
	}
	if _, found, ok := source.InValues(e.written, at); ok {
		return template.Locate(found)
	}
	return template.Locate(manifest.Span{Value: written})
}
