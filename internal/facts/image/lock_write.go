package image

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/lib/memo"
)

const lockHeader = `# Written by podmend lock.
apiVersion: %s
kind: %s
metadata:
  name: podmend-lock-%.5x
  annotations:
    config.kubernetes.io/local-config: "true"
%s`

// Marshal writes l as an ImageLock. The same facts give the same bytes, and the
// name comes from them, so that two bases of one kustomization can each hold a lock.
func (l Lock) Marshal() ([]byte, error) {
	byName := func(a, b Entry) int { return cmp.Compare(a.Ref.String(), b.Ref.String()) }
	images := list(0, slices.SortedStableFunc(slices.Values(l.Images), byName), func(e Entry) *yaml.Node { return e.spec().node() })
	var body bytes.Buffer
	if err := yaml.NewEncoder(&body).Encode(mapping(0, field{"spec", mapping(0, field{"images", images})})); err != nil {
		return nil, fmt.Errorf("encoding the lock: %w", err)
	}
	return fmt.Appendf(nil, lockHeader, lockAPIVersion, lockKind, sha256.Sum256(body.Bytes()), body.Bytes()), nil
}

// spec says once what all platforms of e share.
func (e Entry) spec() entrySpec {
	spec := entrySpec{Name: e.Ref.String(), Digest: e.Digest}
	if len(e.Platforms) == 0 {
		return spec
	}
	own := make([]factsSpec, len(e.Platforms))
	files := make([][]statement, len(e.Platforms))
	holders := map[statement]int{}
	for i, f := range e.Platforms {
		own[i] = factsSpec{Config: f.Config, Tools: unlessZero(f.Tools), Accounts: unlessZero(f.Accounts)}
		files[i] = f.Files.statements()
		for _, s := range files[i] {
			holders[s]++
		}
	}
	shared := func(s statement) bool { return holders[s] == len(e.Platforms) }
	spec.Shared = factsSpec{
		Config:   hoist(own, func(s *factsSpec) **Config { return &s.Config }),
		Tools:    hoist(own, func(s *factsSpec) **Tools { return &s.Tools }),
		Accounts: hoist(own, func(s *factsSpec) **Accounts { return &s.Accounts }),
		Files:    listing(slices.DeleteFunc(slices.Clone(files[0]), func(s statement) bool { return !shared(s) })),
	}
	for i, f := range e.Platforms {
		if f.Arch != "" {
			own[i].Files = listing(slices.DeleteFunc(files[i], shared))
			spec.Platforms = append(spec.Platforms, platformSpec{Arch: f.Arch, Own: own[i]})
		}
	}
	return spec
}

func unlessZero[T any](v T) *T {
	if reflect.ValueOf(v).IsZero() {
		return nil
	}
	return &v
}

// hoist takes a part out of all specs if it is the same in each.
func hoist[T any](specs []factsSpec, part func(*factsSpec) **T) *T {
	first := *part(&specs[0])
	for i := range specs {
		if !reflect.DeepEqual(*part(&specs[i]), first) {
			return nil
		}
	}
	for i := range specs {
		*part(&specs[i]) = nil
	}
	return first
}

func (spec entrySpec) node() *yaml.Node {
	platforms := list(0, spec.Platforms, func(p platformSpec) *yaml.Node {
		return mapping(0, append([]field{{"arch", text(p.Arch)}}, p.Own.fields()...)...)
	})
	head := []field{{"name", text(spec.Name)}, {"digest", optional(spec.Digest, text)}}
	return mapping(0, slices.Concat(head, spec.Shared.fields(), []field{{"platforms", platforms}})...)
}

func (spec factsSpec) fields() []field {
	block := func(s string) *yaml.Node {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Value: s}
	}
	return []field{
		{"config", optional(spec.Config, (*Config).node)},
		{"tools", optional(spec.Tools, (*Tools).node)},
		{"accounts", optional(spec.Accounts, (*Accounts).node)},
		{"files", optional(spec.Files, block)},
	}
}

func (c *Config) node() *yaml.Node {
	return mapping(0,
		field{"entrypoint", list(yaml.FlowStyle, c.Entrypoint, text)},
		field{"cmd", list(yaml.FlowStyle, c.Cmd, text)},
		field{"env", list(0, c.Env, text)},
		field{"user", optional(c.User, text)},
		field{"workingDir", optional(c.WorkingDir, text)},
		field{"volumes", list(yaml.FlowStyle, c.Volumes, text)})
}

func (t *Tools) node() *yaml.Node {
	return mapping(yaml.FlowStyle,
		field{"shell", optional(t.Shell, text)},
		field{"pipefail", optional(t.Pipefail, boolean)},
		field{"busybox", optional(t.BusyBox, text)},
		field{"gnu", optional(t.GNU, boolean)},
		field{"coreutils", optional(t.Coreutils, text)})
}

func (a *Accounts) node() *yaml.Node {
	var groups []field
	for _, name := range slices.Sorted(maps.Keys(a.Groups)) {
		groups = append(groups, field{name, number(a.Groups[name])})
	}
	return mapping(0,
		field{"complete", optional(a.Complete, boolean)},
		field{"users", list(0, a.Users, User.node)},
		field{"groups", optional(groups, func(all []field) *yaml.Node { return mapping(yaml.FlowStyle, all...) })})
}

func (u User) node() *yaml.Node {
	return mapping(yaml.FlowStyle,
		field{"name", text(u.Name)},
		field{"uid", number(u.UID)},
		field{"gid", number(u.GID)},
		field{"groups", list(yaml.FlowStyle, u.Groups, number)},
		field{"home", optional(u.Home, text)})
}

// field is a key of a mapping. It is left out when its value is nil.
type field struct {
	key   string
	value *yaml.Node
}

func mapping(style yaml.Style, fields ...field) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode, Style: style}
	for _, f := range fields {
		if f.value != nil {
			n.Content = append(n.Content, text(f.key), f.value)
		}
	}
	return n
}

// list is nil without items.
func list[T any](style yaml.Style, items []T, node func(T) *yaml.Node) *yaml.Node {
	if len(items) == 0 {
		return nil
	}
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
	for _, item := range items {
		n.Content = append(n.Content, node(item))
	}
	return n
}

// optional is nil for a zero value.
func optional[T any](value T, node func(T) *yaml.Node) *yaml.Node {
	if unlessZero(value) == nil {
		return nil
	}
	return node(value)
}

var plainText = memo.Regexp(`^([A-Za-z_/]|\d+\.\d+\.)[\w./:=+@-]*$`)

// text chooses the style itself: left to the encoder, some strings with line breaks do not read back.
func text(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: s}
	if !plainText().MatchString(s) || yaml.IsValueNonString(s) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func number(n int64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(n, 10)}
}

func boolean(b bool) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(b)}
}
