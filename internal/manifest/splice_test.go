package manifest

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// find follows a path such as a.0.b.
func find(r *Resource, path string) Value {
	v := r.Root()
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			v = v.Items()[i]
		} else {
			v = v.Get(step)
		}
	}
	return v
}

// editAt makes an edit once there is a resource to make it in.
type editAt func(*Resource) Edit

func set(path string, to Literal) editAt {
	return func(r *Resource) Edit { return Set(find(r, path), to) }
}

func remove(path string) editAt { return func(r *Resource) Edit { return Delete(find(r, path)) } }

func unfold(path string) editAt { return func(r *Resource) Edit { return Unfold(find(r, path)) } }

func rename(path, key string) editAt {
	return func(r *Resource) Edit { return Rename(find(r, path), key) }
}

func enlist(path string) editAt { return func(r *Resource) Edit { return Enlist(find(r, path)) } }

func insert(path string, index int, item Literal) editAt {
	return func(r *Resource) Edit { return Insert(find(r, path), index, item) }
}

func editText(path, old, words string) editAt {
	return func(r *Resource) Edit {
		v := find(r, path)
		at := strings.Index(v.Text(), old)
		return Replace(Span{v, at, at + len(old)}, words)
	}
}

func all(edits ...editAt) func(*Resource) []Edit {
	return func(r *Resource) (made []Edit) {
		for _, edit := range edits {
			made = append(made, edit(r))
		}
		return made
	}
}

func TestSplice(t *testing.T) {
	x, named := String("x"), Map(Pair{"name", String("x")}, Pair{"keys", List(Int(1))})
	for _, tc := range []struct {
		name, marked string
		edits        func(*Resource) []Edit
	}{
		{"a value keeps its comment", "a:  «b¦x»   # why\n", all(set("a", x))},
		{"a string keeps its quotes", "a: '«b¦x»'\nc: \"«d¦x»\"\n", all(set("a", x), set("c", x))},
		{"a number sheds them", "a: «\"80\"¦80» # why\n", all(set("a", Int(80)))},
		{"strings that look typed", "a: [b«¦, \"on\", \"80\"»]\n", all(insert("a", 1, String("on")), insert("a", 1, String("80")))},
		{"a mode", "a: «420¦0755»\n", all(set("a", Octal(0o755)))},
		{"a mode in JSON", `{"a": «420¦493»}`, all(set("a", Octal(0o755)))},
		{"the same value", "a: 0x10\nb: 'x'\n", all(set("a", Int(16)), set("b", x))},
		{"under a null", "a: # why«¦\n  b:\n    c: x»\nd:« ~¦\n- x»\n", all(set("a.b.c", x), insert("d", 0, x))},
		{"into an empty one", "a:« {}¦\n  b: x»\nc:« []¦\n- x»\n", all(set("a.b", x), insert("c", 0, x))},
		{"the file's indentation", "a:\n    b:\n        -   c«¦\n    d:\n        name: x\n        keys:\n            -   1»\n", all(set("a.d", named))},
		{"above an item's comment", "a:\n«¦- x\n»# about b\n- b\n", all(insert("a", 0, x))},
		{"after a block at the end", "a: «|¦|-»\n  b«¦\nc: x»", all(set("c", x))},
		{"a key goes", "a: 1\n«b:\n  c: 2 # why\n¦»# next\nd: 3\n", all(remove("b"))},
		{"the key beside a dash goes", "a:\n- «b: 1\n  ¦»c: 2\n", all(remove("a.0.b"))},
		{"a key is renamed", "«a¦x»: # why\n  - '«b¦x»':  c\nd: {«e¦z»: 1}\n", all(rename("a", "x"), rename("a.0.b", "x"), rename("d.e", "z"))},
		{"a key is renamed in JSON", `{"«a¦x»": «1¦2»}`, all(rename("a", "x"), set("a", Int(2)))},
		{"a map gets its dash", "a:\n  # why\n  «  ¦- »b: 1 # why\n\n    c: 2\n", all(enlist("a"))},
		{"a map with no room for a dash", "a:\n« b: 1¦- b: 1»\nc: «{d: 1}¦[{d: 1}]»\n", all(enlist("a"), enlist("c"))},
		{"the last item goes", "a:«\n- b¦ []»\nc: d\n", all(remove("a.0"))},
		{"flow items go", "a: [«b, ¦»c«, d¦»]\n", all(remove("a.0"), remove("a.2"))},
		{"flow over lines", "a: [\n  \"b\", # why«¦\n  \"x\",»\n]\n", all(insert("a", 1, x))},
		{"words in a block", "a: |\n  curl «¦-f »u\n  «mv¦cp» a b \n", all(editText("a", "u\n", "-f u\n"), editText("a", "mv", "cp"))},
		{"a line in a block", "a: |\n    «¦set -e\n    »b\n", all(editText("a", "", "set -e\n"))},
		{"a line in a folded block", "a: >\n  «¦set -e\n\n  »b\n  c\n", all(editText("a", "", "set -e\n"))},
		{"unfolding", "a: «>¦|»- # why\n  b\n  c\n", all(unfold("a"))},
		{"unfolding a plain scalar", "a:\n- «b\n  c # why¦|- # why\n  b\n  c»\n", all(unfold("a.0"))},
		{"unfolding in flow style", "a: [«b\n  c¦\"b\\nc\"»]\n", all(unfold("a.0"))},
		{"words that need quotes", "a: «b c¦\"b #c\"» # why\n", all(editText("a", "c", "#c"))},
		{"words in single quotes", "a: 'it''s «b¦''$(x)''»'\n", all(editText("a", "b", "'$(x)'"))},
		{"words in double quotes", `a: "\u00e9 «b¦\"\n\u001b\\»"`, all(editText("a", "b", "\"\n\x1b\\"))},
		{"an escape in a block", "a: «|\n  b¦\"\\u001b\\n\"»\n", all(editText("a", "b", "\x1b"))},

		{"an anchor with all its users", "a: &p {b: «c¦x»}\nd: *p\ne: {<<: *p}\n", all(set("a.b", x), set("d.b", x), set("e.b", x))},
		{"an anchor with no user", "a: &p «b¦x»\n", all(set("a", x))},
		{"one user of an anchor", "a: &p {b: c}\nd: «*p¦{b: x}»\n", all(set("d.b", x))},
		{"one user of a merge key", "a: &p {b: c}\nd:\n  <<: *p«¦\n  b: x»\n", all(set("d.b", x))},
		{"a merged key goes", "a: &p {b: c, e: f}\nd:\n  «<<: *p¦e: f»\n", all(remove("d.b"))},
		{"a key that the merging map overrides", "a: &p {b: «c¦x»}\nd: {<<: *p, b: e}\n", all(set("a.b", x))},
	} {
		t.Run(tc.name, func(t *testing.T) { checkMarked(t, tc.marked, tc.edits) })
	}
}

