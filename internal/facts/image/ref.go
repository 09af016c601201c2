package image

import (
	// A digest is valid only if its algorithm is linked.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"errors"
	"fmt"
	"strings"

	"github.com/distribution/reference"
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
	if isValidName(s) {
		return ref, nil
	}

	// The library judges, but its errors do not tell which part is wrong.
	var fault string
	switch _, err := reference.ParseNormalizedNamed(s); {
	case errors.Is(err, reference.ErrNameTooLong):
		fault = "it is too long"
	case !isRegistry(ref.Registry):
		fault = "its registry is not a host name"
	case tagged && !isTag(tag):
		fault = "its tag must be at most 128 letters, digits, dots, dashes and underscores"
	case pinned && !isDigest(sum):
		fault = "its digest must be sha256: and 64 hex digits"
	case isDigest("sha256:" + s):
		fault = "it is an image's id"
	default:
		fault = "its repository must be lower-case letters and digits with separators between them"
	}
	return Ref{}, fmt.Errorf("%q is not an image name: %s", s, fault)
}

var isValidName = memo.Passed(func(s string) bool {
	_, err := reference.ParseNormalizedNamed(s)
	return err == nil
})

func isRegistry(s string) bool {
	named, err := reference.WithName(s + "/image")
	return err == nil && reference.Domain(named) == s
}

// isTag reports whether s could be the tag of an image.
func isTag(s string) bool { return s != "" && reference.TagRegexp.FindString(s) == s }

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
