package shell

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/vfs"
)

// missingOptions holds the options that a build of a tool lacks, each with those that do the same, or nil.
type missingOptions map[string][]string

//go:embed busybox.yaml
var busyBoxTable string

var gnuOnly = manifest.Table[map[string]missingOptions](busyBoxTable)

// Coreutils gave cp's --update a value in 9.3.
var oldCoreutilsCp = missingOptions{"--update=none": {"-n"}, "--update=all": {}, "--update=older": {"-u"}}

// refusesOption reports a fault for an option that this build of the tool does not have.
func (t *tool) refusesOption() bool {
	var missing missingOptions
	switch isBusyBox := t.isBusyBox(); {
	case isBusyBox == vfs.Yes:
		missing = gnuOnly()[t.call.Name()]
	case isBusyBox == vfs.No && t.call.Name() == "cp" && versionBefore(t.Facts.Tools.Coreutils, 9, 3):
		missing = oldCoreutilsCp
	default:
		return false
	}
	for i, w := range t.call.Words[1:] {
		if w.Text == "--" || t.mayTakeValue(t.call.Words[i].Text) {
			return false
		}
		if equivalent, refused := missing.find(w.Text); refused {
			t.targets = t.mentioned(t.call.Words[1:])
			t.report(Fault{Kind: Unsupported, Word: w, Detail: t.call.Name() + " " + w.Text, Equivalent: equivalent})
			return true
		}
	}
	return false
}

// mayTakeValue reports whether the argument after an option may be its value, as in grep -e -P.
func (t *tool) mayTakeValue(option string) bool {
	return option == "-e" || option == "-O" && t.call.Name() != "wget"
}

// mayDropSlash reports whether the tool may take "file/" for "file", as some of BusyBox's do.
func (t *tool) mayDropSlash() bool {
	return slices.Contains([]string{"cp", "mv", "rm", "install"}, t.call.Name()) && t.mayBeBusyBox() &&
		slices.ContainsFunc(t.call.Words[1:], func(w Word) bool {
			name := strings.TrimRight(w.Text, "/")
			return name != w.Text && t.look(w, true).Node == nil && t.look(w.part(name), false).Node != nil
		})
}

func (m missingOptions) find(argument string) (equivalent []string, found bool) {
	if equivalent, found = m[argument]; found {
		return equivalent, true
	}
	name, _, valued := strings.Cut(argument, "=")
	if equivalent, found = m[name+"="]; found && valued {
		return equivalent, true
	}
	equivalent, found = m[name]
	return equivalent, found
}

// mayBeBusyBoxBefore reports whether the running tool may be an applet of a BusyBox older than major.minor.
func (t *tool) mayBeBusyBoxBefore(major, minor int) bool {
	mayBeOlder := t.Facts == nil || t.Facts.Tools.BusyBox == "" || versionBefore(t.Facts.Tools.BusyBox, major, minor)
	return t.mayBeBusyBox() && mayBeOlder
}

// versionBefore reports whether a version such as 1.35.0 is known and older than major.minor.
func versionBefore(version string, major, minor int) bool {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		numbers = append(numbers, n)
	}
	return len(numbers) >= 2 && slices.Compare(numbers[:2], []int{major, minor}) < 0
}

// isApplet reports whether BusyBox has a tool that the model knows.
func isApplet(name string) bool {
	known := model(name) != nil || name == "env" || name == "sh"
	return known && !slices.Contains(lists().NotInBusyBox, name)
}
