package report

import (
	"encoding/json"
	"flag"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	yaml11 "sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const pod = `apiVersion: v1
kind: Pod
metadata: {name: web, namespace: "no"}
spec:
  containers:
    - name: web
      args:
        - |
          echo 日本; mv $OLD/tool /tools/
      ports:
        - containerPort: 80
      volumeMounts:
        - {name: tools, mountPath: /bin/tool, subPath: tool}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func word(v manifest.Value, word string) manifest.Span {
	start := strings.Index(v.Text(), word)
	return manifest.Span{Value: v, Start: start, End: start + len(word)}
}

// sample has an error in a script with a chain, a repaired warning, an info and an unknown image.
func sample(file, text string) *Report {
	resources := must(manifest.Parse(file, text)).Resources()
	r := resources[0]
	container := r.Root().Get("spec", "containers").Items()[0]
	source := word(container.Get("args").Items()[0], "$OLD/tool")
	protocol := container.Get("ports").Items()[0].Get("protocol")
	setProtocol := &finding.Repair{Summary: "set protocol: TCP", Safe: true, Edits: []manifest.Edit{manifest.Set(protocol, manifest.String("TCP"))}}

	var report Report
	report.Add(&engine.Outcome{Resources: resources, UnknownImages: []string{"example.com/web:1"}, Findings: []finding.Finding{
		{
			Rule: "copy-source", Severity: finding.Error, Owner: r, Container: "web", At: source,
			Problem: "/tool is not in the image.", Symptom: "kubectl shows CrashLoopBackOff.", Advice: "Or set OLD.",
			Related: []finding.Related{{At: manifest.Span{Value: container.Get("volumeMounts").Items()[0].Get("subPath")}, Note: "mounted here"}},
			Repair:  &finding.Repair{Summary: "use /new/tool", Edits: []manifest.Edit{manifest.Replace(source, "/new/tool")}},
		},
		{Rule: "protocol-missing", Severity: finding.Warning, Owner: r, At: manifest.Span{Value: protocol}, Problem: "No protocol.", Repair: setProtocol, Applied: true},
		{Rule: "protocol-missing", Severity: finding.Info, Owner: r, At: manifest.Span{Value: protocol}, Problem: "No protocol.", Repair: setProtocol},
	}}, Origin{})
	return &report
}

var writers = map[string]func(*Report, io.Writer) error{
	"text":   func(r *Report, w io.Writer) error { return r.WriteText(w, Style{Width: 80}, "A note.") },
	"lines":  (*Report).WriteLines,
	"json":   (*Report).WriteJSON,
	"github": (*Report).WriteGitHub,
	"sarif":  func(r *Report, w io.Writer) error { return r.WriteSARIF(w, "v1") },
	"results": func(r *Report, w io.Writer) error {
		return must(manifest.Parse("", "kind: ResourceList\nitems: []\n")).Write(w, nil, r.ResultsYAML())
	},
}

func render(t *testing.T, r *Report, format string) string {
	t.Helper()
	var out strings.Builder
	if err := writers[format](r, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	for _, format := range []string{"text", "lines", "json", "github", "results"} {
		got, path := render(t, sample("app/pod.yaml", pod), format), filepath.Join("testdata", format+".golden")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if diff := udiff.Unified(path, "got", string(must(os.ReadFile(path))), got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTextIsTheSameForWindowsFiles(t *testing.T) {
	got := render(t, sample("pod.yaml", "\ufeff"+strings.ReplaceAll(pod, "\n", "\r\n")), "text")
	if want := render(t, sample("pod.yaml", pod), "text"); got != want {
		t.Error(udiff.Unified("LF", "CRLF", want, got))
	}
}

func TestColorOnlyOnRequest(t *testing.T) {
	for _, color := range []bool{false, true} {
		var out strings.Builder
		if err := sample("pod.yaml", pod).WriteText(&out, Style{Color: color}); err != nil || strings.Contains(out.String(), "\x1b[") != color {
			t.Errorf("with Color %t, got error %v and %q", color, err, &out)
		}
	}
}

func TestLongLineIsCutAroundTheFinding(t *testing.T) {
	filler := strings.Repeat("true; ", 100)
	text := render(t, sample("pod.yaml", strings.NewReplacer("echo 日本; ", filler, "/tools/", "/tools/; "+filler).Replace(pod)), "text")
	lines := strings.Split(text, "\n")
	if strings.Index(lines[2], "$OLD/tool") != strings.Index(lines[3], "^^^^^^^^^") || !strings.Contains(text, "/new/tool /tools/") {
		t.Errorf("the caret or the repair is out of view:\n%s", text)
	}
	for _, line := range lines {
		if len(line) > 2*maxExcerpt {
			t.Errorf("this line is not cut: %s", line)
		}
	}
}

// A line that the terminal wraps would part the carets from their words.
func TestTextFitsTheTerminal(t *testing.T) {
	for width := 50; width <= 110; width += 20 {
		for length := range 40 {
			filler := strings.Repeat("ls; ", length)
			report := sample("pod.yaml", strings.NewReplacer("echo 日本; ", filler, "/tools/", "/tools/; "+filler).Replace(pod))
			var out strings.Builder
			err := report.WriteFindings(&out, Style{Width: width})
			tooWide := slices.ContainsFunc(strings.Split(out.String(), "\n"), func(line string) bool { return cells(line) > width })
			if err != nil || tooWide || strings.Count(out.String(), "$OLD/tool") != 2 || !strings.Contains(out.String(), "mv /new/tool") {
				t.Fatalf("at width %d, got error %v and:\n%s", width, err, &out)
			}
		}
	}
}

// Hosts read results as YAML 1.1, in which a bare namespace "no" is false.
func TestHostsReadResultsAsWritten(t *testing.T) {
	report := sample("app/pod.yaml", pod)
	var got struct {
		Kind    string
		Items   []string
		Results framework.Results
	}
	if err := yaml11.UnmarshalStrict([]byte(render(t, report, "results")), &got); err != nil {
		t.Fatal(err)
	}
	want := report.Results()
	if len(got.Results) != len(want) {
		t.Fatalf("got %d results, want %d", len(got.Results), len(want))
	}
	for i, r := range got.Results {
		if r.Message != want[i].Message || !maps.Equal(r.Tags, want[i].Tags) || r.ResourceRef != nil && r.ResourceRef.Namespace != want[i].Resource.Namespace {
			t.Errorf("got %v\nwant %v", r, want[i])
		}
	}
}

func TestSARIFFixesGiveTheRepairedFile(t *testing.T) {
	var log sarifLog
	if err := json.Unmarshal([]byte(render(t, sample("my app/pod.yaml", pod), "sarif")), &log); err != nil {
		t.Fatal(err)
	}
	results := log.Runs[0].Results
	if got, want := results[0].Locations[0].Physical, (sarifPhysicalLocation{sarifArtifact{"my%20app/pod.yaml"}, sarifRegion{9, 23, 9, 32}}); got != want {
		t.Errorf("got location %v, want %v", got, want)
	}
	offset := func(line, column int) int {
		lines := strings.SplitAfter(pod, "\n")
		return len(strings.Join(lines[:line-1], "") + string([]rune(lines[line-1])[:column-1]))
	}
	for i, want := range map[int]string{
		0: strings.Replace(pod, "$OLD", "/new", 1),
		2: strings.Replace(pod, "80\n", "80\n          protocol: TCP\n", 1),
	} {
		fix := results[i].Fixes[0].Changes[0].Replacements[0]
		at := fix.Deleted
		if got := pod[:offset(at.StartLine, at.StartColumn)] + fix.Inserted.Text + pod[offset(at.EndLine, at.EndColumn):]; got != want {
			t.Error(udiff.Unified("want", "got", want, got))
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const nasty = "::error::x\n::stop-commands::y\x1b[2J\u009b\u202e##[error]"
	report := sample(nasty, strings.NewReplacer("name: web,", `name: "\e[2J\n::error::x",`, "echo 日本;", "##[error]\u202e").Replace(pod))
	report.entries[0].Problem, report.entries[0].Related[0].Note, report.unknownImages = nasty, nasty, []string{nasty}
	for _, format := range []string{"text", "lines", "github"} {
		commands := 0
		for line := range strings.Lines(render(t, report, format)) {
			if strings.ContainsAny(line, "\x1b\u009b\u202e") || strings.Contains(line, "##[") {
				t.Errorf("%s has %q", format, line)
			}
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				commands++
			}
		}
		if want := map[string]int{"github": len(report.entries) + 1}[format]; commands != want {
			t.Errorf("%s has %d workflow commands, want %d", format, commands, want)
		}
	}
}

func TestNoFormatShowsSecretData(t *testing.T) {
	for _, text := range []string{
		"apiVersion: v1\nkind: Secret\ntype: Opaque\nstringData:\n  key: |\n    hunter2\n",
		`{"apiVersion": "v1", "kind": "Secret", "type": "Opaque", "stringData": {"key": "hunter2"}}`,
	} {
		resources := must(manifest.Parse("secret.yaml", text)).Resources()
		outcome := &engine.Outcome{Resources: resources}
		root := resources[0].Root()
		data := root.Get("stringData")
		for _, edit := range []manifest.Edit{
			manifest.Set(root.Get("type"), manifest.String("other")),
			manifest.Set(data.Get("renamed"), manifest.Copy(data.Get("key"))),
			manifest.Delete(data),
		} {
			outcome.Findings = append(outcome.Findings, finding.Finding{
				Severity: finding.Error, Owner: resources[0], At: edit.At(), Repair: &finding.Repair{Edits: []manifest.Edit{edit}},
			})
		}
		var report Report
		report.Add(outcome, Origin{})
		for format := range writers {
			if got := render(t, &report, format); strings.Contains(got, "hunter2") {
				t.Errorf("%s shows the data:\n%s", format, got)
			}
		}

		var diff strings.Builder
		err := WriteDiff(&diff, Style{}, "secret.yaml", []byte(text), []byte(strings.Replace(text, "Opaque", "other", 1)))
		if err != nil || !strings.Contains(diff.String(), withheld) || strings.Contains(diff.String(), "hunter2") {
			t.Errorf("got error %v and diff:\n%s", err, &diff)
		}
	}
}

func TestNoFormatShowsWhatABuildCopiedFromASecret(t *testing.T) {
	long := strings.Repeat("hunter2", 30)
	resources := must(manifest.Parse("pod.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: hunter3\n  labels: {hunter3: 1}\n")).Resources()
	var report Report
	report.Add(&engine.Outcome{Resources: resources, Findings: []finding.Finding{{
		Severity: finding.Error, Owner: resources[0], Problem: "It runs " + rule.Show("/bin/"+long) + ".",
		At: manifest.Span{Value: resources[0].Root().Get("metadata", "labels", "hunter3")},
	}}}, Origin{Secrets: redact.New(long, "hunter3")})
	for format := range writers {
		if got := render(t, &report, format); strings.Contains(got, "hunter") || !strings.Contains(got, "metadata.labels."+redact.Mark) && format != "github" {
			t.Errorf("%s is:\n%s", format, got)
		}
	}
}

func TestDiffOfAKustomizationShowsNoSecretData(t *testing.T) {
	for _, before := range []string{
		"secretGenerator:\n- name: db\n  literals:\n  - password=hunter2\n",
		"patches:\n- target: {kind: Secret}\n  patch: |\n    - {op: add, path: /stringData/key, value: hunter2}\n",
		"patchesStrategicMerge:\n- |\n  kind: Secret\n  stringData: {key: hunter2}\n",
	} {
		var diff strings.Builder
		err := WriteDiff(&diff, Style{}, "kustomization.yaml", []byte(before), []byte(before+"added: line\n"))
		if err != nil || !strings.Contains(diff.String(), "+added") || strings.Contains(diff.String(), "hunter2") {
			t.Errorf("got error %v and diff:\n%s", err, &diff)
		}
	}
}

func TestFails(t *testing.T) {
	for _, test := range []struct {
		finding finding.Finding
		level   config.FailOn
		want    bool
	}{
		{finding.Finding{Severity: finding.Error}, config.FailOnNever, false},
		{finding.Finding{Severity: finding.Error}, config.FailOnError, true},
		{finding.Finding{Severity: finding.Error}, config.FailOnWarning, true},
		{finding.Finding{Severity: finding.Error, Applied: true}, config.FailOnWarning, false},
		{finding.Finding{Severity: finding.Warning}, config.FailOnError, false},
		{finding.Finding{Severity: finding.Warning}, config.FailOnWarning, true},
		{finding.Finding{Severity: finding.Info}, config.FailOnWarning, false},
	} {
		if got := Fails([]finding.Finding{test.finding}, test.level); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

func TestSARIFDoublesBraces(t *testing.T) {
	r := sample("pod.yaml", pod)
	r.entries[0].Problem = "${0} is not set."
	r.entries[0].Repair.Edits[0] = manifest.Replace(r.entries[0].At, "${NEW}")
	if got := render(t, r, "sarif"); !strings.Contains(got, "${{0}} is not set.") || !strings.Contains(got, `"text": "${NEW}"`) {
		t.Errorf("a message must double its braces, and the text of a fix must not:\n%s", got)
	}
}
