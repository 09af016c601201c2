package manifest

import (
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestValuesReadAsKubernetesDoes(t *testing.T) {
	r := mustParse(t, "base: &b {x: 1, z: 2}\nm: {<<: *b, z: 3}\nmode: 0400\nport: '80'\nflag: yes\nnone:\ntwice: 1\ntwice: 2\n").Resources()[0]
	for path, want := range map[string]int64{"m.x": 1, "m.z": 3, "mode": 256, "twice": 2} {
		if got, ok := find(r, path).Int(); !ok || got != want {
			t.Errorf("%s is %d, want %d", path, got, want)
		}
	}
	if _, ok := find(r, "port").Int(); ok {
		t.Error("a quoted number is a number")
	}
	if flag, _ := find(r, "flag").Bool(); !flag || find(r, "flag").IsString() {
		t.Error("yes is not true")
	}
	if none, absent := find(r, "none"), find(r, "port.a.b"); !none.IsNull() || none.Exists() || absent.IsNull() || absent.Exists() {
		t.Error("null and absent are mixed up")
	}
	var keys []string
	for key := range find(r, "m").Entries() {
		keys = append(keys, key)
	}
	if !slices.Equal(keys, []string{"z", "x"}) || !maps.Equal(maps.Collect(find(r, "m").Texts()), map[string]string{"z": "3", "x": "1"}) {
		t.Errorf("the keys are %q", keys)
	}
	if root := r.Root(); root.TextOf("m", "x") != "1" || !root.Has("m", "x") || root.Has("none") || (Value{}).Has("a") {
		t.Error("Has or TextOf differs from Get")
	}
}

func TestPath(t *testing.T) {
	v := mustParse(t, "a: [{}]\n").Resources()[0].Root().Get("a").Items()[0].Get("run.sh", "b", "\x1b")
	if got, want := v.Path(), `a[0]["run.sh"].b["\x1b"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPositionOutlivesEdits(t *testing.T) {
	r := mustParse(t, bom+"a: b\r\n---\r\nrun: >\r\n  é one\r\n  ü two three\r\nmap:\r\n  c: d\r\n").Resources()[1]
	edited, err := r.Apply(all(editText("run", "one", "a longer one"), set("map.new", Int(1)))(r)...)
	if err != nil {
		t.Fatal(err)
	}
	script := find(edited, "run")
	two := strings.Index(script.Text(), "two")
	for span, want := range map[Span]Position{
		{script, two, two + 3}:           {"in.yaml", 5, 5, 3, "  ü two three"},
		{Value: find(edited, "map.c")}:   {"in.yaml", 7, 6, 1, "  c: d"},
		{Value: find(edited, "map.new")}: {"in.yaml", 6, 1, 3, "map:"},
	} {
		if got := span.Position(); got != want {
			t.Errorf("%s is at %+v, want %+v", span.Path(), got, want)
		}
	}
	if got, want := script.Folds(), []int{strings.Index(script.Text(), " ü")}; !slices.Equal(got, want) {
		t.Errorf("the folds are %v, want %v", got, want)
	}
}

type decoded struct {
	Name    string
	Port    uint8
	On      *bool `yaml:"enabled"`
	Address netip.Addr
	Tags    map[string][]string
}

func TestDecode(t *testing.T) {
	var got decoded
	if err := mustParse(t, "{name: off, port: 0x10, enabled: yes, address: 192.0.2.1, tags: {a: [b]}}").Resources()[0].Root().Decode(&got); err != nil {
		t.Fatal(err)
	}
	if want := (decoded{"off", 16, new(true), netip.MustParseAddr("192.0.2.1"), map[string][]string{"a": {"b"}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for text, want := range map[string]string{
		"names: a":         `in.yaml:1:1: unknown key "names"; did you mean "name"?`,
		"name: 1.30":       "in.yaml:1:7: name must be a string, not a number; put it in quotes",
		"port: 256":        "in.yaml:1:7: port is out of range",
		"enabled: 'true'":  "in.yaml:1:10: enabled must be true or false, not a string",
		"tags: {a: b}":     "in.yaml:1:11: tags.a must be a list, not a string",
		"port: 1\nport: 2": "in.yaml:2:7: port is given twice",
		"[a]":              "in.yaml:1:1: the document must be a map, not a list",
	} {
		if err := mustParse(t, text).Resources()[0].Root().Decode(&decoded{}); fmt.Sprint(err) != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

func TestUnplacedValueNeedsNoResource(t *testing.T) {
	v := mustParse(t, "a: >\n  b\n  c\n").Resources()[0].Root().Unplaced().Get("a")
	if folds, copied := v.Folds(), Copy(v).node.text; folds != nil || copied != "b c\n" {
		t.Errorf("got the folds %v and the copy %q", folds, copied)
	}
}
