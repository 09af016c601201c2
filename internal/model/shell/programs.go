package shell

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

//go:embed programs.yaml
var programTable string

// lists returns programs.yaml, which says what each means.
var lists = manifest.Table[struct {
	Observers          []string               `yaml:"observers"`
	Readers            []string               `yaml:"readers"`
	FileReaders        []string               `yaml:"fileReaders"`
	Inits              map[string][]string    `yaml:"inits"`
	StepDowns          []string               `yaml:"stepDowns"`
	OtherUserChangers  []string               `yaml:"otherUserChangers"`
	AccountTools       []string               `yaml:"accountTools"`
	Interpreters       map[string]interpreter `yaml:"interpreters"`
	NotInBusyBox       []string               `yaml:"notInBusyBox"`
	TLSHelpers         []string               `yaml:"tlsHelpers"`
	GitUpdates         []string               `yaml:"gitUpdates"`
	PackageDirectories []string               `yaml:"packageDirectories"`
	SpecialBuiltins    []string               `yaml:"specialBuiltins"`
	UnfollowedBuiltins []string               `yaml:"unfollowedBuiltins"`
	ShellVariables     []string               `yaml:"shellVariables"`
}](programTable)

type interpreter struct {
	Ending  string `yaml:"ending"`
	Options string `yaml:"options"`
}

// interpreted returns the file that a call such as python3 app.py cannot run without.
func (s *shell) interpreted(c *Call) (file Word, ok bool) {
	program, ok := lists().Interpreters[strings.TrimRight(c.Name(), "0123456789.")]
	if !ok {
		return Word{}, false
	}
	options := s.Cache.options.Get(program.Options, func() *regexp.Regexp { return regexp.MustCompile(program.Options) })
	for _, w := range c.Words[1:] {
		if program.Options == "" || !options.MatchString(w.Text) {
			return w, w.isOperand() && strings.HasSuffix(w.Text, program.Ending) && !strings.Contains(w.Text, "://")
		}
	}
	return Word{}, false
}
