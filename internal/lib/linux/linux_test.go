package linux

import "testing"

func TestWithin(t *testing.T) {
	for _, test := range []struct {
		name, dir string
		want      bool
	}{
		{"/usr/bin", "/usr", true},
		{"/usr", "/usr", true},
		{"/usr", "/", true},
		{"/usr2", "/usr", false},
		{"/", "/usr", false},
	} {
		if got := Within(test.name, test.dir); got != test.want || WithinAny(test.name, "/opt", test.dir) != got {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
