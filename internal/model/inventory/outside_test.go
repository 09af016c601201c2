package inventory

import (
	"slices"
	"testing"

	"github.com/podmend/podmend/internal/facts/cluster"
)

func knowing(t *testing.T, input, spec string, otherApps ...string) *Inventory {
	t.Helper()
	snapshot, err := cluster.SnapshotAmong(parse(t, "{apiVersion: podmend.dev/v1alpha1, kind: ClusterSnapshot, spec: {"+spec+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	var apps []*Inventory
	for _, text := range otherApps {
		apps = append(apps, New(parse(t, text), Options{}))
	}
	return New(parse(t, input), Options{}).Knowing(Outside{snapshot, NewTree(slices.Values(apps))})
}

func secret(name string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: " + name + "}},"
}

func TestLookupAsksOutside(t *testing.T) {
	x := knowing(t,
		object("Secret", "name: replaced, namespace: shop", "")+object("Secret", "name: anywhere", "")+object("Secret", "name: far, namespace: far", "")+
			"---\n{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: sealed, namespace: shop}}\n",
		"complete: [Secret, ServiceAccount, PriorityClass, Widget], namespaces: [shop], objects: ["+secret("kept")+secret("replaced")+secret("redeployed")+"]",
		object("Secret", "name: shared, namespace: shop", "")+object("Secret", "name: redeployed, namespace: shop", "")+object("Secret", "name: distant, namespace: far", ""))
	const input, snapshot, nowhere = "input", "snapshot", ""
	tests := []struct {
		kind, namespace, name, from string
		presence, sceptical         Presence
	}{
		{"Secret", "shop", "kept", snapshot, Present, Present},
		{"Secret", "shop", "replaced", input, Present, Present},
		{"Secret", "shop", "redeployed", nowhere, Present, Present},
		{"Secret", "shop", "gone", nowhere, Absent, Unknown},
		{"Secret", "shop", "far", nowhere, Absent, Unknown},
		{"Secret", "shop", "distant", nowhere, Absent, Unknown},
		{"Secret", "shop", "anywhere", nowhere, Unknown, Unknown},
		{"Secret", "shop", "sealed", nowhere, Unknown, Unknown},
		{"Secret", "shop", "shared", nowhere, Unknown, Unknown},
		{"Secret", "shop", "${NAME}", nowhere, Unknown, Unknown},
		{"Secret", "unlisted", "gone", nowhere, Unknown, Unknown},
		{"Secret", "", "gone", nowhere, Unknown, Unknown},
		{"ConfigMap", "shop", "gone", nowhere, Unknown, Unknown},
		{"Widget", "shop", "gone", nowhere, Unknown, Unknown},
		{"ServiceAccount", "shop", "default", nowhere, Present, Present},
		{cluster.KindPriorityClass, "", "gone", nowhere, Absent, Unknown},
	}
	for _, test := range tests {
		r, presence := x.View().Lookup(test.kind, test.namespace, test.name)
		from := nowhere
		if x.InSnapshot(r) {
			from = snapshot
		} else if r != nil {
			from = input
		}
		doubted, sceptical := x.Sceptical().View().Lookup(test.kind, test.namespace, test.name)
		if from != test.from || presence != test.presence || sceptical != test.sceptical || x.InSnapshot(doubted) {
			t.Errorf("%+v: got %q, %d, and to a sceptic %d", test, from, presence, sceptical)
		}
	}
}

func TestUnknownNamespaceLacksWhatAllDo(t *testing.T) {
	v := knowing(t, "", "complete: [Secret], objects: ["+secret("kept")+"]").View()
	for name, want := range map[string]Presence{"kept": Unknown, "gone": Absent} {
		if _, got := v.Lookup("Secret", "", name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestSnapshotHasKeysAndNoValues(t *testing.T) {
	v := knowing(t, "", `objects: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: a}, data: {mode: "", old: stale}}]`).View()
	data := v.Data("ConfigMap", "shop", "a")
	if !data.Complete || !slices.Equal(data.Keys, []string{"mode", "old"}) || data.Value("mode").Valid() || data.Value("old").Valid() {
		t.Errorf("got %+v", data)
	}
}
