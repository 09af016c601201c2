// Package pullsecret follows pull secrets from where a manifest names them to
// the images that the kubelet would use them for. Nothing that it returns holds
// any part of a Secret's value.
package pullsecret

import (
	"net/url"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/wildcard"
)

const (
	dockerHub = "docker.io"
	// dockerHubKey is the key that the kubelet tries for a Docker Hub image that no other key matches.
	dockerHubKey = "index.docker.io"
)

// key is a registry as a Docker config names it.
type key struct{ host, port, path string }

// parseKey follows pkg/credentialprovider/keyring.go of Kubernetes, as does matches.
func parseKey(text string) key {
	if !strings.HasPrefix(text, "https://") && !strings.HasPrefix(text, "http://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil {
		return key{}
	}
	k := key{u.Hostname(), u.Port(), u.Path}
	if strings.HasPrefix(k.path, "/v1/") || strings.HasPrefix(k.path, "/v2/") {
		k.path = k.path[len("/v1"):]
	}
	if k.path == "/" {
		k.path = ""
	}
	return k
}

func keyOf(ref image.Ref) key {
	return parseKey(ref.Name())
}

func (k key) matches(target key) bool {
	if k == (key{host: dockerHubKey}) && target.host == dockerHub {
		return true
	}
	return k.port == target.port && strings.HasPrefix(target.path, k.path) && k.matchesHost(target)
}

// matchesHost lets a wildcard stand within one part of the host's name.
func (k key) matchesHost(target key) bool {
	if !strings.ContainsAny(k.host, "*?[") {
		return k.host == target.host
	}
	// The text after the last wildcard spares most hosts the splitting.
	if !strings.HasSuffix(target.host, k.host[strings.LastIndexAny(k.host, `*?]\`)+1:]) {
		return false
	}
	// The kubelet takes a malformed pattern for a mismatch too.
	return strings.Count(k.host, ".") == strings.Count(target.host, ".") &&
		slices.EqualFunc(strings.Split(k.host, "."), strings.Split(target.host, "."), wildcard.Match)
}

// Matches reports whether an entry of the config's registries is for an image.
// Unlike the kubelet, it takes a path to end at a slash: team is not team-b.
func Matches(pattern string, ref image.Ref) bool {
	k, target := parseKey(pattern), keyOf(ref)
	if k.host == dockerHubKey {
		k.host = dockerHub
	}
	k.path, target.path = strings.TrimSuffix(k.path, "/")+"/", target.path+"/"
	return k.matches(target)
}

// nearMiss says how a key that was probably meant for the target differs from it.
func (k key) nearMiss(target key) string {
	switch {
	case target.host == dockerHub && k.host != dockerHub && (strings.HasSuffix(k.host, "."+dockerHub) || strings.HasSuffix(k.host, "hub.docker.com")):
		return "it names Docker Hub in a way that the kubelet does not match; write https://index.docker.io/v1/"
	case !k.matchesHost(target):
		return ""
	case k.port != target.port:
		return "it has that host, but the port must match too"
	default:
		return "it has that host, but with a path that the image's name does not start with"
	}
}
