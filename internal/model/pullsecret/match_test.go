package pullsecret

import "testing"

func TestKeysMatchAsInTheKubelet(t *testing.T) {
	tests := []struct {
		key, image string
		want       bool
	}{
		{"registry.example.com", "registry.example.com/team/web:1", true},
		{"https://registry.example.com/v2/", "registry.example.com/web", true},
		{"https://registry.example.com/v2", "registry.example.com/web", false},
		{"http://registry.example.com/v1/team", "registry.example.com/team/web", true},
		{"registry.example.com/team", "registry.example.com/team-b/web", true},
		{"registry.example.com/team/", "registry.example.com/team-b/web", false},
		{"registry.example.com", "registry.example.com:443/web", false},
		{"registry.example.com:5000", "registry.example.com/web", false},
		{"*.example.com:5000", "registry.example.com:5000/web", true},
		{"*.example.com", "eu.registry.example.com/web", false},
		{"*.example.com", "example.com/web", false},
		{"reg*.example.*", "registry.example.com/web", true},
		{"https://index.docker.io/v1/", "acme/web", true},
		{"docker.io", "index.docker.io/acme/web", true},
		{"index.docker.io/acme", "acme/web", false},
		{"registry-1.docker.io", "acme/web", false},
		{"not a host", "acme/web", false},
	}
	for _, test := range tests {
		if got := parseKey(test.key).matches(parsePull(test.image).key); got != test.want {
			t.Errorf("%s for %s: got %t", test.key, test.image, got)
		}
	}
}

func TestConfiguredPathsEndAtASlash(t *testing.T) {
	for image, want := range map[string]bool{"acme/web": true, "docker.io/acme/web:1": true, "acme-labs/web": false, "ghcr.io/acme/web": false} {
		for _, pattern := range []string{"docker.io/acme", "index.docker.io/acme/"} {
			if got := Matches(pattern, parsePull(image).Ref); got != want {
				t.Errorf("%s for %s: got %t", pattern, image, got)
			}
		}
	}
}

func TestOrigins(t *testing.T) {
	for image, want := range map[string]Origin{
		"registry.example.com:5000/team/web": {Name: "registry.example.com:5000", Access: Private},
		"acme/web":                           {Name: "docker.io/acme", Access: Shared},
		"ghcr.io/acme/team/web":              {Name: "ghcr.io/acme", Access: Shared},
		"nginx":                              {Name: "docker.io", Access: Open, Public: true},
		"111122223333.dkr.ecr.us-east-1.amazonaws.com/a": {Name: "111122223333.dkr.ecr.us-east-1.amazonaws.com", Access: Open},
		"europe-docker.pkg.dev/acme/images/web":          {Name: "europe-docker.pkg.dev", Access: Open},
		"acme.azurecr.io/web":                            {Name: "acme.azurecr.io", Access: Open},
		"{{inputs.image}}":                               {},
	} {
		if got := parsePull(image).Origin; got != want {
			t.Errorf("%s: got %+v, want %+v", image, got, want)
		}
	}
}
