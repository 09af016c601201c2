package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// The rules of these tests judge two made-up kinds: a Plug names the port of a Socket.
func socket(name, port string) string {
	return fmt.Sprintf("---\n{apiVersion: example.com/v1, kind: Socket, metadata: {name: %s}, port: %s}\n", name, port)
}

func plug(name, port string) string {
	return fmt.Sprintf("---\n{apiVersion: example.com/v1, kind: Plug, metadata: {name: %s}, port: %s}\n", name, port)
}

func portOf(r *manifest.Resource) manifest.Value { return r.Root().Get("port") }

func report(p *rule.Pass, at manifest.Value, edits ...manifest.Edit) {
	f := finding.Finding{Severity: finding.Error, At: rule.At(at), Problem: "It is wrong.", Otherwise: "Mend it."}
	if len(edits) > 0 {
		f.Repair = rule.UnsafeRepair("change "+p.Resource.Name, edits...)
	}
	p.Report(f)
}

// shorten cuts a Socket's port to four letters, and with both also that of the Plug of the same name.
func shorten(both bool) *rule.Rule {
	return &rule.Rule{Name: "long", Step: finding.Admit, Resource: func(p *rule.Pass) {
		port := portOf(p.Resource)
		if p.Resource.Kind != "Socket" || len(port.Text()) <= 4 {
			return
		}
		short := manifest.String(port.Text()[:4])
		edits := []manifest.Edit{manifest.Set(port, short)}
		if other := p.Inventory.Find("Plug.example.com", "", p.Resource.Name); both && other != nil {
			edits = append(edits, manifest.Set(portOf(other), short))
		}
		report(p, port, edits...)
	}}
}

// fits reports a Plug whose port is not among those that ports finds.
func fits(ports func(*rule.Pass) map[string]bool) *rule.Rule {
	return &rule.Rule{Name: "unfit", Step: finding.Probe, Resource: func(p *rule.Pass) {
		if port := portOf(p.Resource); p.Resource.Kind == "Plug" && !ports(p)[port.Text()] {
			report(p, port)
		}
	}}
}

func byName(p *rule.Pass) map[string]bool {
	if r := p.Inventory.Find("Socket.example.com", "", p.Resource.Name); r != nil {
		return map[string]bool{portOf(r).Text(): true}
	}
	return nil
}

func bySurvey(p *rule.Pass) map[string]bool {
	type key struct{}
	return inventory.Memo(p.Inventory, key{}, func(v *inventory.View) map[string]bool {
		ports := map[string]bool{}
		for r := range v.OfKind("Socket.example.com") {
			ports[portOf(r).Text()] = true
		}
		return ports
	})
}

// mark gives each Plug a repair of its own, which harms nothing.
var mark = &rule.Rule{Name: "unmarked", Step: finding.Admit, Resource: func(p *rule.Pass) {
	if field := p.Resource.Root().Get("mark"); p.Resource.Kind == "Plug" && !field.Exists() {
		report(p, field, manifest.Set(field, manifest.String("done")))
	}
}}

var rename = &rule.Rule{Name: "old-name", Step: finding.Admit, Resource: func(p *rule.Pass) {
	if name := p.Resource.Root().Get("metadata", "name"); p.Resource.Kind == "Socket" && name.Text() == "old" {
		report(p, name, manifest.Set(name, manifest.String("new")))
	}
}}

func TestRepairsAcrossResources(t *testing.T) {
	pair := socket("a", "alpha") + plug("a", "alpha")
	others := socket("b", "bravo") + socket("c", "charlie") + socket("d", "delta")
	for name, test := range map[string]struct {
		rules       rule.Set
		input, want string
	}{
		"both sides are edited": {
			rule.Set{shorten(true), fits(byName)}, pair, socket("a", "alph") + plug("a", "alph"),
		},
		"a repair that breaks who names its resource is dropped": {
			rule.Set{shorten(false), fits(byName)}, pair + socket("b", "bravo"), pair + socket("b", "brav"),
		},
		"of all that a survey saw, only the culprit is dropped": {
			rule.Set{shorten(false), fits(bySurvey)},
			others + pair + socket("e", "echoes"), socket("b", "brav") + socket("c", "char") + socket("d", "delt") + pair + socket("e", "echo"),
		},
		"the harmed resource keeps its own repair": {
			rule.Set{shorten(false), fits(bySurvey), mark},
			pair + socket("b", "bravo"), socket("a", "alpha") + plug("a", "alpha, mark: done") + socket("b", "brav"),
		},
		"two repairs of one resource meet": {
			rule.Set{mark, shorten(true), fits(byName)}, plug("a", "alpha") + socket("a", "alpha"), plug("a", "alph, mark: done") + socket("a", "alph"),
		},
		"an object is missed under its old name": {
			rule.Set{rename, fits(byName)}, socket("old", "p") + plug("old", "p"), socket("old", "p") + plug("old", "p"),
		},
		"an object is found under its new name": {
			rule.Set{rename, fits(byName), shorten(false)}, socket("old", "p") + plug("new", "p"), socket("new", "p") + plug("new", "p"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings, output := runRules(t, test.rules, "fix: unsafe", test.input)
			if output != test.want {
				t.Errorf("got\n%swant\n%s", output, test.want)
			}
			if strings.Contains(summary(findings), "unfit") {
				t.Errorf("a Plug no longer fits: %s", summary(findings))
			}
		})
	}
}

func TestRepairThatCannotBeMadeSaysSo(t *testing.T) {
	input := socket("a", "alpha") + plug("a", "&shared alpha, spare: *shared")
	findings, output := runRules(t, rule.Set{shorten(true)}, "fix: unsafe", input)
	if output != input || summary(findings) != "error long none" {
		t.Fatalf("got %q and\n%s", summary(findings), output)
	}
	if message := findings[0].Message(); !strings.Contains(message, "cannot make it") || !strings.Contains(message, manifest.ErrShared.Error()) {
		t.Errorf("no reason in %q", message)
	}
}

func TestEarliestStepOwnsTheFinding(t *testing.T) {
	at := func(name string, step finding.Step, key string) *rule.Rule {
		return &rule.Rule{Name: name, Step: step, Resource: func(p *rule.Pass) { report(p, p.Resource.Root().Get(key)) }}
	}
	rules := rule.Set{at("late", finding.Probe, "port"), at("early", finding.Schedule, "port"), at("apart", finding.Run, "kind")}
	if findings, _ := runRules(t, rules, "", plug("a", "p")); summary(findings) != "error apart none; error early none" {
		t.Errorf("got %q", summary(findings))
	}
}