func TestApplyRefuses(t *testing.T) {
	x := String("x")
	for _, tc := range []struct {
		name, text string
		edits      func(*Resource) []Edit
		want       error
	}{
		{"an anchor with another user", "a: &p {b: c}\nd: *p\n", all(set("a.b", x)), ErrShared},
		{"an anchor that is merged", "a: &p {b: c}\nd: {<<: *p}\n", all(set("a.e", x)), ErrShared},
		{"an anchor that would dangle", "a: [&p b]\nd: *p\n", all(remove("a")), ErrShared},
		{"an anchor of another item", "kind: List\nitems:\n- a: &p {b: c}\n- a: *p\n", all(set("a.b", x)), ErrShared},
		{"a repeated key", "a: {b: 1}\na: {b: 2}\n", all(set("a.b", x)), ErrAmbiguous},
		{"words in a repeated key", "a: b\na: longer\n", all(editText("a", "er", "x")), ErrAmbiguous},
		{"a key before its merge key", "a: &p {b: c}\nd: {b: e, <<: *p}\n", all(set("d.b", x)), ErrAmbiguous},
		{"a value and its part", "a: {b: c}\n", all(set("a", x), set("a.b", x)), ErrConflict},
		{"words that overlap", "a: bcd\n", all(editText("a", "bc", "x"), editText("a", "cd", "x")), ErrConflict},
		{"two keys renamed to one", "a: 1\nb: 2\n", all(rename("a", "x"), rename("b", "x")), ErrConflict},
		{"a new key that is also set", "a: 1\n", all(rename("a", "x"), set("x", x)), ErrConflict},
		{"a merged key renamed", "a: &p {b: c}\nd: {<<: *p}\n", all(rename("d.b", "x")), ErrShared},
		{"a key in a list", "a: [b]\n", all(set("a.c", x)), errShape},
		{"a key in a string", "a: b\n", all(set("a.c", x)), errShape},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := mustParse(t, tc.text).Resources()[0]
			if _, err := r.Apply(tc.edits(r)...); !errors.Is(err, tc.want) {
				t.Errorf("got %v, want %v", err, tc.want)
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		"a: b\n", "a: 'b'\n", "a: \"b\"\n", "a: |-\n  b\n", "a: >-\n  b\n", "a: |-\r\n  b\r\n", "a: |-\n  b", "{a: b}\n", `{"a":"b"}`, "a: |-\n  b\n # c\n",
	} {
		for _, words := range awkward {
			for _, edit := range []editAt{set("a", String(words)), editText("a", "b", words)} {
				out := rewrite(t, text, all(edit))
				if got := modelOf(t, out)[0].(object); len(got) != 1 || got["a"] != words {
					t.Errorf("%q in %q gave %q", words, text, out)
				}
				if strings.ContainsAny(out, "\x1b\x00\x7f") {
					t.Errorf("%q holds a control character", out)
				}
			}
		}
	}
}

func TestChangesNameTheirLines(t *testing.T) {
	r := mustParse(t, "---\né: [b, c]\nd: e\nf: g\n").Resources()[0]
	edited, err := r.Apply(all(set("é.0", String("x")), set("é.1", String("z")), remove("f"))(r)...)
	if err != nil {
		t.Fatal(err)
	}
	want := []TextChange{
		{Start: 9, End: 13, Text: "x, z", Line: 2, Column: 5, EndLine: 2, EndColumn: 9, OldLines: "é: [b, c]\n", NewLines: "é: [x, z]\n"},
		{Start: 20, End: 25, Line: 4, Column: 1, EndLine: 5, EndColumn: 1, OldLines: "f: g\n"},
	}
	if got := edited.Changes(); !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestEditsHideSecrets(t *testing.T) {
	r := mustParse(t, "kind: Secret\ntype: a\nstringData: {key: hunter2}\n").Resources()[0]
	for _, e := range all(set("stringData.key", String("hunter3")), remove("stringData"), editText("stringData.key", "hunter", "hunted"))(r) {
		if shown := e.Before() + e.After() + e.At().Position().Source; strings.Contains(shown, "hunte") {
			t.Errorf("shown: %s", shown)
		}
	}
	if e := set("type", List(String("b")))(r); e.Before() != "a" || e.After() != "[b]" {
		t.Errorf("got %q and %q", e.Before(), e.After())
	}
}
