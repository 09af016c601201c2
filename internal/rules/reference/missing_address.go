package reference

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// address is the host of a Service in some text.
type address struct {
	// at is the name, with the namespace if there is one.
	at manifest.Span
	// namespace is empty for a bare name, and port 0 if none is given.
	name, namespace string
	port            int64
}

// checkAddresses reports the addresses that stayed behind when a Service got a prefix, a suffix or another namespace.
func checkAddresses(p *rule.Pass, pod *workload.Pod) {
	x, namespace := p.Inventory, p.Inventory.Namespace(p.Resource)
	// Reading all of a pod's ConfigMaps is slow, and needless where it has only Services of its own beside it.
	isOthers := func(service *manifest.Resource) bool { return !selects(service, pod) }
	if all := x.InInput(cluster.KindService, namespace); len(all) <= maxCandidates && !slices.ContainsFunc(all, isOthers) {
		return
	}
	services := servicesIn(x, namespace)
	for _, a := range addressesOf(x, pod) {
		service := renamedService(services, pod, a)
		if service == nil || isServed(x, a, namespace) || isAddressed(x, service) || mayBeMade(x, pod, cluster.KindService, a.name) {
			continue
		}
		// This comes last, since it may load the other apps of a tree. Where the pod's namespace is unknown, the address may name it.
		if own := cmp.Or(a.namespace, namespace); x.Find(cluster.KindService, own, a.name) == nil && x.Expected(cluster.KindService, own, a.name) {
			continue
		}
		host := service.Name
		if a.namespace != "" {
			host += "." + cmp.Or(namespace, a.namespace)
		}
		p.Report(finding.Finding{
			Severity: finding.Warning, Step: finding.Run, At: a.at, Subject: a.name,
			Problem: fmt.Sprintf("The address %s names a Service that is not in the input. Did you mean %s, which no address names?", a.at.Text()[a.at.Start:a.at.End], host),
			Symptom: `The program fails with "no such host", or waits for ever.`, Otherwise: "Write the name that the Service has now.",
			Related: []finding.Related{{At: rule.At(service.Root().Get("metadata", "name")), Note: "the Service"}},
			Repair:  rule.UnsafeRepair("write "+host, manifest.Replace(a.at, host)),
		})
	}
}

// isServed reports whether a known Service has the name in an address. kustomize renames a Service, but no address of it.
func isServed(x *inventory.View, a address, podNamespace string) bool {
	namespace := cmp.Or(a.namespace, podNamespace)
	r, presence := x.Lookup(cluster.KindService, namespace, a.name)
	return presence == inventory.Present && (r == nil || r.Name == a.name)
}

type servicesKey struct{ namespace string }

// servicesIn returns the input's Services of a namespace by name. A name that several have gives nil.
func servicesIn(x *inventory.View, namespace string) map[string]*manifest.Resource {
	return inventory.Memo(x, servicesKey{namespace}, func(x *inventory.View) map[string]*manifest.Resource {
		services := map[string]*manifest.Resource{}
		for _, r := range x.InInput(cluster.KindService, namespace) {
			for _, name := range workload.NamesOf(r) {
				if _, repeated := services[name]; repeated {
					services[name] = nil
				} else {
					services[name] = r
				}
			}
		}
		return services
	})
}

// renamedService returns the one Service beside the pod that an address was probably written for.
func renamedService(services map[string]*manifest.Resource, pod *workload.Pod, a address) *manifest.Resource {
	var found *manifest.Resource
	for _, name := range newNames(a, pod.Resource.Name) {
		r := services[name]
		if r == nil || selects(r, pod) || a.port != 0 && !hasPort(r, a.port) {
			continue
		}
		if found != nil && found != r {
			return nil
		}
		found = r
	}
	return found
}

// newNames returns the names that a Service would have with a prefix or suffix that its user has too.
func newNames(a address, user string) []string {
	var names []string
	if a.namespace != "" {
		names = append(names, a.name)
	}
	for i, r := range user {
		if r == '-' {
			names = append(names, user[:i+1]+a.name, a.name+user[i:])
		}
	}
	return names
}

func selects(service *manifest.Resource, pod *workload.Pod) bool {
	selected := false
	for key, value := range service.Root().Get("spec", "selector").Texts() {
		if selected = pod.Labels.TextOf(key) == value; !selected {
			break
		}
	}
	return selected
}

func hasPort(service *manifest.Resource, number int64) bool {
	return slices.ContainsFunc(port.OfService(service), func(p port.Port) bool { return p.Number == number })
}

type addressedKey struct{ namespace string }

