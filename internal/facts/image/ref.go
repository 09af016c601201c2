package image

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	dockerHub = "docker.io"
	// official is where Docker Hub keeps images whose name has no owner.
	official = "library/"
	// maxName is the length at which registries refuse a name.
	maxName = 255
)

// The grammar is that of github.com/distribution/reference, which the kubelet uses.
var (
	validRegistry   = memo.Regexp(`^([a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?|\[[a-fA-F0-9:]+\])(:[0-9]+)?$`)
	validRepository = memo.Regexp(`^[a-z0-9]+(([._/]|__|-+)[a-z0-9]+)*$`)
	validTag        = memo.Regexp(`^\w[\w.-]*$`)
	validDigest     = memo.Regexp(`^sha(256|384|512):[0-9a-f]{64,}$`)
	archInTag       = memo.Regexp(`amd64|arm64(v8)?|aarch64|x86[_-]64`)
)

// Ref is an image's name in full. It has a tag, a digest or both.
type Ref struct {
	Registry, Repository, Tag, Digest string
}

// ParseRef completes a name as the kubelet does: alpine is docker.io/library/alpine:latest.
func ParseRef(s string) (Ref, error) {
	name, digest, pinned := strings.Cut(s, "@")
	tag, tagged := "", false
	if i := strings.LastIndexByte(name, ':'); i > strings.LastIndexByte(name, '/') {
		name, tag, tagged = name[:i], name[i+1:], true
	}
	if !tagged && !pinned {
		tag = "latest"
	}
	ref := Ref{Tag: tag, Digest: digest}.named(name)

	var fault string
	switch {
	case len(name) > maxName:
		fault = "it is too long"
	case !validRegistry().MatchString(ref.Registry):
		fault = "its registry is not a host name"
	case !validRepository().MatchString(ref.Repository):
		fault = "its repository must be lower-case letters and digits with separators between them"
	case tagged && !validTag().MatchString(tag):
		fault = "its tag must be letters, digits, dots, dashes and underscores"
	case pinned && !validDigest().MatchString(digest):
		fault = "its digest must be sha256: and 64 hex digits"
	default:
		return ref, nil
	}
	return Ref{}, fmt.Errorf("%q is not an image name: %s", s, fault)
}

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
