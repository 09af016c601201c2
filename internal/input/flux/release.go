package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

func (r *reconciler) releaseNamespace() string {
	return cmp.Or(r.spec.TextOf("targetNamespace"), r.object.Ref().Namespace)
}

func (r *reconciler) releaseName() string {
	const longest, hashBytes = 53, 6
	name := cmp.Or(r.spec.TextOf("releaseName"), strings.TrimPrefix(r.spec.TextOf("targetNamespace")+"-"+r.object.Name, "-"))
	if len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", name[:longest-2*hashBytes-1], sum[:hashBytes])
}

func (r *reconciler) release(ctx context.Context) (*deployed.App, error) {
	chart, err := r.chart()
	if err != nil {
		return nil, err
	}
	release := deployed.Release{
		Dir: chart.dir, From: r.object.In.Dir, Remote: chart.remote,
		Name: r.releaseName(), Namespace: r.releaseNamespace(),
		SkipCRDs:        r.spec.TextOf("install", "crds") == "Skip" || r.spec.Is("install", "skipCRDs"),
		SkipHooks:       r.spec.Is("install", "disableHooks") && r.spec.Is("upgrade", "disableHooks"),
		SkipTests:       !r.spec.Is("test", "enable"),
		SkipSchema:      r.spec.Is("install", "disableSchemaValidation") || r.spec.Is("upgrade", "disableSchemaValidation"),
		WithoutDefaults: len(chart.valuesFiles) > 0,
		Values: func(c *deployed.Chart) ([]deployed.Values, error) {
			files, err := r.valuesFiles(chart, c)
			own, ownErr := r.values()
			return append(files, own...), cmp.Or(err, ownErr)
		},
	}
	for _, entry := range r.spec.Get("postRenderers").Items() {
		p := deployed.PostRenderer{Settings: entry.Get("kustomize")}
		if err := addPatchesAndImages(&p.Kustomization, p.Settings); err != nil {
			return nil, err
		}
		release.PostRenderers = append(release.PostRenderers, p)
	}
	return r.Release(ctx, release), nil
}

// valuesFiles returns the layers that take the place of the chart's own values.
func (r *reconciler) valuesFiles(from chartSource, c *deployed.Chart) ([]deployed.Values, error) {
	var layers []deployed.Values
	for _, name := range from.valuesFiles {
		path, err := c.Path(inSource(name))
		if from.dir != "" {
			path, err = r.Path(from.root, inSource(name))
		}
		if errors.Is(err, deployed.ErrNoPath) && from.ignoreMissing {
			continue
		}
		if err != nil {
			return nil, build.Unavailable(err, "Correct the chart's valuesFiles.")
		}
		layer, err := c.Values(path)
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	return layers, nil
}

// values returns the layers of valuesFrom and values. The inline ones beat all but a targetPath.
func (r *reconciler) values() ([]deployed.Values, error) {
	var documents, settings []deployed.Values
	for _, reference := range r.spec.Get("valuesFrom").Items() {
		key, target := cmp.Or(reference.TextOf("valuesKey"), build.ValuesFile), reference.TextOf("targetPath")
		entries, known := r.entries(reference)
		e, has := entries[key]
		switch {
		case !has && known && reference.Is("optional"):
		case target != "":
			settings = append(settings, r.setting(reference, e, has))
		default:
			layer, err := r.document(reference, e, has)
			if err != nil {
				return nil, err
			}
			documents = append(documents, layer)
		}
	}
	inline, err := deployed.ValuesAt(r.spec.Get("values"), r.fill)
	return slices.Concat(documents, []deployed.Values{inline}, settings), err
}

func (r *reconciler) setting(reference deployed.Place, e entry, has bool) deployed.Values {
	target := reference.TextOf("targetPath")
	if !has {
		return deployed.SetValue(reference, target, workload.UnknownValue(target), true)
	}
	value, isQuoted := r.fill(e.Value), len(e.Value) > 1 && strings.ContainsAny(e.Value[:1], `"'`) && e.Value[0] == e.Value[len(e.Value)-1]
	if isQuoted && !reference.Is("literal") {
		value = strings.Trim(value, `"'`)
	}
	if e.isSecret {
		r.hide(value)
	}
	// Helm's complaint about a comma would quote a part of the value.
	if reference.Is("literal") || e.isSecret {
		value = deployed.EscapeValue(value)
	}
	return deployed.SetValue(e.At, target, value, isQuoted || reference.Is("literal"))
}

func (r *reconciler) document(reference deployed.Place, e entry, has bool) (deployed.Values, error) {
	name := "what " + refOf(reference, r.object).String() + " holds"
	values, err := e.At.Document(e.Value)
	if !has || workload.HoldsUnknown(values.Text()) {
		return deployed.UnknownValues(name), nil
	}
	if err != nil || values.Exists() && !values.IsMap() {
		return deployed.Values{}, &build.UnavailableError{Reason: name + " is no YAML map", Cure: "Correct those values."}
	}
	if e.isSecret {
		r.hideAll(values.Value)
	}
	return deployed.ValuesAt(values, r.fill)
}

// hideAll passes over switches and small numbers, which are no secrets. Hiding those would garble every message.
func (r *reconciler) hideAll(values manifest.Value) {
	if values.IsString() || values.IsNumber() && len(values.Text()) > 3 {
		r.hide(values.Text())
	}
	for child := range values.Children() {
		r.hideAll(child)
	}
}

// fill returns a text of the release's values as the cluster will have it.
func (r *reconciler) fill(text string) string {
	if r.isFinal() {
		return text
	}
	return unknownVariables(text)
}
