package cluster

import (
	"testing"

	"github.com/podmend/podmend/internal/manifest"
)

// The texts are as real nodes and their /etc/os-release have them.
func TestSystemOfImage(t *testing.T) {
	for image, want := range map[string]OS{
		"Debian GNU/Linux 12 (bookworm)":                     "debian",
		"Ubuntu 18.04.5 LTS":                                 "ubuntu",
		"Ubuntu 22.04.4 LTS":                                 "ubuntu",
		"Red Hat Enterprise Linux 8.10 (Ootpa)":              "rhel",
		"Red Hat Enterprise Linux CoreOS 416.94":             "rhel",
		"CentOS Stream 9":                                    "rhel",
		"Rocky Linux 9.4 (Blue Onyx)":                        "rhel",
		"AlmaLinux 9.5 (Teal Serval)":                        "rhel",
		"Oracle Linux Server 8.10":                           "rhel",
		"Amazon Linux 2":                                     "amazon-linux",
		"Amazon Linux 2023.8.20250721":                       "amazon-linux-2023",
		"Bottlerocket OS 1.19.4 (aws-k8s-1.30)":              "bottlerocket",
		"Flatcar Container Linux by Kinvolk 3815.2.0 (Oklo)": "flatcar",
		"SUSE Linux Enterprise Server 15 SP5":                "suse",
		"openSUSE MicroOS":                                   "suse",
		"Container-Optimized OS from Google":                 "cos",
		"Talos (v1.10.1)":                                    "talos",
		"Alpine Linux v3.21":                                 "alpine",
		"Fedora CoreOS":                                      "",
	} {
		if got := systemOf(image, manifest.Value{}); got != want {
			t.Errorf("systemOf(%q) = %q, want %q", image, got, want)
		}
	}
}
