package startup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/workload"
)

// commandLine combines command and args with the image's entrypoint and default arguments.
func (c *Container) commandLine() []shell.Word {
	near := cmp.Or(existing(c.ImageField), existing(c.Field), c.Pod.Resource.Root())
	unknown := []shell.Word{shell.Supplied(shell.Unknown, near)}
	command, args := c.declared.words(c.Command, true), c.declared.words(c.Args, true)
	config := c.imageCommand()
	switch {
	case isNoList(c.Command) || isNoList(c.Args):
		return unknown
	case c.Script.Exists():
		if argv := c.scriptLine(command); argv != nil {
			return append(argv, args...)
		}
		return unknown
	case len(command) > 0 && c.Omits(workload.Defaults) && len(args) == 0:
		return append(command, unknown...) // The operator's own arguments stay.
	case len(command) > 0:
		return append(command, args...)
	case c.Omits(workload.Defaults) || config == nil:
		return append(unknown, args...)
	case c.Pod.Omits(workload.Parameters) && len(config.Program()) == 0:
		return append(unknown, args...) // Tekton puts the image's CMD before them.
	}
	if argv := imageLine(config, args, near); len(argv) > 0 {
		return argv
	}
	return unknown
}

// imageLine puts an image's entrypoint before args, or before its own default ones.
func imageLine(config *image.Config, args []shell.Word, near manifest.Value) (argv []shell.Word) {
	supplied := config.Program()
	if len(args) == 0 {
		supplied = slices.Concat(supplied, config.Cmd)
	}
	for _, text := range supplied {
		argv = append(argv, shell.FromImage(text, near))
	}
	return append(argv, args...)
}

func isNoList(v manifest.Value) bool {
	return v.Exists() && !v.IsList()
}

func existing(v manifest.Value) manifest.Value {
	if v.Exists() {
		return v
	}
	return manifest.Value{}
}

// scriptLine returns the command line that runs an operator's inline script, or nil if it is no shell's.
func (c *Container) scriptLine(command []shell.Word) []shell.Word {
	script := c.declared.word(c.Script, false)
	supply := func(texts ...string) {
		for _, text := range texts {
			command = append(command, shell.Supplied(text, c.Script))
		}
	}
	if line, _, _ := strings.Cut(script.Text, "\n"); len(command) == 0 && strings.HasPrefix(line, "#!") {
		supply(strings.Fields(line[2:])...)
	} else if len(command) == 0 {
		supply("/bin/sh", "-e")
	}
	if program := shell.Unwrapped(command); len(program) == 0 || !shell.IsShell(program[0].Text) {
		return nil
	}
	supply("-c")
	command = append(command, script)
	supply("script")
	return command
}
