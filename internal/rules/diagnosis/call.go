package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
)

func IsCopy(call *shell.Call) bool {
	return slices.Contains([]string{"cp", "mv", "install"}, call.Name())
}

func TakesDirectory(call *shell.Call) bool {
	return call.Name() == "cd" || slices.ContainsFunc(call.Words, func(w shell.Word) bool { return w.IsOption() && strings.ContainsAny(w.Text, "rRa") })
}

// intoDirectory reports whether a copy has several sources, so that its last word is a directory.
func intoDirectory(call *shell.Call) bool {
	operands := slices.DeleteFunc(slices.Clone(call.Words), shell.Word.IsOption)
	return IsCopy(call) && (len(operands) > 3 || len(operands) == 3 && operands[1].Globbed)
}

func Absolute(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

func AddsExecute(mode string) bool {
	return strings.HasSuffix(mode, "+x") || slices.Contains([]string{"755", "555", "775", "777"}, strings.TrimPrefix(mode, "0"))
}
