package imageneeds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var serviceLink = &rule.Rule{
	Name:   "service-link",
	Family: "image-needs",
	Step:   finding.Run,
	Start:  checkServiceLink,
	Doc: rule.Doc{
		Finds: "A Service whose `NAME_PORT` variable replaces a setting of the image.",
		Why: "For each Service of its namespace the kubelet gives a container `NAME_PORT=tcp://ADDRESS:PORT`. That beats the image's own value, " +
			"and a script's default. A program that expects a number there gives up.",
		Repair: "Sets `enableServiceLinks: false`. Where the pod uses other variables of Services, it gives the variable the image's value instead. Both are unsafe.",
		Limits: "It is a warning, since a pod that starts before the Service is made does not get the variable. " +
			"The setting must be in the image's `ENV`, in a script as `${NAME_PORT:-NUMBER}`, or in a [profile](profiles.md).",
		Example: `apiVersion: v1
kind: Service
metadata:
  name: kafka
spec:
  ports:
    - {port: 9092, protocol: TCP}
---
apiVersion: v1
kind: Pod
metadata:
  name: kafka-0
spec:
  containers:
    - name: broker
      image: confluentinc/cp-kafka:7.9.0
`,
	},
}

// portVariable is a setting with a name that a Service may give too.
type portVariable struct {
	name string
	// value is the number that it has by default, or "".
	value string
}

var (
	portInImage  = memo.Regexp(`^([A-Z][A-Z0-9_]*_PORT)=(\d+)$`)
	portInScript = memo.Regexp(`\$\{([A-Z][A-Z0-9_]*_PORT):?[-=]"?(\d+)"?\}`)
	linkVariable = memo.Regexp(`\b[A-Z0-9_]+_(SERVICE_HOST|SERVICE_PORT|PORT_\d+_(TCP|UDP))`)
)

func checkServiceLink(p *rule.Pass, c *startup.Container) {
	enabled := c.Pod.Spec.Get("enableServiceLinks")
	if on, _ := enabled.Bool(); enabled.Exists() && !on || c.Pod.Omits(workload.Additions) {
		return
	}
	for _, v := range portVariables(c) {
		name := strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(v.name, "_PORT")), "_", "-")
		service := p.Inventory.Find(cluster.KindService, p.Inventory.Namespace(p.Resource), name)
		if service == nil || !hasLinks(service) || c.Declares(v.name) {
			continue
		}
		f := finding.Finding{
			Severity: finding.Warning, At: remedy.AtImage(c), Subject: v.name, Stops: true,
			Problem: fmt.Sprintf("%s reads the setting %s, but the kubelet overwrites it with the tcp:// address of Service %s.", diagnosis.CommandOf(c).Actor(), v.name, name),
			Symptom: "The program fails on it once the Service exists, usually ending in CrashLoopBackOff.",
			Related: []finding.Related{{At: rule.At(service.Root().Get("metadata", "name")), Note: "gives the variable its name"}},
			Repair:  scriptedit.New(manifest.Set(enabled, manifest.Bool(false))).Repair("set enableServiceLinks: false"),
		}
		if f.Otherwise = "Set the variable yourself, or rename the Service."; usesLinks(c.Walk) {
			f.Repair = remedy.Variable(c, v.name, v.value)
		}
		p.Report(f)
	}
}

func portVariables(c *startup.Container) []portVariable {
	var found []portVariable
	if c.Facts != nil && c.Facts.Config != nil && startsImagesProgram(c) {
		for _, entry := range c.Facts.Config.Env {
			if !strings.Contains(entry, "_PORT=") {
				continue
			}
			if match := portInImage().FindStringSubmatch(entry); match != nil {
				found = append(found, portVariable{match[1], match[2]})
			}
		}
	}
	for _, script := range scripts(c) {
		if !strings.Contains(script, "_PORT") {
			continue
		}
		for _, match := range portInScript().FindAllStringSubmatch(script, -1) {
			if !dealsWithLink(script, match[1]) {
				found = append(found, portVariable{match[1], match[2]})
			}
		}
	}
	for _, name := range need.Of(c).Misreads {
		found = append(found, portVariable{name: name})
	}
	return found
}

// scripts returns the texts that the container's command runs: the manifest's and the image's.
func scripts(c *startup.Container) []string {
	var texts []string
	for _, script := range c.Main().Scripts {
		texts = append(texts, script.Text)
	}
	for _, launch := range c.Main().Launches {
		if launch.Followed && launch.Program.InImage() && c.Facts != nil {
			text, _ := c.Facts.Script(launch.Program.Path)
			texts = append(texts, text)
		}
	}
	return texts
}

// startsImagesProgram reports whether the container runs what the image's settings are for, and does not only use its tools.
func startsImagesProgram(c *startup.Container) bool {
	return !c.Command.Exists() || c.Role != workload.Init && c.Main().RanUnknown
}

// dealsWithLink reports whether a script seems to know that a variable may be an address.
func dealsWithLink(script, name string) bool {
	return strings.Contains(script, "tcp:") || strings.Contains(script, "unset "+name) || strings.Contains(script, "${"+name+"#")
}

// hasLinks reports whether a Service gets a cluster IP, without which it gives no variables.
func hasLinks(service *manifest.Resource) bool {
	spec := service.Root().Get("spec")
	headless := spec.TextOf("clusterIP") == "None" || slices.ContainsFunc(spec.Get("clusterIPs").Items(), func(ip manifest.Value) bool { return ip.Text() == "None" })
	return !headless && spec.TextOf("type") != "ExternalName" && spec.Get("ports").Len() > 0
}

// usesLinks reports whether the pod names a variable of a Service, other than those of the API server, which always stay.
func usesLinks(w *startup.Walk) bool {
	var texts []string
	for _, c := range w.Containers {
		for _, item := range slices.Concat(c.Command.Items(), c.Args.Items(), c.Env.Each("value")) {
			texts = append(texts, item.Text())
		}
		texts = append(texts, scripts(c)...)
	}
	return slices.ContainsFunc(linkVariable().FindAllString(strings.Join(texts, "\n"), -1), func(name string) bool { return !strings.HasPrefix(name, "KUBERNETES_") })
}
