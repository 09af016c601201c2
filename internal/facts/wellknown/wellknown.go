// Package wellknown holds the names that are known by convention: of programs, files, variables and ports.
// A name proves nothing, so a list may only quiet a rule, raise a warning, or pick among repairs.
package wellknown

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/manifest"
)

// List is one list of names, by its key in wellknown.yaml.
type List string

// Programs whose arguments look like a mistake and are none.
const (
	// ReadsShellSyntax holds the programs that hand their arguments to a shell, or have operators such as && themselves.
	ReadsShellSyntax List = "readsShellSyntax"
	// TakesCommand holds the programs whose arguments are another command.
	TakesCommand List = "takesCommand"
	// TakesProgramNames holds the programs whose operands may be the names of other programs.
	TakesProgramNames List = "takesProgramNames"
	// TakesText holds the programs to which a lone space may be an argument.
	TakesText List = "takesText"
	// ExpandsVariables holds the programs that fill in ${NAME} themselves, or whose own language has $NAME.
	ExpandsVariables List = "expandsVariables"
	// AwkFields holds the variables by which awk picks a field, as in $(NF).
	AwkFields List = "awkFields"
	// ExpandsOptions holds the programs that may fill in ${NAME} in the value of an option.
	ExpandsOptions List = "expandsOptions"
	// ExpandedOptions holds the beginnings of the options in which an application fills in ${NAME}.
	ExpandedOptions List = "expandedOptions"
	// SplitsFlags holds the programs that take a flag and its value apart when they share an item.
	SplitsFlags List = "splitsFlags"
	// PassesAnyLogin holds the health checks that pass with any user name or password.
	PassesAnyLogin List = "passesAnyLogin"
	// RunsCode holds the shells and options, besides those that podmend models, that run an argument as code.
	RunsCode List = "runsCode"
	// ScriptNames holds the parts of a name that suggest a script, which may hand its arguments to a shell.
	ScriptNames List = "scriptNames"
	// ScriptNameArguments holds what is usually passed as $0 after the script of sh -c.
	ScriptNameArguments List = "scriptNameArguments"
)

// What the usual tools do.
const (
	// OnlyInShell holds the commands that no image has as a program.
	OnlyInShell List = "onlyInShell"
	// TakesFiles holds the tools whose operands are files, and that expand no pattern.
	TakesFiles List = "takesFiles"
	// Copies holds the tools that copy or move files.
	Copies List = "copies"
	// Unpacks holds the tools that fill a directory from an archive or repository.
	Unpacks List = "unpacks"
	// NamesDirectory holds the tools whose missing path is a directory, and not a file in one.
	NamesDirectory List = "namesDirectory"
	// ChangesAttributes holds the tools that change the owner or mode of a file.
	ChangesAttributes List = "changesAttributes"
	// LeavesFile holds the tools that a chmod usually follows.
	LeavesFile List = "leavesFile"
	// Checksums holds the tools that compare a file with a checksum.
	Checksums List = "checksums"
	// NeverSubcommand holds the tools whose names no other program takes for a subcommand.
	NeverSubcommand List = "neverSubcommand"
	// NeverFirstWord holds the further tools whose names begin no line of a message.
	NeverFirstWord List = "neverFirstWord"
	// Subcommands holds the usual verbs that are, or begin, a subcommand, even where a tool has that name.
	Subcommands List = "subcommands"
)

// Files and variables.
const (
	// FileEndings holds the endings that nobody gives to a directory.
	FileEndings List = "fileEndings"
	// UserVariables holds the variables that name the user to which an entrypoint changes.
	UserVariables List = "userVariables"
	// ScriptEndings holds the endings of scripts that are run as programs.
	ScriptEndings List = "scriptEndings"
	// ArchiveEndings holds the endings of archives.
	ArchiveEndings List = "archiveEndings"
	// PackageEndings holds the endings of packages and disk images, which may be meant for another machine.
	PackageEndings List = "packageEndings"
	// ScratchDirectories holds the names of directories that a program fills itself.
	ScratchDirectories List = "scratchDirectories"
	// SettingsNames holds the parts of a mount's name or path that suggest a ConfigMap.
	SettingsNames List = "settingsNames"
	// SecretNames holds the parts of a mount's name or path that suggest a Secret.
	SecretNames List = "secretNames"
	// OtherSystems holds the names of systems other than Linux in the assets of a release.
	OtherSystems List = "otherSystems"
	// OptionVariables holds the endings of variables that hold several arguments.
	OptionVariables List = "optionVariables"
	// AgentOptions holds the options that make a runtime load a file before the application.
	AgentOptions List = "agentOptions"
)

// Ports.
const (
	// UDPNames holds the parts of a port's name that speak of UDP.
	UDPNames List = "udpNames"
	// HTTPNames holds the parts of a port's name that speak of HTTP, even beside a word for UDP.
	HTTPNames List = "httpNames"
	// OverTCP holds the protocols of applications that run over TCP.
	OverTCP List = "overTCP"
	// BothProtocols holds the ports whose usual servers listen on TCP and UDP alike.
	BothProtocols List = "bothProtocols"
)

//go:embed wellknown.yaml
var text string

// bySource holds the names of each list under their sources.
var bySource = manifest.Table[map[List]map[string][]string](text)

var lists = sync.OnceValue(func() map[List][]string {
	all := map[List][]string{}
	for list, sources := range bySource() {
		for _, names := range sources {
			all[list] = append(all[list], names...)
		}
	}
	return all
})

// Has reports whether the name is on the list.
func (l List) Has(name string) bool {
	return slices.Contains(lists()[l], name)
}

// Within reports whether some name of the list is a part of the text.
func (l List) Within(text string) bool {
	return l.match(text, strings.Contains)
}

// Begins reports whether the text begins with some name of the list.
func (l List) Begins(text string) bool {
	return l.match(text, strings.HasPrefix)
}

// Ends reports whether the text ends with some name of the list.
func (l List) Ends(text string) bool {
	return l.match(text, strings.HasSuffix)
}

func (l List) match(text string, matches func(text, name string) bool) bool {
	return slices.ContainsFunc(lists()[l], func(name string) bool { return matches(text, name) })
}
