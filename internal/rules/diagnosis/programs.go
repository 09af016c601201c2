package diagnosis

import (
	_ "embed"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// programs is one entry of programs.yaml, which describes the fields.
type programs struct {
	Source                                                               string
	ShellSyntax, Command, ProgramNames, Variables, JoinedFlags, AnyLogin []string
}

//go:embed programs.yaml
var programTable string

var knownPrograms = manifest.Table[[]programs](programTable)

// trait returns a test for the programs that some entry lists under one key.
func trait(listed func(programs) []string) func(program string) bool {
	return func(program string) bool {
		return slices.ContainsFunc(knownPrograms(), func(p programs) bool { return slices.Contains(listed(p), program) })
	}
}

var (
	readsShellSyntax  = trait(func(p programs) []string { return p.ShellSyntax })
	takesCommand      = trait(func(p programs) []string { return p.Command })
	takesProgramNames = trait(func(p programs) []string { return p.ProgramNames })
	expandsVariables  = trait(func(p programs) []string { return p.Variables })
	splitsFlags       = trait(func(p programs) []string { return p.JoinedFlags })
	passesAnyLogin    = trait(func(p programs) []string { return p.AnyLogin })
)
