package cluster

import "testing"

func TestIsOpenStorage(t *testing.T) {
	tests := []struct {
		class, provisioner string
		want               bool
	}{
		{"", "", false},
		{"gp3", "", false},
		{"local-path", "", true},
		{"azurefile-csi-premium", "", true},
		{"local-path", "ebs.csi.aws.com", false},
		{"shared", "cluster.local/nas-nfs-subdir-external-provisioner", true},
	}
	for _, test := range tests {
		if got := IsOpenStorage(test.class, test.provisioner); got != test.want {
			t.Errorf("class %q, provisioner %q: got %t", test.class, test.provisioner, got)
		}
	}
}
