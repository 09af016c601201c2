package shell

import (
	"math/rand/v2"
	"regexp"
	"slices"
)

// grammar generates scripts. It knows nothing of the model. A symbol is written
// «so», a choice that is listed twice is twice as likely, and the first choice is the plainest.
var grammar = map[string][]string{
	"script": {"«lines»", "«lines»", "set -e\n«lines»", "set -e\n«lines»", "«options»\n«lines»", "«step» && «step» && «step»"},
	"lines":  {"«line»", "«line»\n«line»", "«line»; «line»\n«line»", "«line»\n«line»\n«line»\n«line»"},
	"line":   {"«step»", "«step»", "«step»", "«step»", "«step»", "«step»", "«compound»", "«compound»", "«state»", "«state»"},
	"options": {
		"set -eu", "set -u", "set -ex", "set -euo pipefail", "set -o errexit", "set -e; set +e", "set -f", "set -m",
	},
	"compound": {
		"«step» && «line»", "«step» || «line»", "«step» || true", "«test» && «line»", "«test» || «line»", "«step» && «step» || «step»",
		"! «step»", "{ «lines»; }", "( «lines» )", "{ «print»; «print»; } > «new»", "«step» || exit «number»", "«step» 2>/dev/null",
		"if «test»; then «lines»; fi", "if «test»; then «line»; else «line»; fi", "if «step»; then «line»; elif «test»; then «line»; fi",
		"if ! «step»; then exit 1; fi", "«step» >/dev/null 2>&1", "«step»; echo $? > «new»",
		"for X in «word» «word»; do «lines»; done", "for X in «glob»; do cp \"$X\" «dir»; done", "for X in a b; do «test» && «jump»; «step»; done",
		"N=0; while [ $N -lt 2 ]; do N=$((N+1)); «step»; done", "until «test»; do «step»; break; done",
		"case «word» in «pattern») «line»;; «pattern»|«pattern») «line»;; *) «line»;; esac",
		"f() { «step»; «step»; }; f «word»", "g() { local X=«word»; «step» || return «number»; «step»; }; g «word» «word»",
		"h() { «step»; «step»; }; h || «step»", "trap 'touch trapped' EXIT; «line»", "«bashism»",
		"sh -c 'mkdir \"$1\" && touch \"$1/$X\"' sh «new»", "X=«word» sh -ec 'echo \"$X\" > a; cat b'", "eval 'touch $X'",
		"«step» | «step»", "«print» | while read -r X; do «step»; done", "{ «step»; «print»; } 2> «new»", "«step» > «new» 2>&1", "( «state»; «step» )",
		"for X in $(«print»); do «step»; done", "echo \"$(«step»; «state»; «print»)\" > «new»", "set -- a b; for X; do «step»; shift; done",
		"until «step»; do [ -n \"$N\" ] && break; N=1; done", "trap 'exit «number»' EXIT", "«entrypoint»", "«entrypoint»", "«entrypoint»", "«entrypoint»", "«entrypoint»", "«entrypoint»", "{ sh -e <<'EOF'\n«state»; touch a; cat b\nEOF\n}",
	},
	// These are the habits of images' entrypoints.
	"entrypoint": {
		"«as» «change»", "«as» «change»", "exec «as» «change»", "if [ \"$(id -u)\" = 0 ]; then «as» «change»; else «step»; fi",
		"su -c 'touch a; cat b' «user»", "su «user» -s /bin/sh -c 'id -u > a'", "«as» sh -c 'id -u > a; id -g >> a'", "«account»; «step»",
		"if «unknown»; then «line»; else «line»; fi; «line»", "«unknown» && «state»; «step»", "«unknown» || exit «number»",
		"for X in a b c; do «unknown» && «jump»; «step»; done", "u() { «unknown» && return «number»; «state»; }; u; «step»",
		"«find» «action»", "«find» «action»", "«find» | sort | while read -r X; do «step»; done", "[ -n \"$(«find» -print -quit)\" ] && «step»",
		"«print» | { IFS=/ read -r X Y; echo \"$X,$Y\" > «new»; }", "printf 'a  b c\\nd\\n' | while read X Y; do echo \"$Y\" >> a; done",
		"env | while IFS== read -r X Y; do [ \"$X\" = DEST ] && «step»; done", "envsubst < «source» > «new»",
		"set -- «word» «word»; while [ $# -gt 0 ]; do «step»; shift; done", "{ «print»; «step»; } >> «path»",
		"exec 3>&1; «print» >&3", "X=«word» f2 2>/dev/null || { f2() { «step»; }; X=a f2; echo \"$X\" > «new»; }",
		"echo 'return 3; touch a' > c.txt; . ./c.txt", "set -a; X=«word»; sh -c 'echo \"$X\" > a'", "eval echo «name» '>' \"«name»\"",
		"export \"X\"=«word»; «step»", "[ \"$(stat -c %u «path»)\" = 0 ] && «step»", "[ -z \"$(ls -A «dir»)\" ] && «step»",
		"[ «unary» «path» -a «word» = «word» ]", "[ -z «word» -o -n «word» -o «unary» «path» ] && «step»", "«bash»", "«bash»", "«bash»",
	},
	"unknown": {"grep -q old old", "grep -q new old", "[ \"$(cat /app/conf)\" = conf ]"},
	"user":    {"app", "app", "root"},
	"as": {
		"gosu «user»", "gosu «owner»", "gosu 2000", "runuser -u «user» --", "chroot --userspec=«user» /", "chroot /",
		"setpriv --reuid=«user» --regid=«user» --clear-groups", "setpriv --reuid 1000 --regid 0 --init-groups", "setpriv --reuid=1000",
	},
	"account": {"useradd other", "groupadd -g 3000 other", "usermod -o -u 1000 app", "usermod -u 3000 app", "groupadd -f app", "usermod -aG root app"},
	"find": {
		"find «dir»", "find «dir» -type f", "find «path» «dir» \\! -user «user»", "find -L «dir» -maxdepth 1 -name '*.so'", "find «dir» -mindepth 1 -type d",
		"find «dir» \\( -name inner -o -not -group app \\)",
	},
	"action": {"-exec chown «owner» {} +", "-exec chown -h app {} \\;", "-exec chmod «mode» {} +", "-exec cp {} /tmp \\;", "-exec touch {} +", "| sort > /tmp/a"},
	"bash": {
		"Y=X; echo \"${!Y:-«name»}\" > «new»", "A=(«word» «word»); A+=(«name»); for X in \"${A[@]}\"; do «step»; done",
		"A=(); A+=(«word»); echo \"${#A[@]} ${A[0]} ${A[1]:-x} ${A[*]}\" > «new»", "echo \"${DEST:0:1}${X:1}${DEST//\\//_}${DEST^^}\" > «new»",
		"d() { declare -g X=«word»; local -r Y=a; echo \"${FUNCNAME[0]} ${#FUNCNAME[@]}\"; }; d > «new»", "N=1; (( N++ )); (( N > «number» )) && «step»",
		"shopt -s nullglob; echo «glob» > «new»", "[[ «word» =~ ^(a|old)$ ]] && «step»",
		"set -- a «word» b; echo \"${@:2}\" > «new»", "l() { local X; echo \"${X-unset}\" > «new»; }; X=a; l", "IFS=$'\\n'; set -- a b; echo \"$*\" > «new»",
	},
	"jump": {"break", "continue"},
	"state": {
		"X=«word»", "X=«word»", "X=«new»", "export X=«word»", "Y=«source»", "unset X", "cd «dir»", "cd «dir»", "cd «dir» || exit", "umask «umask»",
		"X=$(«print»)", "X=$(«step»)", "set -- «word» «word»", ". /config/env.sh", ": \"${X:=«name»}\"", ": \"${X:?}\"", "«options»",
		"exit «number»", "exec «change»", "T=$(mktemp -d) && rm -r \"$T\"",
	},
	"bashism": {
		"[[ «unary» «path» ]]", "[[ «word» == «pattern» ]] && «step»", "source /config/env.sh", "mkdir -p d/{a,b}", "[ «word» == «word» ]",
		"cat <<< «word» > «new»", "echo ${X/a/b} > «new»", "function k { «step»; }; k", "A=(a b)", "echo ${DEST:1:3} > «new»",
	},
	"step": {
		"true", "«change»", "«change»", "«change»", "«change»", "«change»", "«change»", "«change»", "«change»", "«change»",
		"«write»", "«write»", "«write»", "«write»", "«download»", "«other»",
	},
	"change": {
		"touch «new»", "touch «new» «path»", "mkdir «new»", "mkdir -p «new»", "mkdir -p «dir» «new»/e", "mkdir «mkdir» «new»",
		"cp «source» «new»", "cp «source» «dir»", "cp «cp» «source» «path»", "cp «cp» «path» «new»", "cp -r «dir» «new»", "cp «cp» «dir»/. «dir»",
		"cp «glob» «dir»", "cp «source» «source» «dir»", "mv «source» «new»", "mv «path» «dir»", "mv «mv» «path» «path»", "mv «glob» «dir»",
		"ln -s «path» «new»", "ln «ln» «source» «path»", "install «source» «new»", "install «install» «source» «path»", "install -d «new»", "install -d -m 750 -o «user» «new»",
		"rm «path»", "rm -f «path»", "rm -rf «path»", "rm -r «dir»", "rm «rm» «glob»",
		"chmod «mode» «path»", "chmod «mode» «source»", "chmod -R «mode» «dir»", "chown «owner» «path»", "chown -R «owner» «dir»", "chgrp app «path»",
		"chown -h app «path»", "sed -ri 's@(old)@\\1 new@' «source»",
	},
	"write": {
		"«print» > «new»", "«print» > «new»", "«print» >> «path»", "«print» > «path»", ": > «new»", "«print» | tee «new»", "«print» | cat > «new»",
		"cat < «source» > «new»", "«print» | sed 's/old/new/' > «new»", "{ cat > «new» <<EOF\n«text»\nEOF\n}", "{ cat >> «new» <<'EOF'\n«text»\nEOF\n}",
	},
	"print": {
		"echo «word»", "echo «word» «word»", "echo -n «word»", "printf '%s\\n' «word»", "cat «source»", "cat «path» «source»", "echo «glob»",
		"id -u app", "id -u other", "id -un", "whoami", "umask", "stat -c %u:%g:%a:%U «path»", "basename «name» .txt", "echo «word» | tr a-z A-Z",
		"pwd", "basename «path»", "dirname «path»", "id -u", "which cp", "command -v «name»",
	},
	"download": {
		"wget -q -O «new» «server»/kit", "wget -q «server»/kit", "wget -q -P «dir» «server»/kit", "curl -fsSL -o «new» «server»/kit", "curl -sSLO «server»/kit",
		"curl -fsSL «server»/kit > «new»", "wget -qO- «server»/kit.tgz | tar xz -C «dir»", "wget -qO kit.tgz «server»/kit.tgz && tar -xzf kit.tgz",
		"wget -qO kit.gz «server»/kit.gz && gunzip kit.gz", "wget -qO kit.zip «server»/kit.zip && unzip -q kit.zip -d «new»",
	},
	"server": {downloads},
	"other": {
		"false", "«test»", "«test»", "«print»", "ls «path»", "grep -q old «source»", "sed -i s/old/new/ «source»", "missing", "«source»",
		"/config/setup.sh «new»", "sh /config/setup.sh", "env X=«word» touch «new»", "«new»", "chmod +x a && ./a",
		"PATH=«dir»:$PATH cat old", "command touch «new»", "gunzip «path»", "tar xzf «path»", "rmdir «dir»",
	},
	"test": {
		"[ «unary» «path» ]", "[ «unary» «path» ]", "[ ! «unary» «path» ]", "test «unary» «source»", "[ «word» = «word» ]", "[ «word» != «word» ]",
		"[ -n «word» ]", "[ -z «word» ]", "[ $# -gt «number» ]", "[ «word» ]", "expr «word» : «name» >/dev/null", "[ -e «path» -a -d «path» ]", "command -v «name» >/dev/null", "grep -q old «source»",
	},
	"unary": {"-e", "-f", "-d", "-s", "-L", "-r", "-w", "-x"},

	"path": {"«new»", "«source»", "«dir»"},
	"new": {
		"a", "a", "a", "b", "b", "d", "d", "/vol/a", "dir/a", "/tmp/a", "shared/a", "«name»", "\"$DEST/«name»\"", "«odd»",
	},
	"source": {
		"old", "old", "/app/tool", "/app/tool", "/app/conf", "/app/link", "/config/env.sh", "dir/inner", "/home/notes", "a", "«odd»",
	},
	"dir": {"dir", "dir", "dir/", ".", "/vol", "/vol/", "/tmp", "shared", "/app/lib", "$DEST", "d", "~", "«odd»"},
	"odd": {
		"d/a", "d/", "a/", "old/a", "../vol/b", "dir/../a", "./b", "'a b'", "$X", "\"$X\"", "\"$Y\"", "$EMPTY/a", "${X:-b}", "\"$1\"", "dir//a",
		"/app/secret", "/app/dangling", "/app/private", "/app/private/key", "/app/new", "/config", "/config/new", "/tmp/roots", "/no/such",
	},
	"glob":    {"dir/*", "/app/lib/*", "/app/lib/*.so", "/app/t??l", "[ab]", "o*", "d/*", "*", "/app/*/key", "/config/*"},
	"name":    {"a", "b", "c.txt", "old", "cp"},
	"pattern": {"a", "'a b'", "a*", "*b", "?", "[a-c]", "[!a]*", "/*", "\"$X\"", "''"},
	"word": {
		"«name»", "«name»", "'a b'", "\"\"", "a\\ b", "$X", "\"$X\"", "\"$X-$DEST\"", "$EMPTY", "\"$@\"", "$*", "$1", "$#", "\"$PWD\"", "'$X'", "\"\\$X\"",
		"«expansion»", "\"«expansion»\"", "$(«print»)", "\"$(«print»)\"", "`echo «name»`", "$((1+2))", "$(uname -s)",
	},
	"expansion": {
		"${X}", "${X:-«name»}", "${X-a b}", "${EMPTY:-$DEST}", "${EMPTY-a}", "${X:+a b}", "${X+\"$X\"}", "${Y:=«name»}", "${#X}",
		"${DEST##*/}", "${DEST%/*}", "${X#?}", "${X%%.*}", "${1:-'a'}",
	},
	"text": {"plain", "$X and ${DEST}", "\\$X \\\\ \\a \"q\" 'q'", "$(echo «name»)\n\tsecond", "#!/bin/sh\ntouch ran", "a\\\nb"},

	"number":  {"0", "1", "3"},
	"umask":   {"077", "027", "002", "0"},
	"mode":    {"+x", "755", "644", "600", "0444", "777", "a+rX", "u+x,go-w", "g=u", "o=", "g+s", "a-x", "000", "1777", "u+s", "u=rwx,go=rx"},
	"owner":   {"1000", "1000:1000", "app:app", "0:0", "root", ":1000", "app:", "2000:2000", "nobody"},
	"cp":      {"-f", "-r", "-R", "-a", "-p", "-n", "-rL", "-P", "-rf", "-v", "-rT", "--update=none"},
	"mv":      {"-f", "-v", "-n", "-T"},
	"ln":      {"-sf", "-s", "-sfn", "-sn", "-f", "-sr"},
	"rm":      {"-f", "-rf", "-r", "--force"},
	"mkdir":   {"-m 700", "-p -m 750", "-pv"},
	"install": {"-m 755", "-m 0644", "-D", "-Dm755", "-m u+x", "-o 1000", "-t"},
}

