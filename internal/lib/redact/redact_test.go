package redact

import "testing"

func TestHide(t *testing.T) {
	secrets := New("hunter2", "hunter2-and-more", "pw", "p!", "", "first-line\nsecond \"line\"\n", "\xff")
	for text, want := range map[string]string{
		"--password=hunter2x":           "--password=(hidden)x",
		"hunter2-and-more":              "(hidden)",
		"`hunter2...`":                  "`(hidden)`",
		"[pw pw p!] upward":             "[(hidden) (hidden) (hidden)] upward",
		`"first-line\nsecond \"line\""`: `"(hidden)"`,
		"no first-line here":            "no (hidden) here",
		"/bin/hunter2-and-m…, first-l…": "/bin/(hidden)…, (hidden)…",
		"hunt…":                         "hunt…",
		"nothing":                       "nothing",
	} {
		if got := secrets.Hide(text); got != want || secrets.In(text) != (text != want) {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if (Secrets{}).In("anything") {
		t.Error("the empty set holds something")
	}
}
