package deployed_test

import (
	"testing"

	"github.com/podmend/podmend/internal/input/deployed"
)

func TestSameRepository(t *testing.T) {
	repositories := [][]string{
		{
			"https://github.com/team/apps", "https://github.com/team/apps.git", "https://GitHub.com/Team/Apps/", "http://www.github.com/team/apps.git/",
			"git@github.com:team/apps.git", "github.com:/team/apps", "ssh://git@github.com/team/apps", "ssh://git@ssh.github.com:443/team/apps.git",
			"https://x-access-token:a@b@github.com/team/apps", "git+ssh://git@github.com:team/apps", "git://github.com/team/apps",
		},
		{"https://github.com/team/apps-old"},
		{"https://github.com/other/apps"},
		{"https://gitlab.com/team/apps"},
		{"https://github.com/team/apps/more"},
		{"https://team@dev.azure.com/team/shop/_git/apps", "git@ssh.dev.azure.com:v3/team/shop/apps"},
		{"https://git.example.com/scm/team/apps.git", "ssh://git@git.example.com:7999/team/apps.git"},
		{"/srv/git/apps.git", "file:///srv/git/apps"},
	}
	for i, spellings := range repositories {
		for j, others := range repositories {
			for _, a := range spellings {
				for _, b := range others {
					if got := deployed.SameRepository(a, b); got != (i == j) {
						t.Errorf("%s and %s: got %v", a, b, got)
					}
				}
			}
		}
	}
}
