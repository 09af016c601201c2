package pullsecret

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
)

// Format is one of the two ways in which a Secret holds registry credentials.
type Format struct{ Type, Key string }

// The formats.
var (
	ConfigJSON = Format{"kubernetes.io/dockerconfigjson", ".dockerconfigjson"}
	Legacy     = Format{"kubernetes.io/dockercfg", ".dockercfg"}
)

// Flaw is what is wrong with the text of a Docker config.
type Flaw uint8

// The flaws.
const (
	NoFlaw Flaw = iota
	// NotEncoded is JSON under data, which must be base64.
	NotEncoded
	// EncodedTwice is base64 where JSON belongs.
	EncodedTwice
	NotJSON
	// WrongLayout has "auths" under the legacy key, or lacks it under the new one.
	WrongLayout
	// NoLogin names registries and leaves their logins to a credential helper.
	NoLogin
)

// Secret is what a Secret says as a pull secret.
type Secret struct {
	Resource *manifest.Resource
	// Declared is the format that its type names, and Held the one whose key
	// it has. Each is zero if there is none.
	Declared, Held Format
	// Field is the value under Held's key.
	Field manifest.Value
	Flaw  Flaw
	// Complete says that nothing else fills it.
	Complete bool

	// keys is empty when the content is unknown.
	keys []key
}

type secretKey struct{ version *manifest.Resource }

// Read returns what a Secret says, or nil for nil.
func Read(x *inventory.View, r *manifest.Resource) *Secret {
	if r == nil {
		return nil
	}
	return inventory.Memo(x, secretKey{r}, func(x *inventory.View) *Secret {
		data := x.Data(r.Kind, x.Namespace(r), r.Name)
		return read(r, data != nil && data.Complete)
	})
}

func read(r *manifest.Resource, complete bool) *Secret {
	s := &Secret{Resource: r, Complete: complete}
	root, encoded := r.Root(), false
	for _, format := range []Format{Legacy, ConfigJSON} {
		if root.TextOf("type") == format.Type {
			s.Declared = format
		}
		if s.Held != (Format{}) && s.Held == s.Declared {
			continue // The key that the type names beats the other.
		}
		// The API server lets stringData beat data.
		for _, section := range []string{"data", "stringData"} {
			if field := root.Get(section, format.Key); field.Exists() {
				s.Held, s.Field, encoded = format, field, section == "data"
			}
		}
	}
	if complete {
		s.keys, s.Flaw = parse(s.Field.Text(), encoded, s.Held)
	}
	return s
}

// placeholder matches what a later step replaces: ${X}, $(X), {{ x }}, <path:...>, vault:...
var placeholder = memo.Regexp(`\$[{(A-Z]|\{\{|<[^>]+>|vault:|ref\+\w+:`)

func parse(text string, encoded bool, format Format) ([]key, Flaw) {
	if encoded {
		if isJSONObject(text) && !placeholder().MatchString(text) {
			return nil, NotEncoded
		}
		text = decode(text)
	}
	switch {
	case isJSONObject(text):
		return parseConfig(text, format)
	case isJSONObject(decode(text)):
		return nil, EncodedTwice
	case strings.HasPrefix(text, "{") && !placeholder().MatchString(text):
		return nil, NotJSON
	default:
		return nil, NoFlaw
	}
}

func isJSONObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// decode returns "" for text that is not base64.
func decode(text string) string {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return ""
	}
	return string(data)
}

// login is one entry of a Docker config. Only the presence of its fields matters.
type login struct{ Auth, Username, Password json.RawMessage }

func (l login) given() bool {
	return l.Auth != nil || l.Username != nil || l.Password != nil
}

func parseConfig(text string, format Format) ([]key, Flaw) {
	var config struct{ Auths map[string]login }
	var legacy map[string]login
	// A mistyped field leaves the others read, and they are all that is asked.
	_ = json.Unmarshal([]byte(text), &config)
	_ = json.Unmarshal([]byte(text), &legacy)
	logins, otherLayout := config.Auths, legacy
	if format == Legacy {
		logins, otherLayout = legacy, config.Auths
	}
	anyGiven := func(m map[string]login) bool { return slices.ContainsFunc(slices.Collect(maps.Values(m)), login.given) }
	switch {
	case anyGiven(logins):
		return keysOf(logins), NoFlaw
	case anyGiven(otherLayout):
		return nil, WrongLayout
	case len(config.Auths) > 0:
		return nil, NoLogin
	default:
		return nil, NoFlaw
	}
}

func keysOf(logins map[string]login) []key {
	var keys []key
	for _, registry := range slices.Sorted(maps.Keys(logins)) {
		if placeholder().MatchString(registry) {
			return nil
		}
		if logins[registry].given() {
			keys = append(keys, parseKey(registry))
		}
	}
	return keys
}

// Known reports whether it is known which registries the Secret, which may be nil, is for.
func (s *Secret) Known() bool {
	return s != nil && len(s.keys) > 0
}

// Serves reports whether the Secret is known to have a login for the pull.
func (s *Secret) Serves(pull Pull) bool {
	return s != nil && slices.ContainsFunc(s.keys, func(k key) bool { return k.matches(pull.key) })
}

// NearMiss says how the Secret just fails to serve the pull, if it does.
func (s *Secret) NearMiss(pull Pull) string {
	for _, k := range s.keys {
		if how := k.nearMiss(pull.key); how != "" {
			return how
		}
	}
	return ""
}
