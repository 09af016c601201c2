package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/cache"
)

// privateFor is how long an image counts as private before it is asked for without a login again.
const privateFor = 24 * time.Hour

// Remote returns the registries that images name, with the user's Docker credentials and helpers. c may be nil.
func Remote(c *cache.Cache) *Source { return newSource(newRegistries(usualPatience), c) }

// registries speaks to each registry as two clients, since only a refusal of the one shows that an image is private.
type registries struct {
	anonymous, loggedIn client
	logins              *logins
}

// client is a connection with or without the user's login. Registries limit the rate of each on its own.
type client struct {
	*remote.Puller
	pings *pings
}

func newRegistries(p patience) *registries {
	r, connections := &registries{logins: newLogins(p.helper)}, newTransport()
	newClient := func(auth remote.Option) client {
		pings := &pings{next: newRetrier(connections, p)}
		puller, err := remote.NewPuller(auth, remote.WithTransport(conditional{pings}), remote.WithUserAgent("podmend"),
			remote.WithJobs(imagesAtOnce), remote.WithRetryBackoff(remote.Backoff{Steps: 1}))
		if err != nil {
			panic(err) // only options that contradict each other fail
		}
		return client{puller, pings}
	}
	r.anonymous, r.loggedIn = newClient(remote.WithAuth(authn.Anonymous)), newClient(remote.WithAuthFromKeychain(r.logins))
	return r
}

func repositoryOf(ref image.Ref) (name.Repository, error) {
	host, err := name.NewRegistry(ref.Registry)
	return host.Repo(ref.Repository), err
}

func (r *registries) resolve(ctx context.Context, ref image.Ref, last target) (target, error) {
	repository, err := repositoryOf(ref)
	if err != nil {
		return target{}, err
	}
	ctx = expecting(ctx, last.Manifest)
	var wanted name.Reference = repository.Tag(ref.Tag)
	if ref.Digest != "" {
		wanted = repository.Digest(ref.Digest)
	}
	if time.Since(last.Refused) < privateFor && r.logins.has(ctx, repository) {
		manifest, err := r.loggedIn.describe(ctx, wanted)
		if FailureOf(err) != denied {
			return target{manifest, last.Refused}, err
		}
	}
	manifest, refusal := r.anonymous.describe(ctx, wanted)
	failure := FailureOf(refusal)
	if refusal == nil || failure == unreachable || failure == timedOut {
		return target{Manifest: manifest}, refusal
	}
	// A login may help against any other answer: some registries hide what they will not serve, or show a login page.
	if login, err := r.logins.ResolveContext(ctx, repository); err != nil || login == authn.Anonymous {
		return target{}, cmp.Or(err, refusal)
	}
	now := target{Refused: last.Refused}
	if failure == denied || failure == absent {
		now.Refused = time.Now()
	}
	now.Manifest, err = r.loggedIn.describe(ctx, wanted)
	return now, err
}

// describe asks with HEAD, which Docker Hub does not count as a pull. Only a GET tells
// why a manifest is not found, and not all registries give its digest without one.
func (c client) describe(ctx context.Context, ref name.Reference) (v1.Descriptor, error) {
	head, err := c.Head(ctx, ref)
	if err == nil {
		return *head, checkType(*head)
	}
	if k := FailureOf(err); k != absent && k != unreadable {
		return v1.Descriptor{}, withoutHeadAdvice(err)
	}
	got, err := c.Get(ctx, ref)
	if err != nil {
		return v1.Descriptor{}, err
	}
	return got.Descriptor, checkType(got.Descriptor)
}

// withoutHeadAdvice drops the library's advice to use GET, which no user can follow.
func withoutHeadAdvice(err error) error {
	if answer, ok := errors.AsType[*transport.Error](err); ok && answer.Request != nil && answer.Request.Method == http.MethodHead {
		return &transport.Error{StatusCode: answer.StatusCode}
	}
	return err
}

// download prefers the login, whose rate limit is higher, but does not let a bad one stand before a public image.
func download[T any](ctx context.Context, r *registries, ref image.Ref, get func(client, name.Repository) (T, error)) (got T, err error) {
	repository, err := repositoryOf(ref)
	if err != nil {
		return got, err
	}
	if r.logins.has(ctx, repository) {
		if got, err = get(r.loggedIn, repository); FailureOf(err) != denied {
			return got, err
		}
	}
	return get(r.anonymous, repository)
}

func (r *registries) manifest(ctx context.Context, ref image.Ref, digest v1.Hash) (io.ReadCloser, error) {
	return download(ctx, r, ref, func(c client, repository name.Repository) (io.ReadCloser, error) {
		got, err := c.Get(ctx, repository.Digest(digest.String()))
		if err != nil {
			return nil, err
		}
		// For this old type alone the library believes the digest that the registry claims, and all registries share the cache.
		if got.MediaType.IsSchema1() {
			return nil, fmt.Errorf("its manifest %s is of the obsolete schema 1", digest)
		}
		return io.NopCloser(bytes.NewReader(got.Manifest)), nil
	})
}

func (r *registries) blob(ctx context.Context, ref image.Ref, digest v1.Hash) (io.ReadCloser, error) {
	return download(ctx, r, ref, func(c client, repository name.Repository) (io.ReadCloser, error) {
		layer, err := c.Layer(ctx, repository.Digest(digest.String()))
		if err != nil {
			return nil, err
		}
		return layer.Compressed()
	})
}
