package cluster

import (
	_ "embed"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

//go:embed apis.yaml
var apiTable string

var recentKinds = manifest.Table[map[string][]string](apiTable)

// Serving returns what is known of the version of a cluster that takes the resources. An unknown
// version becomes "1.21 or later" if one of them needs that, which rules out the faults of old clusters.
// It claims no more, since the folders of one repository may go to different clusters.
func (v Version) Serving(resources []*manifest.Resource) Version {
	if v == (Version{}) && slices.ContainsFunc(resources, isRecent) {
		return Version{major: 1, minor: 21, orLater: true}
	}
	return v
}

func isRecent(r *manifest.Resource) bool {
	kinds, listed := recentKinds()[r.APIVersion]
	return listed && (len(kinds) == 0 || slices.Contains(kinds, r.Kind))
}
