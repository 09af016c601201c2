package reference

import (
	"iter"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// mayBeMade reports whether something in the input could make an object that a pod needs.
func mayBeMade(x *inventory.View, pod *workload.Pod, kind, name string) bool {
	namespace := x.Namespace(pod.Resource)
	// What has no namespace may end up in any, or belong to none.
	surveys := []*survey{surveyOf(x, namespace), surveyOf(x, "")}
	if namespace == "" {
		surveys = []*survey{surveyOf(x, everywhere)}
	}
	// No pod runs that could use its role to make its own account.
	hasRunningPod := kind != cluster.KindAccount || slices.ContainsFunc(surveys, func(s *survey) bool { return mayRun(s.accounts, kind, name) })
	return slices.ContainsFunc(surveys, func(s *survey) bool { return s.mayMake(kind, name) }) ||
		kind != cluster.KindService && x.MayWrite(kind, namespace, name) || hasRunningPod && x.MayCreate(kind, namespace)
}

// survey is what the resources of a namespace could make, besides what known controllers do.
type survey struct {
	// hasOperator says that there is a custom resource of which it is unknown what it makes.
	hasOperator bool
	// hasOthers says that there are more than workloads.
	hasOthers bool
	// requested holds the Secrets that annotations and Ingresses ask for.
	requested map[string]bool
	// claimTemplates holds the names of StatefulSets' claims, less their ordinals.
	claimTemplates map[string]bool
	// jobAccounts holds the accounts of the Jobs whose rights the input does not show, and accounts those of all pods, but for default.
	jobAccounts, accounts map[string]bool
}

// everywhere stands for all namespaces. It is no name of one.
const everywhere = "*"

func resourcesIn(x *inventory.View, namespace string) iter.Seq[*manifest.Resource] {
	if namespace == everywhere {
		return x.All()
	}
	return x.In(namespace)
}

type surveyKey struct{ namespace string }

func surveyOf(x *inventory.View, namespace string) *survey {
	return inventory.Memo(x, surveyKey{namespace}, func(x *inventory.View) *survey {
		s := &survey{
			requested: map[string]bool{}, claimTemplates: map[string]bool{},
			jobAccounts: map[string]bool{}, accounts: map[string]bool{},
		}
		for r := range resourcesIn(x, namespace) {
			if workload.IsDeployed(r) {
				s.add(x, r)
			}
		}
		return s
	})
}

func (s *survey) add(x *inventory.View, r *manifest.Resource) {
	s.hasOperator = s.hasOperator || inventory.MayMakeAnything(r)
	s.hasOthers = s.hasOthers || len(x.Pods(r)) == 0
	for key, value := range r.Root().Unplaced().Get("metadata", "annotations").Texts() {
		if strings.Contains(strings.ToLower(key), "secret") {
			s.requested[value] = true
		}
	}
	if r.Kind == "Ingress" {
		for _, name := range r.Root().Get("spec", "tls").Each("secretName") {
			s.requested[name.Text()] = true
		}
	}
	for _, pod := range x.Pods(r) {
		if pod.AccountName != workload.DefaultAccount {
			s.accounts[pod.AccountName] = true
		}
		for _, v := range pod.Volumes {
			if v.Kind == workload.Claim && !v.Source.Has("claimName") {
				s.claimTemplates[v.Name+"-"+r.Name+"-"] = true
			}
		}
		if (r.Kind == "Job" || r.Kind == "CronJob") && x.HasUnseenRights(pod) {
			s.jobAccounts[pod.AccountName] = true
		}
	}
}

func (s *survey) mayMake(kind, name string) bool {
	switch {
	case s.hasOperator:
		return true
	case kind == cluster.KindService:
		return false
	case kind == cluster.KindSecret && s.requested[name], kind == cluster.KindClaim && s.claimTemplates[strings.TrimRight(name, "0123456789")]:
		return true
	}
	return mayRun(s.jobAccounts, kind, name)
}

// mayRun reports whether a pod with one of the accounts could run before an object is there.
func mayRun(accounts map[string]bool, kind, name string) bool {
	return len(accounts) > 1 || len(accounts) == 1 && (kind != cluster.KindAccount || !accounts[name])
}
