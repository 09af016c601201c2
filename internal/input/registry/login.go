package registry

import (
	"context"
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"

	"github.com/podmend/podmend/internal/lib/memo"
)

// logins is the user's Docker configuration. It runs a credential helper once for each repository, and only on need.
type logins struct {
	byRepository memo.Map[string, *login]
}

type login struct {
	ready chan struct{}
	auth  authn.Authenticator
	err   error
}

// Resolve implements [authn.Keychain].
func (l *logins) Resolve(repository authn.Resource) (authn.Authenticator, error) {
	return l.ResolveContext(context.Background(), repository)
}

// ResolveContext stops waiting for a helper that hangs. The library gives no way to end it.
func (l *logins) ResolveContext(ctx context.Context, repository authn.Resource) (authn.Authenticator, error) {
	entry := l.byRepository.Get(repository.String(), func() *login {
		entry := &login{ready: make(chan struct{})}
		go func() {
			defer close(entry.ready)
			if entry.auth, entry.err = authn.DefaultKeychain.Resolve(repository); entry.err != nil {
				entry.err = fmt.Errorf("%w: %w", errNoCredentials, entry.err)
			}
		}()
		return entry
	})
	select {
	case <-entry.ready:
		return entry.auth, entry.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (l *logins) has(ctx context.Context, repository name.Repository) bool {
	auth, err := l.ResolveContext(ctx, repository)
	return err == nil && auth != authn.Anonymous
}
