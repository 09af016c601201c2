package admission

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/model/demand"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// breach is how a pod breaks a policy.
type breach struct {
	at        manifest.Value
	container string
	// problem follows the policy's name in a sentence.
	problem string
	// omission says that a LimitRange could mend it with a default.
	omission bool
}

// checkResources reports the first breach, which is the one that the API server names.
func checkResources(p *rule.Pass, pod *workload.Pod) {
	namespace := p.Inventory.Namespace(p.Resource)
	ranges, quotas := p.Inventory.InCluster(cluster.KindLimitRange, namespace), p.Inventory.InCluster(cluster.KindQuota, namespace)
	if len(ranges)+len(quotas) == 0 {
		return
	}
	d := demand.Of(p.Inventory, pod)
	if d == nil {
		return
	}
	for _, policy := range slices.Concat(ranges, quotas) {
		find := breachOfQuota
		if policy.Kind == cluster.KindLimitRange {
			find = breachOfRange
		}
		b := find(d, policy)
		if b == nil {
			continue
		}
		f := finding.Finding{
			Severity: severityUnder(p, policy), Container: b.container, At: rule.At(b.at), Subject: policy.Name,
			Problem: fmt.Sprintf("%s %s %s.", policy.Kind, policy.Name, b.problem), Symptom: refused,
			Advice:  "Change the pod's resources, or the " + policy.Kind + ".",
			Related: []finding.Related{{At: rule.At(policy.Root().Get("spec")), Note: "the policy"}},
		}
		if b.omission {
			f.Severity, f.Advice = finding.Warning, "Set it, unless a LimitRange gives it a default."
		}
		p.Report(f)
		return
	}
}

func sortedNames(list corev1.ResourceList) []corev1.ResourceName {
	return slices.Sorted(maps.Keys(list))
}

func breachOfQuota(d *demand.Demand, quota *manifest.Resource) *breach {
	spec, _ := apiserver.Decode[corev1.ResourceQuotaSpec](quota.Root().Get("spec"))
	if len(spec.Scopes) > 0 || spec.ScopeSelector != nil {
		return nil
	}
	for _, counted := range sortedNames(spec.Hard) {
		hard := spec.Hard[counted]
		if (counted == corev1.ResourcePods || counted == "count/pods") && hard.IsZero() {
			return &breach{at: d.Pod.Spec, problem: "allows no pods"}
		}
		side, name := demand.Requests, corev1.ResourceName(strings.TrimPrefix(string(counted), "requests."))
		if limited, isLimit := strings.CutPrefix(string(counted), "limits."); isLimit {
			side, name = demand.Limits, corev1.ResourceName(limited)
		}
		if asked, ok := d.Total(side)[name]; ok && asked.Cmp(hard) > 0 {
			return &breach{at: d.Field(side, name), problem: fmt.Sprintf("allows %s of %s in all, but one pod asks for %s", &hard, counted, &asked)}
		}
		if name != corev1.ResourceCPU && name != corev1.ResourceMemory || d.Pod.Spec.Has("resources") {
			continue
		}
		for _, c := range d.Containers {
			if _, given := c.Amounts(side)[name]; !given {
				return &breach{c.Field(side, name), c.Name, fmt.Sprintf("counts %s.%s, which container %s does not set", side, name, c.Name), true}
			}
		}
	}
	return nil
}

func breachOfRange(d *demand.Demand, limitRange *manifest.Resource) *breach {
	for _, item := range demand.Bounds(limitRange) {
		if item.Type == corev1.LimitTypePod {
			if side, name, problem := outOfBounds(item, d.Total); problem != "" {
				return &breach{at: d.Field(side, name), problem: problem + " for the pod"}
			}
		}
		if item.Type != corev1.LimitTypeContainer {
			continue
		}
		for _, c := range d.Containers {
			side, name, problem := outOfBounds(item, c.Amounts)
			if problem == "" {
				side, name, problem = aboveDefaultLimit(item, c)
			}
			if problem != "" {
				return &breach{at: c.Field(side, name), container: c.Name, problem: problem + " for container " + c.Name}
			}
		}
	}
	return nil
}

// outOfBounds finds an amount that an item of a LimitRange does not allow. The problem is "" if there is none.
func outOfBounds(item corev1.LimitRangeItem, amounts func(demand.Side) corev1.ResourceList) (demand.Side, corev1.ResourceName, string) {
	for _, side := range []demand.Side{demand.Limits, demand.Requests} {
		for _, name := range sortedNames(amounts(side)) {
			amount := amounts(side)[name]
			if most, bounded := item.Max[name]; bounded && amount.Cmp(most) > 0 {
				return side, name, fmt.Sprintf("allows at most %s of %s, but %s.%[2]s is %[4]s", &most, name, side, &amount)
			}
			if least, bounded := item.Min[name]; bounded && amount.Cmp(least) < 0 {
				return side, name, fmt.Sprintf("asks for at least %s of %s, but %s.%[2]s is %[4]s", &least, name, side, &amount)
			}
		}
	}
	for _, name := range sortedNames(item.MaxLimitRequestRatio) {
		ratio, limit, request := item.MaxLimitRequestRatio[name], amounts(demand.Limits)[name], amounts(demand.Requests)[name]
		if !request.IsZero() && exceedsRatio(limit, request, ratio) {
			return demand.Limits, name, fmt.Sprintf("allows a limit of %s times the request of %s, but they are %s and %s", &ratio, name, &limit, &request)
		}
	}
	return "", "", ""
}

func exceedsRatio(limit, request, ratio resource.Quantity) bool {
	most := request.DeepCopy()
	// The decimal's own arithmetic is exact, where a float would refuse a pod that is just at the bound.
	most.AsDec().Mul(most.AsDec(), ratio.AsDec())
	return limit.AsDec().Cmp(most.AsDec()) > 0
}

func aboveDefaultLimit(item corev1.LimitRangeItem, c demand.Container) (demand.Side, corev1.ResourceName, string) {
	for _, name := range sortedNames(item.Default) {
		limit, request := c.Amounts(demand.Limits)[name], c.Amounts(demand.Requests)[name]
		if !c.Field(demand.Limits, name).Exists() && request.Cmp(limit) > 0 {
			return demand.Requests, name, fmt.Sprintf("gives a default limit of %s of %s, but requests.%[2]s is %s", &limit, name, &request)
		}
	}
	return "", "", ""
}
