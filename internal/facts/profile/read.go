package profile

import (
	"cmp"
	"path"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
)

// Read decodes a list of profiles, and refuses what could never have an effect. An error names the file and the line.
func Read(list manifest.Value) ([]Profile, error) {
	var profiles []Profile
	if err := list.Decode(&profiles); err != nil {
		return nil, err
	}
	for i, at := range list.Items() {
		if err := profiles[i].validate(at); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

func (p *Profile) validate(at manifest.Value) error {
	switch {
	case len(p.Repositories) == 0 && p.Holds == "" && !p.AnyImage:
		return at.Errorf("%s needs repositories", at.Path())
	case len(p.Needs) > 0 && len(p.Programs) == 0:
		return at.Errorf("%s has needs, so it must name the programs that have them", at.Path())
	case p.Config.Syntax != "" && p.Config.Syntax != Lines && p.Config.Syntax != Nginx:
		return mustBe(at.Get("config", "syntax"), "one of lines, nginx")
	}
	errs := []error{validRepositories(at), p.validImage(&p.Image, at), p.validCondition(&p.Unless, at.Get("unless"))}
	for i, item := range at.Get("variants").Items() {
		errs = append(errs, validRepositories(item), p.validImage(&p.Variants[i].Image, item))
	}
	for i, item := range at.Get("needs").Items() {
		need := &p.Needs[i]
		errs = append(errs, validRepositories(item), validStep(item), p.validCondition(&need.When, item.Get("when")), p.validCondition(&need.Unless, item.Get("unless")))
	}
	return cmp.Or(errs...)
}

func mustBe(v manifest.Value, what string) error {
	return v.Errorf("%s must be %s, not %q", v.Path(), what, v.Text())
}

// validRepositories wants each name as it is compared: in full, and without a tag.
func validRepositories(scope manifest.Value) error {
	for _, item := range scope.Get("repositories").Items() {
		if strings.Contains(item.Text(), "*") {
			continue
		}
		ref, err := image.ParseRef(item.Text())
		if err != nil {
			return item.Errorf("%s: %v", item.Path(), err)
		}
		if ref.Name() != item.Text() {
			return mustBe(item, "spelt in full and without a tag, as "+ref.Name())
		}
	}
	return nil
}

func (p *Profile) validImage(i *Image, at manifest.Value) error {
	if at.Has("account") && (i.Account.Name == "" || i.Account.UID <= 0) {
		return at.Get("account").Errorf("%s needs a name and a uid other than 0", at.Get("account").Path())
	}
	known := func(name string) bool { return name == "root" || name == cmp.Or(i.Account.Name, p.Account.Name) }
	for name, entry := range at.Get("dirs").Entries() {
		switch dir := i.Dirs[name]; {
		case !path.IsAbs(name):
			return entry.Errorf("%s: %q is not an absolute path", entry.Path(), name)
		case dir.Target == "" && (!known(dir.Owner) || !known(dir.Group)):
			return mustBe(entry, "owned by root or the profile's account")
		}
	}
	return nil
}

// steps are the keys of which a need has one.
var steps = []string{"writes", "writesFile", "makes", "owns", "empty", "chowns", "stepsDown", "fileCapabilities", "listens", "refuses", "misreads"}

func validStep(need manifest.Value) error {
	count := 0
	for _, key := range steps {
		if need.Has(key) {
			count++
		}
	}
	if count != 1 {
		return need.Errorf("%s needs just one of the keys %s", need.Path(), strings.Join(steps, ", "))
	}
	if env := need.Get("repair", "env"); env.Exists() && !strings.Contains(env.Text(), "=") {
		return mustBe(env, "NAME=value")
	}
	return nil
}

func (p *Profile) validCondition(c *Condition, at manifest.Value) error {
	if c.As != "" && c.As != Root && c.As != Confined && c.As != Stranger {
		return mustBe(at.Get("as"), "one of root, confined, stranger")
	}
	for i, item := range at.Get("setting").Items() {
		if _, declared := p.Settings[c.Setting[i].Name]; !declared {
			return mustBe(item, "one of the profile's settings")
		}
	}
	return nil
}
