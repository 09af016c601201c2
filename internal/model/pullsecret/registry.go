package pullsecret

import (
	_ "embed"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
)

// Access says who can pull from a registry.
type Access string

// The kinds of access.
const (
	// Private is any registry that the table lacks.
	Private Access = ""
	// Shared serves the public and private images of many owners.
	Shared Access = "shared"
	// Open needs no secret: it is public, or nodes reach it by their own identity.
	Open Access = "open"
)

// registry is one entry of registries.yaml.
type registry struct {
	Source     string   `yaml:"source"`
	Access     Access   `yaml:"access"`
	Public     bool     `yaml:"public"`
	ViaAccount bool     `yaml:"viaAccount"`
	Match      []string `yaml:"match"`
}

//go:embed registries.yaml
var registryTable string

type knownKey struct {
	key
	*registry
}

var knownKeys = sync.OnceValue(func() []knownKey {
	var keys []knownKey
	for _, r := range manifest.Table[[]*registry](registryTable)() {
		for _, text := range r.Match {
			keys = append(keys, knownKey{parseKey(text), r})
		}
	}
	return keys
})

// Origin is the part of a registry that one login is likely to serve.
type Origin struct {
	// Name is the registry, with the owner if it is a shared one.
	Name   string
	Access Access
	// Public says that anyone can pull all of it. ViaAccount says that the platform gives each ServiceAccount a secret for it.
	Public, ViaAccount bool
}

func originOf(ref image.Ref) Origin {
	origin, target := Origin{Name: ref.Registry}, keyOf(ref)
	if i := slices.IndexFunc(knownKeys(), func(k knownKey) bool { return k.matches(target) }); i >= 0 {
		known := knownKeys()[i]
		origin.Access, origin.Public, origin.ViaAccount = known.Access, known.Public, known.ViaAccount
	}
	if origin.Access == Shared {
		owner, _, _ := strings.Cut(ref.Repository, "/")
		origin.Name += "/" + owner
	}
	return origin
}

// isLoopback tells a registry on the node itself, as a development cluster has one, which seldom asks for a login.
func isLoopback(registry string) bool {
	host := (&url.URL{Host: registry}).Hostname()
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && address.IsLoopback()
}
