package inventory

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// query is one question to the inventory. The fields that its scope does not use are empty.
type query struct {
	scope                        scope
	group, kind, namespace, name string
}

// scope says which objects answer a query.
type scope uint8

const (
	oneObject scope = iota
	// oneName is the objects of a kind and name, in any namespace.
	oneName
	oneKind
	oneNamespace
	wholeInput
)

// newQuery takes a kind as kubectl does: Secret, or StorageClass.storage.k8s.io.
func newQuery(s scope, kind, namespace, name string) query {
	kind, group, _ := strings.Cut(kind, ".")
	return query{s, group, kind, namespace, name}
}

// isListing reports whether the query asks for objects whatever their names.
func (q query) isListing() bool {
	return q.scope != oneObject && q.scope != oneName
}

// queriesFor returns every query that a resource answers.
func (c *common) queriesFor(r *manifest.Resource) []query {
	return c.appendQueries(make([]query, 0, 5), r)
}

func (c *common) appendQueries(queries []query, r *manifest.Resource) []query {
	queries = append(queries, query{scope: wholeInput})
	if !workload.IsDeployed(r) {
		return queries
	}
	group, namespace := r.Group(), c.Namespace(r)
	queries = append(queries, query{oneNamespace, "", "", namespace, ""}, query{oneKind, group, r.Kind, "", ""})
	for _, name := range workload.NamesOf(r) {
		queries = append(queries, query{oneObject, group, r.Kind, namespace, name}, query{oneName, group, r.Kind, "", name})
	}
	return queries
}
