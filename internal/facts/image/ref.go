package image

import (
	"crypto/sha256"
	_ "crypto/sha512" // A digest is valid only if its algorithm is linked.
	"fmt"
	"strings"

	"github.com/opencontainers/go-digest"

	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	dockerHub = "docker.io"
	// official is where Docker Hub keeps images whose name has no owner.
	official = "library/"
	latest   = "latest"
)

var archInTag = memo.Regexp(`amd64|arm64(v8)?|aarch64|x86[_-]64`)

// Ref is an image's name in full. It has a tag, a digest or both.
type Ref struct {
	Registry, Repository, Tag, Digest string
}

// ParseRef accepts and completes a name as the kubelet does: alpine is docker.io/library/alpine:latest.
func ParseRef(s string) (Ref, error) {
	name, sum, pinned := strings.Cut(s, "@")
	tag, tagged := "", false
	if i := strings.LastIndexByte(name, ':'); i > strings.LastIndexByte(name, '/') {
		name, tag, tagged = name[:i], name[i+1:], true
	}
	if !tagged && !pinned {
		tag = latest
	}
	ref := Ref{Tag: tag, Digest: sum}.named(name)
	var fault string
	switch isWithHost := registryName().MatchString(ref.Registry); {
	case len(ref.Repository) > maxRepository, !isWithHost && len(ref.Name()) > maxRepository:
		fault = "it is too long"
	// The kubelet takes a first element that is no host, such as my_team.a, for a part of the repository.
	case !isWithHost && !repositoryName().MatchString(ref.Registry):
		fault = "its registry is not a host name"
	case tagged && !isTag(tag):
		fault = "its tag must be at most 128 letters, digits, dots, dashes and underscores"
	case pinned && !isDigest(sum):
		fault = "its digest must be sha256: and 64 hex digits"
	case len(s) == 2*sha256.Size && isDigest("sha256:"+s):
		fault = "it is an image's id"
	case !repositoryName().MatchString(ref.Repository):
		fault = "its repository must be lower-case letters and digits with separators between them"
	default:
		return ref, nil
	}
	return Ref{}, fmt.Errorf("%q is not an image name: %s", s, fault)
}

// The kubelet reads names with github.com/distribution/reference, and a test holds this grammar to that.
// Linking it would add a fifteenth to a usual run, since it compiles its patterns at each start.
const (
	maxRepository = 255
	maxTag        = 128
	hostLabel     = `[a-zA-Z0-9]+(-+[a-zA-Z0-9]+)*`
)

var (
	registryName   = memo.Regexp(`^(` + hostLabel + `(\.` + hostLabel + `)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?$`)
	repositoryName = memo.Regexp(`^[a-z0-9]+(([./]|__?|-+)[a-z0-9]+)*$`)
	tagName        = memo.Regexp(`^\w[\w.-]*$`)
)

// isTag reports whether s could be the tag of an image.
func isTag(s string) bool { return len(s) <= maxTag && tagName().MatchString(s) }

func isDigest(s string) bool { return digest.Digest(s).Validate() == nil }

// named returns r with another registry and repository.
func (r Ref) named(name string) Ref {
	r.Registry, r.Repository = dockerHub, name
	if host, rest, ok := strings.Cut(name, "/"); ok && isHost(host) {
		r.Registry, r.Repository = host, rest
	}
	if r.Registry == "index.docker.io" {
		r.Registry = dockerHub
	}
	if r.Registry == dockerHub && !strings.Contains(r.Repository, "/") {
		r.Repository = official + r.Repository
	}
	return r
}

func isHost(s string) bool {
	return strings.ContainsAny(s, ".:") || s == "localhost" || s != strings.ToLower(s)
}

// Name is the registry and the repository, without tag or digest.
func (r Ref) Name() string { return r.Registry + "/" + r.Repository }

// String is the full name, which ParseRef reads back.
func (r Ref) String() string {
	s := r.Name()
	if r.Tag != "" {
		s += ":" + r.Tag
	}
	if r.Digest != "" {
		s += "@" + r.Digest
	}
	return s
}

// floats reports whether r has neither a digest nor a version number in its tag.
func (r Ref) floats() bool {
	return r.Digest == "" && !strings.ContainsAny(archInTag().ReplaceAllString(r.Tag, ""), "0123456789")
}
