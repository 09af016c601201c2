package startup

import (
	"cmp"
	"path"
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
	if tool := wrappedTool(config); tool != "" && len(args) > 0 {
		return forwarded(shell.Supplied(tool, near), args)
	}
	supplied := config.Program()
	if len(args) == 0 {
		supplied = slices.Concat(supplied, config.Cmd)
	}
	for _, text := range supplied {
		argv = append(argv, shell.Supplied(text, near))
	}
	return append(argv, args...)
}

// wrappedTool returns the tool of an image such as curl's, whose entrypoint script only passes arguments on to it, or "".
func wrappedTool(config *image.Config) string {
	if len(config.Entrypoint) == 1 && strings.HasSuffix(config.Entrypoint[0], "entrypoint.sh") && len(config.Cmd) == 1 && shell.IsCommon(config.Cmd[0]) {
		return config.Cmd[0]
	}
	return ""
}

// forwarded returns what an entrypoint runs that puts its program before arguments which are no command.
func forwarded(program shell.Word, args []shell.Word) []shell.Word {
	switch first := args[0].Text; {
	case strings.HasPrefix(first, "-") || strings.Contains(first, "://"):
		return append([]shell.Word{program}, args...)
	case first == program.Text || path.Base(first) == "sh":
		return args
	default:
		return append([]shell.Word{shell.Supplied(shell.Unknown, program.At.Value)}, args...)
	}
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
