package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules"
)

func TestLimitsOfOnePod(t *testing.T) {
	repeat := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	pod := func(spec string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {" + spec + "}}\n"
	}
	containers := func(n int) string { return pod("containers: [" + repeat(n, "{name: c%d, image: i}, ") + "]") }
	mounts := func(n int) string {
		return pod("volumes: [{name: v, emptyDir: {}}], containers: [{name: c, image: i, volumeMounts: [" + repeat(n, "{name: v, mountPath: /m%d}, ") + "]}]")
	}
	keys := func(n int) string {
		return pod(`volumes: [{name: v, configMap: {name: m, defaultMode: 0755}}], containers: [{name: c, image: "busybox:1.36", command: [/m/absent], volumeMounts: [{name: v, mountPath: /m}]}]`) +
			"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {" + repeat(n, "k%d: v, ") + "}}\n"
	}
	for i, test := range []struct {
		input    string
		want     engine.Coverage
		findings int
	}{
		{containers(startup.MaxContainers), engine.Coverage{Pods: 1}, 0},
		{containers(startup.MaxContainers + 1), engine.Coverage{NotAnalysed: 1}, 1},
		{mounts(startup.MaxMounts), engine.Coverage{Pods: 1}, 0},
		{mounts(startup.MaxMounts + 1), engine.Coverage{NotAnalysed: 1}, 1},
		{keys(512), engine.Coverage{Pods: 1}, 1},
		{keys(513), engine.Coverage{Pods: 1}, 0},
	} {
		stream, err := manifest.Parse("", test.input)
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := engine.Run(rules.All(), engine.Input{Resources: stream.Resources(), Config: config.Merge()})
		if err != nil {
			t.Fatal(err)
		}
		if outcome.Coverage != test.want || len(outcome.Findings) != test.findings {
			t.Errorf("input %d: got %+v and %d findings", i, outcome.Coverage, len(outcome.Findings))
		}
	}
}
