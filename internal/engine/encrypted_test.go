package engine_test

import (
	"strings"
	"testing"
)

func TestEncryptedResourcesRaiseNoAlarmAndStayAsTheyAre(t *testing.T) {
	const (
		ciphertext = `"ENC[AES256_GCM,data:AA/A,iv:AAAA,tag:AAAA,type:str]"`
		sops       = "sops: {mac: " + ciphertext + "}\n"
	)
	pod := func(fields string) string {
		return "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, image: 'busybox:1.36', " + fields + "}]}\n"
	}
	for name, test := range map[string]struct{ input, want, words string }{
		"a command": {pod("command: ["+ciphertext+"]") + sops, "info not-analysed none", "SOPS has encrypted"},
		"a variable that picks a branch": {
			pod(`command: [sh, -c, '[ "$MODE" = a ] || /missing'], env: [{name: MODE, value: `+ciphertext+"}]") + sops,
			"info not-analysed none", "SOPS has encrypted",
		},
		"a Service's protocol": {
			"apiVersion: v1\nkind: Service\nmetadata: {name: s}\nspec: {ports: [{port: 80, protocol: " + ciphertext + "}]}\n" + sops, "", "",
		},
		"plain values beside an encrypted Secret": {
			pod("ports: [{containerPort: 80, protocol: tcp}]") + sops, "error protocol-wrong none", "sops edit",
		},
		"no SOPS at all": {pod("command: [/missing], args: [" + ciphertext + "]"), "error command-missing none", "/missing"},
	} {
		t.Run(name, func(t *testing.T) {
			findings, output := run(t, "fix: unsafe, annotate: true", test.input)
			if got := summary(findings); got != test.want || got != "" && !strings.Contains(findings[0].Message(), test.words) {
				t.Errorf("got %q, want %q with the words %q: %+v", got, test.want, test.words, findings)
			}
			if untouched := output == test.input; untouched != strings.HasSuffix(test.input, sops) {
				t.Errorf("got:\n%s", output)
			}
		})
	}
}
