package shell

import (
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

func TestGNUOnly(t *testing.T) {
	program, dir := testenv.Program(t, "busybox"), t.TempDir()
	complaint := regexp.MustCompile(`unrecognized|invalid option|doesn't allow an argument`)
	// Without operands an applet has nothing to work on, and still reads its options.
	refuses := func(applet, option string) bool {
		cmd := exec.Command(program, applet, option)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		return err != nil && complaint.Match(output)
	}
	for applet, table := range gnuOnly() {
		for option, equivalent := range table {
			if !refuses(applet, option) {
				t.Errorf("BusyBox has %s %s", applet, option)
			}
			if i := slices.IndexFunc(equivalent, func(other string) bool { return refuses(applet, other) }); i >= 0 {
				t.Errorf("BusyBox lacks %s %s, which stands for %s", applet, equivalent[i], option)
			}
		}
	}
}

func TestUnsupportedOptions(t *testing.T) {
	for _, test := range []struct {
		in                container
		coreutils, script string
		refused           bool
		equivalent        []string
	}{
		{busybox, "", "cp --update=none old a", true, []string{"-n"}},
		{busybox, "", "wget --progress=dot " + kit, true, []string{}},
		{busybox, "", "ln -s -r old a", true, nil},
		{busybox, "", "cp --update old a", false, nil},
		{busybox, "", "wget --user=me " + kit, false, nil},
		{busybox, "", "grep -e -P old", false, nil},
		{busybox, "", "rm -f -- --force", false, nil},
		{debian, "9.1", "cp --update=none old a", true, []string{"-n"}},
		{debian, "9.4", "cp --update=none old a", false, nil},
		{debian, "", "cp --update=none old a", false, nil},
	} {
		facts := test.in.facts()
		facts.Tools.Coreutils = test.coreutils
		faults := Run(test.in.processOf(facts), commandLine(t, "sh", "-c", test.script)).Faults
		if len(faults) > 0 != test.refused {
			t.Errorf("%+v: got %d faults", test, len(faults))
		} else if test.refused && (!slices.Equal(faults[0].Equivalent, test.equivalent) || faults[0].Equivalent == nil != (test.equivalent == nil)) {
			t.Errorf("%+v: got the equivalent %#v", test, faults[0].Equivalent)
		}
	}
}
