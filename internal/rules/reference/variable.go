package reference

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var variableRule = &rule.Rule{
	Name:   "variable-undefined",
	Family: "reference",
	Step:   finding.Run,
	Start:  checkVariables,
	Doc: rule.Doc{
		Finds: "A `$(NAME)` that the kubelet will not expand.",
		Why: "The kubelet expands `$(NAME)` in `command`, `args` and `env` only from the container's own `env` and `envFrom`, never from the image's variables, " +
			"and in `env` only from earlier entries. In an exec probe it knows only entries with a literal `value`, and in a hook none. " +
			"It leaves any other as it is, without a word.",
		Repair: "Moves the entry before its first use, or writes the name that is nearly the same. That is unsafe.",
		Limits: "It is a warning, since the program may not need the value, or may expand it itself. It is silent for a shell's command substitution, " +
			"an `envFrom` that is not known, the variables of Services and of known injectors, and in operators' templates. " +
			"It cannot see kustomize's `vars`, which are filled in after every function has run.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      env:
        - name: DB_URL
          value: postgres://$(DB_HOST)/api
        - name: DB_HOST
          value: db.example.com
`,
	},
}

const staysText = "The kubelet leaves the reference as it is, so the program gets that text and no value."

// variable is one $(NAME) in a field.
type variable struct {
	name string
	at   manifest.Span
}

var (
	referencePattern = memo.Regexp(`\$\$|\$\([A-Za-z_][-.\w]*\)`)
	// serviceVariable matches what only the kubelet would call a variable. A bare NAME_PORT is as often the user's own.
	serviceVariable = memo.Regexp(`_SERVICE_(HOST$|PORT($|_))|_PORT_\d+_(TCP|UDP|SCTP)|^KUBERNETES_PORT$`)
)

func variablesIn(field manifest.Value) iter.Seq[variable] {
	return func(yield func(variable) bool) {
		text := field.Text()
		if !strings.Contains(text, "$(") {
			return
		}
		for _, match := range referencePattern().FindAllStringIndex(text, -1) {
			start, end := match[0], match[1]
			if text[start:end] != "$$" && !yield(variable{text[start+len("$(") : end-len(")")], manifest.Span{Value: field, Start: start, End: end}}) {
				return
			}
		}
	}
}

// scope is one container's variables.
type scope struct {
	*rule.Pass
	c        *startup.Container
	entries  []manifest.Value
	reported map[string]bool
}

func checkVariables(p *rule.Pass, c *startup.Container) {
	if c.Omits(workload.Additions | workload.Parameters) {
		return
	}
	mentions := c.Mentions("$(")
	if !mentions && len(c.Runs) == 1 {
		return
	}
	s := &scope{Pass: p, c: c, entries: c.Env.Items()}
	if mentions {
		s.checkEnv()
		s.checkCommand()
	}
	for _, run := range c.Runs[1:] {
		s.checkHandler(run)
	}
}

// report tells of each variable once.
func (s *scope) report(v variable, f finding.Finding) {
	if s.reported[v.name] || s.failsAt(v) {
		return
	}
	if s.reported == nil {
		s.reported = map[string]bool{}
	}
	s.reported[v.name] = true
	f.Severity, f.At, f.Subject = finding.Warning, v.at, v.name
	s.Report(f)
}

// failsAt reports whether the walk has seen a step fail for this variable, which has a finding of its own.
func (s *scope) failsAt(v variable) bool {
	text := "$(" + v.name + ")"
	return slices.ContainsFunc(s.c.Runs, func(run *startup.Run) bool {
		return slices.ContainsFunc(run.Faults, func(f *shell.Fault) bool {
			return f.Word.At.Value == v.at.Value || slices.ContainsFunc(f.Path, func(dir string) bool { return strings.Contains(dir, text) })
		})
	})
}

func (s *scope) checkEnv() {
	var positions map[string]int
	for i, entry := range s.entries {
		for v := range variablesIn(entry.Get("value")) {
			if positions == nil {
				positions = s.positions()
			}
			switch first, inEnv := positions[v.name]; {
			case inEnv && first < i || s.mayComeFirst(v.name):
			case !inEnv:
				// A text of several lines is often a script, or a template for others.
				s.undefined(v, strings.Contains(v.at.Text(), "\n"))
			case first == i:
				s.report(v, finding.Finding{
					Problem: fmt.Sprintf("The value of %s uses $(%[1]s) itself, but the image's variables cannot be referred to.", v.name),
					Symptom: staysText, Advice: "Write out the image's value in its place.",
				})
			default:
				s.report(v, definedLater(v, i, s.entries[first]))
			}
		}
	}
}

// positions returns the first entry of each variable in env.
func (s *scope) positions() map[string]int {
	positions := make(map[string]int, len(s.entries))
	for i, entry := range slices.Backward(s.entries) {
		positions[entry.TextOf("name")] = i
	}
	return positions
}

// mayComeFirst reports whether a variable may be set before env is read: by envFrom, an injector or a Service.
func (s *scope) mayComeFirst(name string) bool {
	x := s.Inventory
	namespace := x.Namespace(s.Resource)
	for _, ref := range s.c.SourceRefs() {
		key, hasPrefix := strings.CutPrefix(name, ref.Field.Parent().TextOf("prefix"))
		if data := x.Data(ref.Kind, namespace, ref.Name); hasPrefix && (data == nil || !data.Complete || data.Has(key)) {
			return true
		}
	}
	if service, isPort := strings.CutSuffix(name, "_PORT"); isPort {
		if _, presence := x.Lookup(cluster.KindService, namespace, strings.ToLower(strings.ReplaceAll(service, "_", "-"))); presence == inventory.Present {
			return true
		}
	}
	return s.c.Walk.Injection.SetsEnv(name) || serviceVariable().MatchString(name)
}

func definedLater(v variable, position int, entry manifest.Value) finding.Finding {
	return finding.Finding{
		Problem: fmt.Sprintf("The value of %s uses $(%s), which is defined only after it.", v.at.Parent().TextOf("name"), v.name),
		Symptom: staysText, Otherwise: "Move its entry before this one.",
		Related: []finding.Related{{At: rule.At(entry.Get("name")), Note: "defined here"}},
		Repair:  rule.UnsafeRepair("move "+v.name+" before it", manifest.Insert(entry.Parent(), position, manifest.Copy(entry)), manifest.Delete(entry)),
	}
}

func (s *scope) checkCommand() {
	line := slices.Concat(s.c.Command.Items(), s.c.Args.Items())
	for i, item := range line {
		for v := range variablesIn(item) {
			if !s.c.Declares(v.name) && !s.mayComeFirst(v.name) {
				s.undefined(v, isScript(line, i))
			}
		}
	}
}

// undefined reports a variable that nothing sets. In a script, or in lower case, it may
// as well be a command or a program's own syntax, unless a variable has nearly its name.
func (s *scope) undefined(v variable, inScript bool) {
	var names []string
	for _, entry := range s.entries[:min(len(s.entries), maxCandidates)] {
		names = append(names, entry.TextOf("name"))
	}
	if slices.ContainsFunc(names, workload.IsPlaceholder) || workload.IsPlaceholder(s.c.Env.Text()+s.c.EnvFrom.Text()) {
		return
	}
	if wellknown.AwkFields.Has(v.name) {
		return
	}
	isUpperCase := v.name == strings.ToUpper(v.name)
	meant, isSlip := suggest.Nearest(v.name, names)
	isSlip = isSlip && meant != v.at.Parent().TextOf("name")
	if isMeantForKubelet := isSlip && isUpperCase || !inScript && (isSlip || isUpperCase); !isMeantForKubelet {
		return
	}
	f := finding.Finding{
		Problem: fmt.Sprintf("Container %s uses $(%s), which its env does not define.", s.c.Name, v.name),
		Symptom: staysText, Otherwise: "Define it in this container's env: the variables of its image and of other containers do not count.",
	}
	if inScript {
		f.Symptom = "The shell takes it for a command, and puts nothing in its place."
	}
	if isSlip {
		f.Repair = rule.UnsafeRepair("write $("+meant+")", manifest.Replace(v.at, "$("+meant+")"))
	}
	s.report(v, f)
}

var scriptOption = memo.Regexp(`^-[a-z]*c[a-z]*$`)

// isScript reports whether an item of a command line is probably run by a shell.
func isScript(line []manifest.Value, i int) bool {
	isShell := func(item manifest.Value) bool { return strings.HasSuffix(path.Base(item.Text()), "sh") }
	isOption := func(item manifest.Value) bool { return scriptOption().MatchString(item.Text()) }
	text := line[i].Text()
	return strings.Contains(text, "\n") ||
		slices.ContainsFunc(line[:i], isOption) && (strings.Contains(text, " ") || slices.ContainsFunc(line[:i], isShell))
}

// checkHandler judges an exec probe or a hook.
func (s *scope) checkHandler(run *startup.Run) {
	isProbe := s.c.Field.Has(string(run.Purpose))
	handler := s.c.Field.Get(string(run.Purpose))
	if !isProbe {
		handler = s.c.Field.Get("lifecycle", string(run.Purpose))
	}
	line := handler.Get("exec", "command").Items()
	for i, item := range line {
		for v := range variablesIn(item) {
			isLiteral := func(entry manifest.Value) bool { return entry.TextOf("name") == v.name && !entry.Has("valueFrom") }
			advice := fmt.Sprintf(`Run the command with sh -c, and write "$%s".`, v.name)
			switch {
			case isProbe && slices.ContainsFunc(s.entries, isLiteral):
			case !s.c.Declares(v.name):
				if !s.mayComeFirst(v.name) {
					s.undefined(v, isScript(line, i))
				}
			case isProbe:
				s.report(v, finding.Finding{
					Step:    finding.Probe,
					Problem: fmt.Sprintf("The %s uses $(%s), but in a probe the kubelet expands only variables with a literal value.", run.Purpose, v.name),
					Symptom: "The probe runs without the value, and may never pass.", Advice: advice,
				})
			default:
				s.report(v, finding.Finding{
					Problem: fmt.Sprintf("The %s hook uses $(%s), but the kubelet expands nothing in a hook.", run.Purpose, v.name),
					Symptom: "The hook runs without the value.", Advice: advice,
				})
			}
		}
	}
}