var symbolReference = regexp.MustCompile(`«(\w+)»`)

// derivation is one way to expand a symbol.
type derivation struct {
	symbol, choice string
	parts          []derivation
}

// derive expands a symbol at random. Deep down, or without random, it takes the plainest choice.
func derive(random *rand.Rand, symbol string, depth int) derivation {
	const deepest = 9
	choices := grammar[symbol]
	d := derivation{symbol: symbol, choice: choices[0]}
	if random != nil && depth < deepest {
		d.choice = choices[random.IntN(len(choices))]
	}
	for _, reference := range symbolReference.FindAllStringSubmatch(d.choice, -1) {
		d.parts = append(d.parts, derive(random, reference[1], depth+1))
	}
	return d
}

func (d derivation) String() string {
	next := 0
	return symbolReference.ReplaceAllStringFunc(d.choice, func(string) string {
		next++
		return d.parts[next-1].String()
	})
}

// simpler returns the derivations that are one step smaller than d.
func (d derivation) simpler() []derivation {
	all := []derivation{derive(nil, d.symbol, 0)}
	statements := []string{"script", "lines", "line", "compound", "step", "entrypoint", "bash"}
	for i, part := range d.parts {
		if slices.Contains(statements, d.symbol) && slices.Contains(statements, part.symbol) {
			all = append(all, part)
		}
		for _, smaller := range part.simpler() {
			changed := derivation{d.symbol, d.choice, slices.Clone(d.parts)}
			changed.parts[i] = smaller
			all = append(all, changed)
		}
	}
	return all
}

// shrink returns a short script that still fails.
func (d derivation) shrink(fails func(script string) bool) string {
	for {
		script, candidates := d.String(), d.simpler()
		i := slices.IndexFunc(candidates, func(c derivation) bool { return len(c.String()) < len(script) && fails(c.String()) })
		if i < 0 {
			return script
		}
		d = candidates[i]
	}
}
