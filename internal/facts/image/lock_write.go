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
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/lib/memo"
)

const lockHeader = `# Written by podmend lock.
apiVersion: %s
kind: %s
metadata:
  name: %s
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  images:%s
`

// LockName names a new lock after the workloads that it is for. So two bases of one
// kustomization can each hold a lock, and a change of images leaves the name alone.
func LockName(workloads []string) string {
	ids := slices.Compact(slices.Sorted(slices.Values(workloads)))
	return fmt.Sprintf("podmend-lock-%.5x", sha256.Sum256([]byte(strings.Join(ids, "\n"))))
}

// Marshal writes l as an ImageLock. The same facts give the same bytes.
func (l Lock) Marshal() ([]byte, error) {
	name, err := yaml.Marshal(text(cmp.Or(l.Name, LockName(nil))))
	if err != nil {
		return nil, fmt.Errorf("encoding the lock's name: %w", err)
	}
	empty := ""
	if len(l.Images) == 0 {
		empty = " []"
	}
	out := fmt.Appendf(nil, lockHeader, lockAPIVersion, lockKind, bytes.TrimSpace(name), empty)
	byName := func(a, b Entry) int { return cmp.Compare(a.Ref.String(), b.Ref.String()) }
	for i, e := range slices.SortedStableFunc(slices.Values(l.Images), byName) {
		entry, err := yaml.Marshal(list(0, []entrySpec{e.spec()}, entrySpec.node))
		if err != nil {
			return nil, fmt.Errorf("encoding the lock of %s: %w", e.Ref, err)
		}
		// Git merges changes to two entries only if a line between them stays as it is.
		if i > 0 {
			out = append(out, '\n')
		}
		for line := range bytes.Lines(entry) {
			if len(line) > 1 {
				out = append(out, "  "...)
			}
			out = append(out, line...)
		}
	}
	return out, nil
}

// spec says once what all platforms of e share.
func (e Entry) spec() entrySpec {
	spec := entrySpec{Name: e.Ref.String(), Digest: e.Digest, Published: e.Published}
	if len(e.Platforms) == 0 {
		return spec
	}
	spec.Detailed = e.Detailed()
	own := make([]factsSpec, len(e.Platforms))
	files := make([][]statement, len(e.Platforms))
	holders := map[statement]int{}
	for i, f := range e.Platforms {
		own[i] = factsSpec{Config: f.Config, Tools: unlessZero(f.Tools), Accounts: unlessZero(f.Accounts), Scripts: f.Files.scripts()}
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
		Scripts:  hoistScripts(own),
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

// hoistScripts takes out of all specs the scripts that are the same in each.
func hoistScripts(specs []factsSpec) map[string]string {
	shared := maps.Clone(specs[0].Scripts)
	for _, spec := range specs {
		maps.DeleteFunc(shared, func(path, text string) bool {
			own, has := spec.Scripts[path]
			return !has || own != text
		})
	}
	for _, spec := range specs {
		for path := range shared {
			delete(spec.Scripts, path)
		}
	}
	return shared
}

func (spec entrySpec) node() *yaml.Node {
	platforms := list(0, spec.Platforms, func(p platformSpec) *yaml.Node {
		return mapping(0, append([]field{{"arch", text(p.Arch)}}, p.Own.fields()...)...)
	})
	head := []field{
		{"name", text(spec.Name)},
		{"digest", optional(spec.Digest, text)},
		{"absent", optional(string(spec.Published.Absent), text)},
		{"nearest", optional(spec.Published.Nearest, text)},
		{"private", optional(spec.Published.Private, boolean)},
		{"index", optional(spec.Published.Index, boolean)},
		{"builds", list(yaml.FlowStyle, spec.Published.Builds, text)},
		{"detailed", optional(spec.Detailed, boolean)},
	}
	return mapping(0, slices.Concat(head, spec.Shared.fields(), []field{{"platforms", platforms}})...)
}

func (spec factsSpec) fields() []field {
	var scripts []field
	for _, path := range slices.Sorted(maps.Keys(spec.Scripts)) {
		// YAML has no way to write other bytes as text.
		if utf8.ValidString(path) {
			scripts = append(scripts, field{path, block(spec.Scripts[path])})
		}
	}
	return []field{
		{"config", optional(spec.Config, (*Config).node)},
		{"tools", optional(spec.Tools, (*Tools).node)},
		{"accounts", optional(spec.Accounts, (*Accounts).node)},
		{"files", optional(spec.Files, literal)},
		{"scripts", optional(scripts, func(all []field) *yaml.Node { return mapping(0, all...) })},
	}
}

func (c *Config) node() *yaml.Node {
	return mapping(0,
		field{"entrypoint", list(yaml.FlowStyle, c.Entrypoint, text)},
		field{"cmd", list(yaml.FlowStyle, c.Cmd, text)},
		field{"env", list(0, c.Env, text)},
		field{"user", optional(c.User, text)},
		field{"workingDir", optional(c.WorkingDir, text)},
		field{"volumes", list(yaml.FlowStyle, c.Volumes, text)},
		field{"ports", list(yaml.FlowStyle, c.Ports, func(p Port) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: p.String()} })})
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

// blockText matches lines that a literal block holds as they are, with no indicator in its header but the bar.
var blockText = memo.Regexp(`^[!-~]([\t\n -~\pL\pP]*[!-~])?\n$`)

// block writes a text line by line where it can, so that a diff shows what changed in it.
func block(s string) *yaml.Node {
	if !blockText().MatchString(s) {
		return text(s)
	}
	return literal(s)
}

func literal(s string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Value: s}
}

func number(n int64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(n, 10)}
}

func boolean(b bool) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(b)}
}
