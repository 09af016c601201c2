package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podmend/podmend/internal/manifest"
)

const hugePages = "hugepages-"

// nativeResources may be overcommitted, and come in fractions.
var nativeResources = []string{"cpu", "memory", "ephemeral-storage"}

func isNative(name string) bool {
	return slices.Contains(nativeResources, name) || strings.Contains(name, "kubernetes.io/")
}

func (r *review) resources(v manifest.Value) {
	limits, requests := v.Get("limits"), v.Get("requests")
	var pages manifest.Value
	isSized := false
	for _, list := range []manifest.Value{limits, requests} {
		for name, amount := range list.Entries() {
			isSized = isSized || name == "cpu" || name == "memory"
			if r.resource(name, amount); strings.HasPrefix(name, hugePages) {
				pages = amount
			}
		}
	}
	for name, amount := range requests.Entries() {
		r.request(name, amount, limits.Get(name))
	}
	if pages.Exists() && !isSized {
		r.invalid(pages, "needs cpu or memory beside it")
	}
}

func (r *review) resource(name string, amount manifest.Value) {
	if slices.Contains(nativeResources, name) {
		return
	}
	q, _ := quantity(amount)
	switch size, isPages := strings.CutPrefix(name, hugePages); {
	case !labelKey.valid(name) || !isPages && !strings.Contains(name, "/"):
		r.add(Refusal{
			Reason: InvalidKey, At: amount, Choices: nativeResources,
			Detail: "must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain, such as nvidia.com/gpu",
		})
	case isPages:
		if page, ok := parseQuantity(size); !ok || page.Value() <= 0 || q.Value()%page.Value() != 0 {
			r.invalid(amount, "must be a whole number of pages")
		}
	case !isNative(name) && q.MilliValue()%1000 != 0:
		r.invalid(amount, "must be a whole number")
	}
}

func (r *review) request(name string, request, limit manifest.Value) {
	wanted, _ := quantity(request)
	most, limited := quantity(limit)
	exclusive := !isNative(name) && (strings.Contains(name, "/") || strings.HasPrefix(name, hugePages))
	switch {
	case limit.IsNull():
		// Whether a null reaches the server, as a limit of zero, depends on the client.
		if wanted.Sign() > 0 {
			r.add(Refusal{Reason: Invalid, At: limit, Detail: "counts as 0, which is less than the request", Others: []manifest.Value{request}, Depends: OnClient})
		}
	case !limit.Exists() && exclusive:
		r.missing(limit, "this resource cannot be overcommitted, so its request needs an equal limit", request)
	case limited && exclusive && wanted.Cmp(most) != 0:
		r.invalid(request, "must equal its limit of "+limit.Text(), limit)
	case limited && wanted.Cmp(most) > 0:
		r.invalid(request, "may not exceed its limit of "+limit.Text(), limit)
	}
}

// podResources checks the resources that the containers of a pod share.
func (r *review) podResources(spec manifest.Value) {
	if !spec.Has("resources") || r.before(34) {
		return
	}
	if claims := spec.Get("resources", "claims"); claims.Exists() {
		r.invalid(claims, "may only be set for a container")
	}
	main := spec.Get("containers").Items()
	for name, shared := range spec.Get("resources", "requests").Entries() {
		var sum resource.Quantity
		for _, c := range main {
			own, _ := quantity(c.Get("resources", "requests", name))
			sum.Add(own)
		}
		if total, ok := quantity(shared); r.isShared(name, shared) && ok && sum.Cmp(total) > 0 {
			r.invalid(shared, "must cover the containers' requests of "+sum.String())
		}
	}
	for name, shared := range spec.Get("resources", "limits").Entries() {
		total, ok := quantity(shared)
		if !r.isShared(name, shared) || !ok {
			continue
		}
		for _, c := range main {
			limit := c.Get("resources", "limits", name)
			if own, _ := quantity(limit); own.Cmp(total) > 0 {
				r.invalid(limit, "may not exceed the pod's limit of "+shared.Text(), shared)
			}
		}
	}
}

// isShared reports whether a whole pod can have the resource, and refuses it if not.
func (r *review) isShared(name string, amount manifest.Value) bool {
	shared := name == "cpu" || name == "memory" || strings.HasPrefix(name, hugePages)
	if !shared {
		r.add(Refusal{Reason: InvalidKey, At: amount, Detail: "must be cpu, memory or hugepages-SIZE for a whole pod"})
	}
	return shared
}

func (r *review) resourceField(v manifest.Value) {
	field, divisor := v.Get("resource"), v.Get("divisor")
	bound, name, _ := strings.Cut(field.Text(), ".")
	if isPages := (bound == "limits" || bound == "requests") && strings.HasPrefix(name, hugePages); field.Text() != "" && !isPages {
		r.among(field, "limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")
	}
	units := []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	if name == "cpu" {
		units = []string{"1m", "1"}
	}
	if q, ok := quantity(divisor); ok && !q.IsZero() && !slices.Contains(units, q.String()) {
		r.invalid(divisor, "must be "+orList(units), field)
	}
}