// isAddressed reports whether a pod beside a Service reaches it by its present name.
func isAddressed(x *inventory.View, service *manifest.Resource) bool {
	namespace := x.Namespace(service)
	return inventory.Memo(x, addressedKey{namespace}, func(x *inventory.View) map[string]bool {
		names := map[string]bool{}
		for r := range x.In(namespace) {
			for _, pod := range x.Pods(r) {
				for _, a := range addressesOf(x, pod) {
					names[a.name] = names[a.name] || a.namespace == "" || a.namespace == namespace
				}
			}
		}
		return names
	})[service.Name]
}

type addressesKey struct{ configMap *manifest.Resource }

// addressesOf returns the addresses in a pod's commands and variables, and in the ConfigMaps that it uses.
func addressesOf(x *inventory.View, pod *workload.Pod) []address {
	var all []address
	for _, c := range pod.Containers {
		for _, field := range c.Texts() {
			all = slices.AppendSeq(all, addressesIn(field, func() string { return field.Parent().TextOf("name") }))
		}
	}
	for _, n := range needsOf(x, pod) {
		if n.kind != cluster.KindConfigMap {
			continue
		}
		data := x.Data(n.kind, n.namespace, n.name)
		if data == nil {
			continue
		}
		all = append(all, inventory.Cached(x, addressesKey{data.Resource}, func() (own []address) {
			for _, key := range data.Keys {
				for a := range addressesIn(data.Value(key), func() string { return key }) {
					if own = append(own, a); len(own) == maxAddresses {
						return own
					}
				}
			}
			return own
		})...)
	}
	return all
}

const (
	// maxAddresses bounds the work for each user of a ConfigMap.
	maxAddresses = 64
	// maxText leaves out dashboards and other bulk, in which an address is no setting of the pod's.
	maxText = 16 << 10
)

var hostKey = memo.Regexp(`(?i)(host(name)?|addr(ess)?|server|endpoint)s?$`)

// isOtherKey reports whether a setting's name does not say that it holds a host, as most do not.
var isOtherKey = memo.Passed(func(key string) bool { return !hostKey().MatchString(key) })

// addressesIn yields the words of a text that stand where a Service's host does. key names the text, if anything does.
func addressesIn(field manifest.Value, key func() string) iter.Seq[address] {
	return func(yield func(address) bool) {
		text := field.Text()
		if len(text) > maxText {
			return
		}
		for next := 0; next < len(text); {
			start, end := next, next
			for end < len(text) && isInWord(text[end]) {
				end++
			}
			next = end + 1
			word := text[start:end]
			if word == "" || word[0] < 'a' || word[0] > 'z' {
				continue
			}
			a := address{at: manifest.Span{Value: field, Start: start, End: end}, name: word, port: portAfter(text[end:])}
			if host, domain, isFull := strings.Cut(word, ".svc"); isFull && (domain == "" || domain[0] == '.') {
				a.at.End = start + len(host)
				a.name, a.namespace, _ = strings.Cut(host, ".")
				if a.namespace == "" || strings.Contains(a.namespace, ".") {
					continue
				}
			} else if strings.Contains(word, ".") || !isBareHost(text, start, end, a.port, key) {
				continue
			}
			if !yield(a) {
				return
			}
		}
	}
}

func isInWord(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '-' || c == '.' || c == '_'
}

// portAfter reads the port in ":80" and in " 80".
func portAfter(rest string) int64 {
	if len(rest) < 2 || rest[0] != ':' && rest[0] != ' ' {
		return 0
	}
	end := 1
	for end < len(rest) && rest[end] >= '0' && rest[end] <= '9' {
		end++
	}
	if end == 1 || end < len(rest) && isInWord(rest[end]) {
		return 0
	}
	number, _ := strconv.ParseInt(rest[1:end], 10, 32) // One too large is no Service's port.
	return number
}

// isBareHost reports whether the word from start to end is used as a host, though it has no domain.
func isBareHost(text string, start, end int, port int64, key func() string) bool {
	before := text[:start]
	switch {
	case strings.HasSuffix(before, "$") || strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "//"):
		return false
	case port != 0:
		return true
	case start == 0 && end == len(text):
		return !isOtherKey(key())
	case strings.HasSuffix(before, "://") || strings.HasSuffix(before, "@"):
		// In a config file the host may be an upstream of its own, and before @ stands the user.
		return !strings.Contains(text, "\n") && !strings.Contains(text[end:], "@")
	default:
		return strings.HasSuffix(before, "nslookup ") || strings.HasSuffix(before, "host=") || strings.HasSuffix(before, " -h ")
	}
}
