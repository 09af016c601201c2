//go:build apiserver

package apiserver

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// The slips know JSON and the server's own OpenAPI document, and nothing of podmend.

// object is a JSON object, with numbers as float64.
type object = map[string]any

// schema is the part of an OpenAPI definition that tells fields and types.
type schema struct {
	Ref                  string `json:"$ref"`
	Type                 string
	Properties           map[string]*schema
	Items                *schema
	AdditionalProperties *schema
}

// place is a value in an object, and the way to change it.
type place struct {
	path   string
	value  any
	set    func(any)
	holder object // nil for an item of a list
	key    string
	above  *place
	schema *schema // nil where the server knows no such field
}

// slipper makes slips at random.
type slipper struct {
	*rand.Rand
	definitions map[string]*schema
	// seen holds the values of valid objects by their keys, and scalars all their scalars.
	seen    map[string][]any
	scalars []any
}

func newSlipper(seed uint64, definitions map[string]*schema, valid []object) *slipper {
	s := &slipper{Rand: rand.New(rand.NewPCG(seed, 0)), definitions: definitions, seen: map[string][]any{}}
	for _, o := range valid {
		for _, p := range s.places(o) {
			s.seen[p.key] = append(s.seen[p.key], p.value)
			if text, isText := p.value.(string); isText && isPlain(text) {
				s.scalars = append(s.scalars, text)
			}
		}
	}
	return s
}

// isPlain leaves out scripts and templates, whose marks would make a slip look like a value that is substituted later.
func isPlain(text string) bool { return len(text) < 80 && !strings.ContainsAny(text, "${<") }

func (s *slipper) resolve(of *schema) *schema {
	if of != nil && of.Ref != "" {
		return s.definitions[strings.TrimPrefix(of.Ref, "#/definitions/")]
	}
	return of
}

// places lists all below the root but its apiVersion and kind, which the client reads and the server does not.
func (s *slipper) places(root object) []*place {
	var all []*place
	var visit func(*place)
	visit = func(p *place) {
		all = append(all, p)
		known := orUnknown(p.schema)
		switch value := p.value.(type) {
		case object:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if p.above == nil && (key == "apiVersion" || key == "kind") {
					continue
				}
				field := known.Properties[key]
				if field == nil {
					field = known.AdditionalProperties
				}
				visit(&place{p.path + "." + key, value[key], func(v any) { value[key] = v }, value, key, p, s.resolve(field)})
			}
		case []any:
			for i := range value {
				visit(&place{fmt.Sprintf("%s[%d]", p.path, i), value[i], func(v any) { value[i] = v }, nil, "", p, s.resolve(known.Items)})
			}
		}
	}
	group, _, _ := strings.Cut(strings.TrimSuffix(root["apiVersion"].(string), "v1"), "/")
	if group == "" {
		group = "core"
	}
	visit(&place{value: root, schema: s.definitions[fmt.Sprintf("io.k8s.api.%s.v1.%s", group, root["kind"])]})
	return all[1:]
}

func orUnknown(known *schema) *schema {
	if known == nil {
		return &schema{}
	}
	return known
}

func pick[T any](s *slipper, from []T) T { return from[s.IntN(len(from))] }

