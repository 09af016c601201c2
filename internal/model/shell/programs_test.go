package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/testenv"
	"github.com/podmend/podmend/internal/model/vfs"
)

// TestListedPrograms names its programs itself, so that it fails when programs.yaml loses one.
func TestListedPrograms(t *testing.T) {
	for _, test := range []struct{ names, script, want string }{
		{
			`base64 cmp cut date df diff dig du envsubst expr getent grep head hostname jq md5sum mountpoint nc nproc nslookup od pg_isready ping
			printenv ps readlink realpath seq sha1sum sha256sum sha512sum stat sync sysctl tail tr uptime wc whoami`,
			"NAME; cat gone", "fails; NoSource gone, fatal",
		},
		{"head md5sum sha256sum stat wc", "NAME /gone", "fails; NoSource /gone, fatal"},
		{"gosu su-exec setuidgid s6-setuidgid", "NAME app cat /app/secret", "fails; Unreadable /app/secret, fatal"},
		{"chpst doas s6-applyuidgid", "gosu app NAME; cat /app/gone", "unknown"},
		{"sudo", "gosu app NAME; cat /app/gone", "unknown; NoSource /app/gone, uncertain"},
		{"other", "gosu app NAME; cat /app/gone", "fails; NoSource /app/gone, fatal"},
		{"addgroup adduser delgroup deluser groupadd groupdel groupmod useradd userdel usermod", "gosu app NAME -u 5 app", "fails; Unprivileged NAME, fatal"},
		{"setcap", "gosu app NAME cap_kill+ep old", "fails; Unprivileged NAME, fatal"},
		{"other", "NAME; cat gone", "unknown"},
		{"tini tini-static catatonit", "NAME -g -- cat gone", "fails; NoSource gone, fatal"},
		{"dumb-init", "NAME --single-child cat gone", "fails; NoSource gone, fatal"},
		{"java", "NAME -ea -jar a.jar", "fails; NotFound a.jar, fatal"},
		{"node", "NAME a.js", "fails; NotFound a.js, fatal"},
		{"perl", "NAME a.pl", "fails; NotFound a.pl, fatal"},
		{"php", "NAME a.php", "fails; NotFound a.php, fatal"},
		{"python python3.12", "NAME -u a.py", "fails; NotFound a.py, fatal"},
		{"ruby", "NAME a.rb", "fails; NotFound a.rb, fatal"},
		{"java node perl php python ruby", "NAME a.txt", "unknown"},
	} {
		for name := range strings.FieldsSeq(test.names) {
			facts := fedora.facts()
			facts.Files.Put("/usr/bin/"+name, image.File{Mode: 0o755, Program: image.Program{ELF: true}})
			script := strings.Replace(test.script, "NAME", name, 1)
			if got := summary(Run(fedora.processOf(facts), commandLine(t, "sh", "-c", script))); got != strings.Replace(test.want, "NAME", name, 1) {
				t.Errorf("%q: got %s, want %s", script, got, test.want)
			}
		}
	}
}

func TestAMissingReaderExplainsNoMissingFile(t *testing.T) {
	for name := range strings.FieldsSeq("cat echo id ls sleep test uname which cp") {
		f := fedora.run(t, "/gone/"+name+" /vol/a").Faults[0]
		if mayWrite := len(f.Targets) > 0; mayWrite != (name == "cp") {
			t.Errorf("%s was to write %v", name, f.Targets)
		}
	}
}

func TestGitChangesOnlyItsWorkTree(t *testing.T) {
	facts := fedora.facts()
	facts.Files.Put("/usr/bin/git", image.File{Mode: 0o755, Program: image.Program{ELF: true}})
	for name := range strings.FieldsSeq("checkout fetch pull reset submodule switch") {
		script := "git clone https://git.example/a; cd a; git " + name + "; cat /vol/gone"
		if got := summary(Run(fedora.processOf(facts), commandLine(t, "sh", "-c", script))); got != "fails; NoSource /vol/gone, fatal" {
			t.Errorf("%q: got %s", script, got)
		}
	}
}

func TestAPackageMayFillAVolume(t *testing.T) {
	facts := fedora.facts()
	facts.Files.Put("/usr/bin/dnf", image.File{Mode: 0o755, Program: image.Program{ELF: true}})
	for dir := range strings.FieldsSeq("/bin /etc /lib /opt /sbin /usr /var /mnt") {
		p := fedora.processOf(facts)
		p.FS, _ = p.FS.MountNode(p.FS.Resolve(dir+"/volume", nil).Path, &vfs.Node{Kind: vfs.Dir, Mode: 0o755})
		after := Run(p, commandLine(t, "dnf", "install", "helm")).FS
		if isEmpty := after.Resolve(dir+"/volume/a", nil).Node == nil; isEmpty != (dir == "/mnt") {
			t.Errorf("a volume in %s stays empty: %t", dir, isEmpty)
		}
	}
}

func outputOf(t *testing.T, program string, args ...string) []string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, program), args...)
	cmd.Env = []string{}
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(output))
}

func TestNotInBusyBox(t *testing.T) {
	applets := outputOf(t, "busybox", "--list")
	for name := range strings.FieldsSeq("apk apt apt-get curl dig dnf envsubst git jq microdnf pg_isready yum zypper cp wget") {
		if has := slices.Contains(applets, name); isApplet(name) != has {
			t.Errorf("BusyBox has %s: %t", name, has)
		}
	}
}

func TestWhatBashBringsIsNotMissed(t *testing.T) {
	for _, name := range outputOf(t, "bash", "-c", "compgen -v") {
		if r := fedora.run(t, "set -u; : $"+name); len(r.Faults) > 0 && name != "COMP_WORDBREAKS" {
			t.Errorf("$%s: %s", name, summary(r))
		}
	}
	interactive := []string{"bind", "compopt", "dirs", "fc", "help", "logout", "suspend"}
	for _, name := range outputOf(t, "bash", "-c", "compgen -b") {
		if r := fedora.run(t, name); len(r.Faults) > 0 && !slices.Contains(interactive, name) {
			t.Errorf("%s: %s", name, summary(r))
		}
	}
}

func TestSpecialBuiltinsAreThoseOfBash(t *testing.T) {
	special := outputOf(t, "bash", "-c", "enable -s")
	// The parser reads export and readonly as clauses, times cannot fail, and source is bash's own.
	special = slices.DeleteFunc(special, func(name string) bool {
		return slices.Contains([]string{"enable", "export", "readonly", "source", "times"}, name)
	})
	if got := slices.Sorted(slices.Values(lists().SpecialBuiltins)); !slices.Equal(got, special) {
		t.Errorf("got %q, and bash has %q", got, special)
	}
}
