package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/podmend/podmend/internal/facts/image"
)

// maxTagPages bounds the search for the nearest tag. A page has up to a thousand.
const maxTagPages = 20

// absence is a registry's word that it has no such image.
type absence struct {
	image.Published
	// certain is false if a login, which the user lacks, might have shown the repository.
	certain bool
}

func (a *absence) Error() string {
	text := fmt.Sprintf("%s: the registry has no such %s", absent, a.Absent)
	if a.Nearest != "" {
		text += "; the nearest is " + a.Nearest
	}
	return text
}

func (r *registries) absence(ctx context.Context, ref image.Ref, err error) (*absence, bool) {
	if !saysUnknown(err, "/manifests/") {
		return nil, false
	}
	repository, _ := repositoryOf(ref) // it was asked, so it is a name
	tags, listErr := r.tags(ctx, ref)
	proof := &absence{certain: listErr == nil || r.logins.has(ctx, repository) || !r.anonymous.pings.challenged(repository.RegistryStr())}
	switch {
	case saysUnknown(listErr, "/tags/list"), hasCode(err, transport.NameUnknownErrorCode):
		proof.Absent = image.Repository
	case ref.Digest != "":
		proof.Absent = image.Digest
	case slices.Contains(tags, ref.Tag):
		return nil, false // as a pull-through cache answers that cannot fetch it now
	default:
		proof.Absent, proof.Nearest = image.Tag, image.NearestTag(ref.Tag, tags)
	}
	return proof, true
}

// saysUnknown reports whether err is the registry's own "not found" for such a path. A bare 404 may be a proxy's.
func saysUnknown(err error, path string) bool {
	answer, ok := errors.AsType[*transport.Error](err)
	if !ok || answer.StatusCode != http.StatusNotFound || !strings.Contains(answer.Request.URL.Path, path) {
		return false
	}
	const harborsCode = "NOT_FOUND"
	return hasCode(err, transport.ManifestUnknownErrorCode, transport.NameUnknownErrorCode, harborsCode)
}

func hasCode(err error, codes ...transport.ErrorCode) bool {
	answer, ok := errors.AsType[*transport.Error](err)
	return ok && slices.ContainsFunc(answer.Errors, func(d transport.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}

// tags returns those that it got, also with an error.
func (r *registries) tags(ctx context.Context, ref image.Ref) ([]string, error) {
	return download(ctx, r, ref, func(c client, repository name.Repository) ([]string, error) {
		lister, err := c.Lister(ctx, repository)
		if err != nil {
			return nil, err
		}
		var tags []string
		for pages := 0; pages < maxTagPages && lister.HasNext(); pages++ {
			page, err := lister.Next(ctx)
			if err != nil {
				return tags, err
			}
			tags = append(tags, page.Tags...)
		}
		return tags, nil
	})
}