func clone(value any) any {
	switch value := value.(type) {
	case object:
		copied := object{}
		for key, v := range value {
			copied[key] = clone(v)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, v := range value {
			copied[i] = clone(v)
		}
		return copied
	}
	return value
}

// slip is one way to change a place. It reports false where it does not apply.
type slip struct {
	name string
	make func(*slipper, *place) bool
}

var slips = []slip{
	{"omit", (*slipper).omit}, {"empty", (*slipper).empty}, {"misspell key", (*slipper).misspellKey}, {"misspell value", (*slipper).misspellValue},
	{"outdent", (*slipper).outdent}, {"indent", (*slipper).indent}, {"retype", (*slipper).retype}, {"repeat", (*slipper).repeat},
	{"odd value", (*slipper).oddValue}, {"borrow", (*slipper).borrow}, {"add field", (*slipper).addField},
}

// change returns a copy of an object with one slip, the slip's name and its place.
func (s *slipper) change(valid object) (changed object, name, path string) {
	changed = clone(valid).(object)
	for places := s.places(changed); ; {
		slip := pick(s, slips)
		for range 20 {
			if p := pick(s, places); slip.make(s, p) {
				return changed, slip.name, p.path
			}
		}
	}
}

func (s *slipper) omit(p *place) bool {
	delete(p.holder, p.key)
	return p.holder != nil
}

func (s *slipper) empty(p *place) bool {
	p.set(pick(s, []any{nil, nil, "", object{}, []any{}}))
	return true
}

func (s *slipper) misspell(word string) string {
	at := s.IntN(len(word))
	return pick(s, []string{
		word[:at] + word[at+1:], word[:at+1] + word[at:], strings.ToLower(word), strings.ToUpper(word[:1]) + word[1:], word + "s",
		word[:at] + pick(s, strings.Split("a_ ./-:X9", "")) + word[at:], word[:max(at-1, 0)] + word[at:at+1] + word[max(at-1, 0):at] + word[at+1:],
	})
}

func (s *slipper) misspellKey(p *place) bool {
	if !s.omit(p) {
		return false
	}
	p.holder[s.misspell(p.key)] = p.value
	return true
}

func (s *slipper) misspellValue(p *place) bool {
	text, _ := p.value.(string)
	if text == "" || !isPlain(text) {
		return false
	}
	p.set(s.misspell(text))
	return true
}

func (s *slipper) outdent(p *place) bool {
	for outer := p.above; p.holder != nil && outer != nil; outer = outer.above {
		if _, taken := outer.holder[p.key]; outer.holder != nil && !taken {
			outer.holder[p.key] = p.value
			return s.omit(p)
		}
	}
	return false
}

func (s *slipper) indent(p *place) bool {
	if p.holder == nil {
		return false
	}
	key := pick(s, slices.Sorted(maps.Keys(p.holder)))
	sibling := p.holder[key]
	if items, _ := sibling.([]any); len(items) > 0 {
		sibling = items[len(items)-1]
	}
	inner, isObject := sibling.(object)
	if !isObject || key == p.key {
		return false
	}
	inner[p.key] = p.value
	return s.omit(p)
}

func (s *slipper) retype(p *place) bool {
	others := []any{[]any{p.value}}
	switch value := p.value.(type) {
	case string:
		others = append(others, 8080.0, true, 1.5)
		if n, err := strconv.ParseFloat(value, 64); err == nil {
			others = []any{n}
		}
	case float64, bool:
		others = []any{fmt.Sprint(value)}
	case []any:
		others = value[:min(1, len(value))]
	}
	if len(others) > 0 {
		p.set(pick(s, others))
	}
	return len(others) > 0
}

func (s *slipper) repeat(p *place) bool {
	items, _ := p.value.([]any)
	if len(items) > 0 {
		p.set(append(items, clone(pick(s, items))))
	}
	return len(items) > 0
}

var (
	oddNumbers = []any{0.0, 1.0, 2.0, -1.0, 101.0, 644.0, 1000.0, 31000.0, 70000.0, 1e10}
	oddTexts   = []any{
		"Upper", "under_score", "two words", "-dash", "dot.", "a.b", "a/b", "/", "/abs", "../up", "7up", "80", "0%", "50%", "150%", "1Gi", "10GB", "-1",
		"None", "Never", "Always", "10.0.0.7", "é", strings.Repeat("long", 16), strings.Repeat("long", 64),
	}
)

func (s *slipper) oddValue(p *place) bool {
	switch value := p.value.(type) {
	case string:
		p.set(pick(s, pick(s, [][]any{oddTexts, s.scalars})))
	case float64:
		p.set(pick(s, oddNumbers))
	case bool:
		p.set(!value)
	default:
		return false
	}
	return true
}

// borrow takes what some valid object has under the same key.
func (s *slipper) borrow(p *place) bool {
	if p.key != "" {
		p.set(clone(pick(s, s.seen[p.key])))
	}
	return p.key != ""
}

// addField sets a field that the server knows, to a value of its type.
func (s *slipper) addField(p *place) bool {
	holder, isObject := p.value.(object)
	fields := orUnknown(p.schema).Properties
	if !isObject || len(fields) == 0 {
		return false
	}
	key := pick(s, slices.Sorted(maps.Keys(fields)))
	holder[key] = s.invent(key, fields[key])
	return true
}

func (s *slipper) invent(key string, of *schema) any {
	if seen := s.seen[key]; key != "" && len(seen) > 0 && s.IntN(3) > 0 {
		return clone(pick(s, seen))
	}
	switch of = s.resolve(of); of.Type {
	case "boolean":
		return s.IntN(2) == 0
	case "integer":
		return pick(s, oddNumbers)
	case "string":
		return pick(s, oddTexts)
	case "array":
		return []any{s.invent("", of.Items)}
	}
	invented := object{}
	if keys := slices.Sorted(maps.Keys(of.Properties)); len(keys) > 0 {
		key := pick(s, keys)
		invented[key] = s.invent(key, of.Properties[key])
	}
	return invented
}
