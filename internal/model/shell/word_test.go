package shell

import (
	"slices"
	"testing"
)

// TestRewrite edits the word of a command line's first fault. No result means that it cannot be edited.
func TestRewrite(t *testing.T) {
	inline := func(script string) []string { return []string{"sh", "-c", script} }
	for _, test := range []struct{ argv, texts, want []string }{
		{[]string{"cp", "gone", "a"}, []string{"a b"}, []string{"cp", "a b", "a"}},
		{[]string{"cp", "gone", "a"}, []string{"-r", "dir"}, []string{"cp", "-r", "dir", "a"}},
		{[]string{"cp", "gone", "a"}, nil, []string{"cp", "a"}},
		{inline("echo é; cp gone  a # gone"), []string{"old"}, inline("echo é; cp old  a # gone")},
		{inline(`cp "$DEST"/gone a`), []string{"it's; here"}, inline(`cp "it's; here" a`)},
		{inline("cp gone a"), nil, inline("cp a")},
		{inline("X=$(cat gone)"), []string{"old"}, inline("X=$(cat old)")},
		{inline("sh -c 'cp gone a'"), []string{"old"}, inline("sh -c 'cp old a'")},

		{inline("sh -c 'cp gone a'"), []string{"a b"}, nil},
		{inline(`sh -c "cp gone $DEST"`), []string{"old"}, nil},
		{inline("X='gone lost'; cat $X"), []string{"old"}, nil},
		{inline("for X in gone old; do cat /vol/$X; done"), []string{"old"}, nil},
		{inline(`f() { Y=$1; cat "$Y"; }; f gone; f old`), []string{"old"}, nil},
		{inline("cp gone a"), []string{"$(HOME)"}, nil},
		{inline("cp gone a"), []string{"a\nb"}, nil},
		{[]string{"cp", "gone", "a"}, []string{"\x1b[0m"}, nil},
	} {
		argv := commandLine(t, test.argv...)
		var got []string
		if edits, ok := Run(debian.process(), argv).Faults[0].Word.Rewrite(test.texts...); ok {
			edited, err := argv[0].At.Resource().Apply(edits...)
			if err != nil {
				t.Fatal(err)
			}
			for _, item := range edited.Root().Get("command").Items() {
				got = append(got, item.Text())
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q with %q: got %q, want %q", test.argv, test.texts, got, test.want)
		}
	}
}

func TestAWordKnowsWhereItCameFrom(t *testing.T) {
	f := debian.run(t, "true\ntrue && cp \"$TOOLS\"/*.so .").Faults[0]
	if w := f.Word; w.Text != "/*.so" || w.Source() != `"$TOOLS"/*.so` || !w.Globbed || !slices.Equal(w.Unset, []string{"TOOLS"}) {
		t.Errorf("got %+v", w)
	}
	if f.Call.Name() != "cp" || f.Call.Statement().At.Start != len("true\n") || f.Call.Script.Dialect != Dash {
		t.Errorf("got the call %+v", f.Call)
	}
}

func TestUnsetVariablesAreTracedThroughAssignments(t *testing.T) {
	if got := debian.run(t, `export A=/app/$VERSION; B=$A/gone; cat "$B"`).Faults[0].Word.Unset; !slices.Equal(got, []string{"VERSION"}) {
		t.Errorf("got %q", got)
	}
}

func TestUnwrapped(t *testing.T) {
	for want, argv := range map[string][]string{
		"app":  {"/sbin/tini", "-g", "--", "env", "A=b", "nohup", "app", "serve"},
		"env":  {"env", "-i", "app"},
		"tini": {"tini", "--"},
	} {
		if got := Unwrapped(commandLine(t, argv...))[0].Text; got != want {
			t.Errorf("%q runs %s, want %s", argv, got, want)
		}
	}
}
