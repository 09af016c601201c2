package pull

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

const (
	secretRefused = "The API server refuses the Secret."
	secretSkipped = "The kubelet skips it without a word, and a pod that needs it stays in ImagePullBackOff."
	recreate      = "Create it anew with kubectl create secret docker-registry."
)

// checkDockerSecret judges a Secret by itself. No message may quote its content.
func checkDockerSecret(p *rule.Pass) {
	secret := pullsecret.Read(p.Inventory, p.Resource)
	typed, holds := secret.Declared != pullsecret.Format{}, secret.Held != pullsecret.Format{}
	if !secret.Complete || workload.IsPlaceholder(p.Resource.Root().TextOf("type")) {
		return
	}
	if !typed && !usageOf(p).Named(workload.NamesOf(p.Resource)...) {
		return
	}
	field := p.Resource.Root().Get("type")
	f := finding.Finding{Severity: finding.Error, At: rule.At(field), Symptom: secretSkipped}
	switch {
	case typed && secret.Held != secret.Declared:
		f.Problem = fmt.Sprintf("A Secret of type %s must have the key %s.", secret.Declared.Type, secret.Declared.Key)
		f.Symptom, f.Advice = secretRefused, "Rename the key that holds the Docker config."
		if keys := p.Inventory.Data("Secret", p.Inventory.Namespace(p.Resource), p.Resource.Name).Keys; len(keys) == 1 {
			f.Advice = fmt.Sprintf("Rename its key %s to that.", keys[0])
		}
	case !typed:
		f.Severity = uselessSecretSeverity(p, holds)
		f.Problem = fmt.Sprintf("This Secret is used as a pull secret, but its type is %s.", cmp.Or(field.Text(), "Opaque"))
		f.Advice = fmt.Sprintf("It needs the type %s and the key %s. %s", pullsecret.ConfigJSON.Type, pullsecret.ConfigJSON.Key, recreate)
	default:
		reportFlaw(p, secret)
		return
	}
	if holds && secret.Flaw == pullsecret.NoFlaw {
		proposeType(&f, secret.Held)
	}
	p.Report(f)
}

// uselessSecretSeverity weighs a pull secret that gives the kubelet no login: public images do without.
func uselessSecretSeverity(p *rule.Pass, holdsDockerConfig bool) finding.Severity {
	switch reach := usageOf(p).Reach(workload.NamesOf(p.Resource)...); {
	case slices.Contains(reach, pullsecret.Private):
		return finding.Error
	case !holdsDockerConfig && slices.Equal(reach, []pullsecret.Access{pullsecret.Open}):
		return finding.Info
	default:
		return finding.Warning
	}
}

// proposeType repairs a finding that points at a Secret's type.
func proposeType(f *finding.Finding, format pullsecret.Format) {
	f.Repair = rule.UnsafeRepair("set type: "+format.Type, manifest.Set(f.At.Value, manifest.String(format.Type)))
	f.Advice = "A type is immutable: if the Secret is deployed, delete it first."
}

// checkMadeSecret judges a resource from which a controller makes a pull secret.
func checkMadeSecret(p *rule.Pass) {
	name, field := inventory.SecretMadeBy(p.Resource)
	given := field.Text()
	mayBeRight := given == pullsecret.ConfigJSON.Type || given == pullsecret.Legacy.Type || workload.IsPlaceholder(given)
	if !field.Valid() || mayBeRight {
		return
	}
	if p.Inventory.Find("Secret", p.Inventory.Namespace(p.Resource), name) != nil || !usageOf(p).Named(name) {
		return
	}
	f := finding.Finding{
		Severity: finding.Warning, At: rule.At(field), Symptom: secretSkipped,
		Problem: fmt.Sprintf("%s is used as a pull secret, but this %s makes it with the type %s.", name, p.Resource.Kind, cmp.Or(given, "Opaque")),
		Advice:  fmt.Sprintf("It needs the type %s and the key %s.", pullsecret.ConfigJSON.Type, pullsecret.ConfigJSON.Key),
	}
	if mentions(p.Resource.Root().Get("spec"), pullsecret.ConfigJSON.Key) {
		proposeType(&f, pullsecret.ConfigJSON)
	}
	p.Report(f)
}

// mentions reports whether a word is a key or a value anywhere in v.
func mentions(v manifest.Value, word string) bool {
	for key, value := range v.Entries() {
		if key == word || mentions(value, word) {
			return true
		}
	}
	return v.Text() == word || slices.ContainsFunc(v.Items(), func(item manifest.Value) bool { return mentions(item, word) })
}

var flawWords = map[pullsecret.Flaw]struct{ problem, symptom, advice string }{
	pullsecret.NotEncoded:   {"is plain JSON under data, which must be base64", secretRefused, "Move it to stringData."},
	pullsecret.EncodedTwice: {"is base64-encoded once too often", secretRefused, "Plain JSON belongs under stringData, and base64 under data."},
	pullsecret.NotJSON:      {"is not valid JSON", secretRefused, recreate},
	pullsecret.WrongLayout: {
		`has the other format's layout: .dockerconfigjson keeps its registries under "auths", and .dockercfg does not`, secretSkipped, recreate,
	},
	pullsecret.NoLogin: {"names registries without a login, as Docker writes it when a credential helper keeps them", finding.ImagePullFailed, recreate},
}

func reportFlaw(p *rule.Pass, secret *pullsecret.Secret) {
	words, flawed := flawWords[secret.Flaw]
	// The API server accepts the others, and a program that mounts them may too.
	if !flawed || words.symptom != secretRefused && !usageOf(p).Named(workload.NamesOf(p.Resource)...) {
		return
	}
	severity := finding.Error
	if words.symptom != secretRefused {
		severity = uselessSecretSeverity(p, true)
	}
	p.Report(finding.Finding{
		Severity: severity, At: rule.At(p.Resource.Root().Get("type")), Subject: secret.Held.Key,
		Problem: fmt.Sprintf("The value of %s %s.", secret.Held.Key, words.problem), Symptom: words.symptom, Advice: words.advice,
	})
}
