package admission

import (
	"cmp"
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
	// omission is set for an amount that is left out, to which a LimitRange may give a default.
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
			Problem: fmt.Sprintf("%s %s %s.", policy.Kind, policy.Name, b.problem), Symptom: finding.PodRefused,
			Advice:  "Change the pod's resources, or the " + policy.Kind + ".",
			Related: []finding.Related{{At: rule.At(policy.Root().Get("spec")), Note: "set here"}},
		}
		if b.omission {
			f.Severity, f.Advice = finding.Warning, "Set it, unless a LimitRange in the cluster gives it a default."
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
	if !isInScopes(d, spec) {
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
		// Of an extended resource, a quota counts only the requests.
		if strings.Contains(string(name), "/") && !strings.HasPrefix(string(counted), "requests.") {
			continue
		}
		if asked, ok := d.Amounts(side)[name]; ok && asked.Cmp(hard) > 0 {
			return &breach{at: d.Field(side, name), problem: fmt.Sprintf("caps %s at %s for the whole namespace, but this pod alone asks for %s", counted, &hard, &asked)}
		}
		if name != corev1.ResourceCPU && name != corev1.ResourceMemory || d.Pod.Spec.Has("resources") {
			continue
		}
		for _, c := range d.Containers {
			if _, given := c.Amounts(side)[name]; !given {
				return &breach{c.Field(side, name), c.Name, fmt.Sprintf("requires %s.%s of every container, but container %s does not set it", side, name, c.Name), true}
			}
		}
	}
	return nil
}

// isInScopes reports whether a quota is known to count a pod.
func isInScopes(d *demand.Demand, quota corev1.ResourceQuotaSpec) bool {
	var terms []corev1.ScopedResourceSelectorRequirement
	for _, scope := range quota.Scopes {
		terms = append(terms, corev1.ScopedResourceSelectorRequirement{ScopeName: scope})
	}
	if quota.ScopeSelector != nil {
		terms = append(terms, quota.ScopeSelector.MatchExpressions...)
	}
	return !slices.ContainsFunc(terms, func(term corev1.ScopedResourceSelectorRequirement) bool { return !isInScope(d, term) })
}

func isInScope(d *demand.Demand, term corev1.ScopedResourceSelectorRequirement) bool {
	switch spec, requests := d.Pod.Spec, d.Amounts(demand.Requests); term.ScopeName {
	case corev1.ResourceQuotaScopeTerminating:
		return spec.Has("activeDeadlineSeconds")
	case corev1.ResourceQuotaScopeNotTerminating:
		return !spec.Has("activeDeadlineSeconds")
	case corev1.ResourceQuotaScopeNotBestEffort:
		return !requests.Cpu().IsZero() || !requests.Memory().IsZero()
	case corev1.ResourceQuotaScopePriorityClass:
		return term.Operator == corev1.ScopeSelectorOpIn && slices.Contains(term.Values, spec.TextOf("priorityClassName"))
	default:
		return false
	}
}

// bounded is a pod or a container, as a LimitRange sees it.
type bounded interface {
	Amounts(demand.Side) corev1.ResourceList
	Field(demand.Side, corev1.ResourceName) manifest.Value
}

func breachOfRange(d *demand.Demand, limitRange *manifest.Resource) *breach {
	for _, item := range demand.Bounds(limitRange) {
		switch item.Type {
		case corev1.LimitTypePod:
			if b := cmp.Or(outOfBounds(item, d), unstated(item, d)); b != nil {
				b.problem += " for the pod"
				return b
			}
		case corev1.LimitTypeContainer:
			for _, c := range d.Containers {
				if b := cmp.Or(outOfBounds(item, c), aboveDefaultLimit(item, c), unstated(item, c)); b != nil {
					b.container, b.problem = c.Name, b.problem+" in container "+c.Name
					return b
				}
			}
		default:
		}
	}
	return nil
}

func outOfBounds(item corev1.LimitRangeItem, of bounded) *breach {
	for _, side := range []demand.Side{demand.Limits, demand.Requests} {
		for _, name := range sortedNames(of.Amounts(side)) {
			amount := of.Amounts(side)[name]
			if most, isSet := item.Max[name]; isSet && amount.Cmp(most) > 0 {
				return &breach{at: of.Field(side, name), problem: fmt.Sprintf("allows %s.%s up to %s, but it is %s", side, name, &most, &amount)}
			}
			if least, isSet := item.Min[name]; isSet && amount.Cmp(least) < 0 {
				return &breach{at: of.Field(side, name), problem: fmt.Sprintf("requires %s.%s of at least %s, but it is %s", side, name, &least, &amount)}
			}
		}
	}
	for _, name := range sortedNames(item.MaxLimitRequestRatio) {
		ratio, limit, request := item.MaxLimitRequestRatio[name], of.Amounts(demand.Limits)[name], of.Amounts(demand.Requests)[name]
		if !request.IsZero() && exceedsRatio(limit, request, ratio) {
			return &breach{
				at:      of.Field(demand.Limits, name),
				problem: fmt.Sprintf("allows limits.%s up to %s times the request, but the limit is %s and the request %s", name, &ratio, &limit, &request),
			}
		}
	}
	return nil
}

// unstated finds an amount that an item bounds, and that therefore must be given.
func unstated(item corev1.LimitRangeItem, of bounded) *breach {
	for _, bound := range []struct {
		side demand.Side
		list corev1.ResourceList
	}{{demand.Limits, item.Max}, {demand.Requests, item.Min}, {demand.Limits, item.MaxLimitRequestRatio}} {
		for _, name := range sortedNames(bound.list) {
			if _, given := of.Amounts(bound.side)[name]; !given {
				return &breach{at: of.Field(bound.side, name), problem: fmt.Sprintf("requires %s.%s, but it is not set", bound.side, name), omission: true}
			}
		}
	}
	return nil
}

func exceedsRatio(limit, request, ratio resource.Quantity) bool {
	most := request.DeepCopy()
	// The decimal's own arithmetic is exact, where a float would refuse a pod that is just at the bound.
	most.AsDec().Mul(most.AsDec(), ratio.AsDec())
	return limit.AsDec().Cmp(most.AsDec()) > 0
}

func aboveDefaultLimit(item corev1.LimitRangeItem, c demand.Container) *breach {
	for _, name := range sortedNames(item.Default) {
		limit, request := c.Amounts(demand.Limits)[name], c.Amounts(demand.Requests)[name]
		if !c.Field(demand.Limits, name).Exists() && request.Cmp(limit) > 0 {
			return &breach{at: c.Field(demand.Requests, name), problem: fmt.Sprintf("sets limits.%s to %s by default, which is less than the request of %s", name, &limit, &request)}
		}
	}
	return nil
}
