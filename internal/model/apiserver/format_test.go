package apiserver

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestTheShortcutForWordsTakesNoNameThatTheServerRefuses(t *testing.T) {
	names := []string{"", "a", "0", "a-b", "a--b", "-a", "a-", "-", "A", "a_b", "a.b", "a/b", "a b", "é", "`", "{", strings.Repeat("a", 63), strings.Repeat("a", 64)}
	for _, c := range []struct {
		format
		objections func(string) []string
	}{
		{dnsLabel, content.IsDNS1123Label},
		{dnsName, content.IsDNS1123Subdomain},
		{labelKey, content.IsLabelKey},
		{labelValue, content.IsLabelValue},
		{dataKey, validation.IsConfigMapKey},
	} {
		for _, name := range names {
			if got, objections := c.valid(name), c.objections(name); got != (len(objections) == 0) {
				t.Errorf("whether %q is %s: got %v, but the server says %q", name, c.description, got, objections)
			}
		}
	}
}
