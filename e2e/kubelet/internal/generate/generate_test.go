package generate_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/e2e/kubelet/internal/generate"
	"github.com/podmend/podmend/e2e/kubelet/internal/node"
	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

func manifest(t *testing.T, g *generate.Generator, number uint64) string {
	t.Helper()
	c, err := g.Case(number)
	if err != nil {
		t.Fatalf("case %d: %v", number, err)
	}
	return c.Manifest
}

func TestACaseDependsOnItsSeedAndNumberAlone(t *testing.T) {
	t.Parallel()
	used := generate.New(1)
	for number := uint64(1); number <= 50; number++ {
		got := manifest(t, used, number)
		if fresh := manifest(t, generate.New(1), number); got != fresh {
			t.Errorf("case %d depends on those before it:\n%s\nand alone:\n%s", number, got, fresh)
		}
		if got == manifest(t, generate.New(2), number) {
			t.Errorf("case %d is the same for two seeds", number)
		}
	}
}

// A pod that broke by the generator's mistake would count against podmend.
func TestCasesAreYAMLAndNameServedImages(t *testing.T) {
	t.Parallel()
	imageField := regexp.MustCompile(`image: "?([^"\s]+)`)
	for seed := range uint64(2) {
		g := generate.New(seed)
		images := g.Images()
		for number := uint64(1); number <= 250; number++ {
			c, err := g.Case(number)
			if err != nil {
				t.Fatal(err)
			}
			text := c.Manifest
			if _, err := node.Parse(text); err != nil || strings.Contains(text, "%!") {
				t.Fatalf("seed %d, case %d is malformed (%v):\n%s", seed, number, err, text)
			}
			if c.Snapshot != "" {
				continue // Some of these misspell their image on purpose.
			}
			for _, match := range imageField.FindAllStringSubmatch(text, -1) {
				if !slices.ContainsFunc(images, func(i standin.Image) bool { return i.Name == match[1] }) {
					t.Fatalf("seed %d, case %d names %s, which is not served", seed, number, match[1])
				}
			}
		}
	}
}

func TestCasesVaryInStyleAndIngredients(t *testing.T) {
	t.Parallel()
	g := generate.New(1)
	var all strings.Builder
	for number := uint64(1); number <= 700; number++ {
		all.WriteString(manifest(t, g, number))
	}
	for _, fragment := range []string{
		"- |\n", "- >\n", "command: [", "run.sh: |", `\r\n`, "defaultMode: 0400", "subPath:", "hostPath:", "secretKeyRef:",
		"imagePullSecrets:", "persistentVolumeClaim:", "postStart:", "readinessProbe:", "runAsNonRoot: true", "kind: Job",
		"kind: CronJob", "subPathExpr:", "name: helper", "name: seed-settings", "mountPath: /run/secrets\n", "port: 53",
		"name: set-up", "managed-by: Helm", "name: sender", "sysctls:", "team/cross-", "team/listening-", "name: WORKERS", "kind: ResourceQuota", "kind: LimitRange",
	} {
		if !strings.Contains(all.String(), fragment) {
			t.Errorf("no case has %q", fragment)
		}
	}
}
