package generate

import (
	"fmt"
	"path"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// scripted is an image whose entrypoint script prepares for its application.
type scripted struct {
	image
	// needs are the variables that the script insists on, and reads those that it only heeds.
	needs, reads []string
}

func (s *scripted) variable(suffix string) string {
	return strings.ToUpper(s.appName()) + "_" + suffix
}

// drawScripted returns images whose scripts are put together from what real entrypoints do.
func drawScripted(d dice, count int) []scripted {
	var images []scripted
	for n := range count {
		name := pick(d, appNames...)
		s := scripted{image: image{app: "/usr/local/bin/" + name}}
		s.Base, s.User = pick(d, standin.Alpine, standin.DebianAdmin, standin.DebianAdmin), pick(d, "", "", "", "1000", "app")
		s.Name = fmt.Sprintf("%s/team/scripted-%d:%d.%d", standin.PublicRegistry, n, 1+d.IntN(4), d.IntN(20))
		s.Cmd = []string{name, "--config=" + s.configFile()}
		owner := users[s.User]
		s.Files = []standin.File{
			standin.Program(s.app, standin.Static),
			standin.Dir(path.Dir(s.configFile()), owner), {Path: s.configFile(), Mode: 0o644, Owner: owner, Text: "log: info\n"},
			standin.Text(s.dataDir()+"/config.template", "log: ${LOG}\n"),
			standin.Dir(s.stateDir(), 1000),
		}
		s.writeScript(d)
		images = append(images, s)
	}
	return images
}

func (s *scripted) writeScript(d dice) {
	var body []string
	for _, step := range []func(dice) string{s.requireVariable, s.renderConfig, s.prepareState, s.addAccount} {
		if d.chance(55) {
			body = append(body, s.placed(d, step(d), len(body)))
		}
	}
	if s.User == "" && d.chance(75) {
		body = append(body, s.stepDown(d))
	}
	steps := strings.Join(body, "\n")
	if steps != "" && d.chance(40) {
		steps = fmt.Sprintf("if [ \"$1\" = %s ]; then\n%s\nfi", s.appName(), steps)
	}
	shell := "#!/bin/sh\nset -e\n"
	if s.Base == standin.DebianAdmin {
		shell = pick(d, shell, "#!/bin/bash\nset -eo pipefail\n", "#!/usr/bin/env bash\nset -e\n")
	}
	options := pick(d, "", `if [ "${1#-}" != "$1" ]; then set -- `+s.appName()+` "$@"; fi`+"\n", `case "$1" in -*) set -- `+s.appName()+` "$@" ;; esac`+"\n")
	script := pick(d, "/docker-entrypoint.sh", "/usr/local/bin/start", "/entrypoint")
	s.Entrypoint = []string{script}
	s.Files = append(s.Files, standin.Script(script, shell+"die() { echo \"$*\" >&2; exit 1; }\n"+options+steps+"\nexec \"$@\"\n"))
}

// placed returns a step as it is, or what runs it from a function, a sourced file or a hook folder.
func (s *scripted) placed(d dice, step string, number int) string {
	switch d.IntN(6) {
	case 0:
		return fmt.Sprintf("step_%d() {\n%s\n}\nstep_%[1]d", number, step)
	case 1:
		library := fmt.Sprintf("%s/step-%d.sh", s.dataDir(), number)
		s.Files = append(s.Files, standin.Text(library, step+"\n"))
		return ". " + library
	case 2:
		hooks := fmt.Sprintf("/hooks-%d.d", number)
		s.Files = append(s.Files, standin.Script(hooks+"/10-step.sh", "#!/bin/sh\nset -e\ndie() { echo \"$*\" >&2; exit 1; }\n"+step+"\n"))
		return "for hook in " + hooks + `/*.sh; do "$hook"; done`
	default:
		return step
	}
}

func (s *scripted) requireVariable(d dice) string {
	name := s.variable(pick(d, "PASSWORD", "TOKEN", "DATABASE_URL"))
	s.needs = append(s.needs, name)
	return strings.ReplaceAll(pick(d,
		`: "${NAME:?must be set}"`,
		"if [ -z \"$NAME\" ]; then\n  echo \"NAME is not set\" >&2\n  exit 1\nfi",
		`[ -n "${NAME:-}" ] || die "set NAME"`,
		"if [ -n \"${NAME_FILE:-}\" ]; then NAME=$(cat \"$NAME_FILE\"); fi\ntest -n \"$NAME\" || die \"set NAME or NAME_FILE\"",
		"for name in NAME; do\n  eval \"value=\\${$name:-}\"\n  [ -n \"$value\" ] || die \"set $name\"\ndone",
	), "NAME", name)
}

func (s *scripted) renderConfig(d dice) string {
	level := s.variable("LOG")
	s.reads = append(s.reads, level)
	steps := []string{
		`sed "s/\${LOG}/${LEVEL:-info}/" TEMPLATE > CONFIG`,
		`if [ -n "$LEVEL" ]; then sed -i "s/^log:.*/log: $LEVEL/" CONFIG; fi`,
		"cat >> CONFIG <<EOF\nlevel: ${LEVEL:-info}\nEOF",
		`[ -s CONFIG ] || cp TEMPLATE CONFIG`,
		`if [ -w CONFIG ]; then echo "started: true" >> CONFIG; fi`,
	}
	if s.Base == standin.DebianAdmin {
		steps = append(steps, `LOG=${LEVEL:-info} envsubst < TEMPLATE > CONFIG`)
	}
	return strings.NewReplacer("TEMPLATE", s.dataDir()+"/config.template", "CONFIG", s.configFile(), "LEVEL", level).Replace(pick(d, steps...))
}

func (s *scripted) prepareState(d dice) string {
	dir := pick(d, s.stateDir(), s.stateDir(), "/tmp")
	return strings.ReplaceAll(pick(d,
		"mkdir -p DIR/cache DIR/logs",
		"[ -e DIR/.ready ] || touch DIR/.ready",
		`echo $$ > DIR/app.pid`,
		`scratch=$(mktemp -p DIR)`,
		"mkdir -p DIR/cache 2>/dev/null || echo \"no cache\"",
		"mkdir -p DIR/keys\nchmod 700 DIR/keys",
	), "DIR", dir)
}

// addAccount gives the process's user a name, or the application's user another id.
func (s *scripted) addAccount(d dice) string {
	s.reads = append(s.reads, "PUID")
	steps := []string{
		`if [ -n "$PUID" ]; then sed -i "s/^app:x:1000:/app:x:$PUID:/" /etc/passwd; fi`,
		`if [ -w /etc/passwd ] && ! grep -q ":$(id -u):" /etc/passwd; then echo "guest:x:$(id -u):0::/:/bin/sh" >> /etc/passwd; fi`,
	}
	if s.Base == standin.DebianAdmin && s.User == "" {
		steps = append(steps, `id worker >/dev/null 2>&1 || useradd -M -u "${PUID:-1500}" worker`)
	}
	return pick(d, steps...)
}

// stepDown hands the state to the application's user, and becomes that user.
func (s *scripted) stepDown(d dice) string {
	chown := strings.ReplaceAll(pick(d, "", "chown -R app:app DIR", "chown app DIR || true", `find DIR ! -user app -exec chown app '{}' +`), "DIR", s.stateDir())
	become := `exec su app -c "exec /usr/local/bin/$*"` // su sets another PATH.
	if s.Base == standin.DebianAdmin {
		become = pick(d, `exec gosu app "$@"`, `exec setpriv --reuid=1000 --regid=1000 --clear-groups "$@"`, `exec chroot --userspec=1000:1000 / "$@"`)
	}
	if d.chance(30) {
		return chown + "\n" + become
	}
	return fmt.Sprintf("if %s; then\n%s\n%s\nfi", pick(d, `[ "$(id -u)" = 0 ]`, `[ "$(id -u)" -eq 0 ]`, `test "$(id -u)" = '0'`), chown, become)
}
