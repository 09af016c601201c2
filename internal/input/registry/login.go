package registry

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/configfile"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"

	"github.com/podmend/podmend/internal/lib/memo"
)

// logins is the user's Docker configuration. It looks each login up once, and only on need.
type logins struct {
	file      func() (*configfile.ConfigFile, error)
	bySubject memo.Map[string, *login]
}

func newLogins() *logins {
	return &logins{file: sync.OnceValues(func() (*configfile.ConfigFile, error) { return config.Load(os.Getenv("DOCKER_CONFIG")) })}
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
	subject := l.subject(repository)
	entry := l.bySubject.Get(subject.String(), func() *login {
		entry := &login{ready: make(chan struct{})}
		go func() {
			defer close(entry.ready)
			if entry.auth, entry.err = authn.DefaultKeychain.Resolve(subject); entry.err != nil {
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

// subject returns the registry if asking about each of its repositories would run a credential helper,
// which can take a second. Otherwise it is the repository, for which a file may hold a login of its own.
func (l *logins) subject(asked authn.Resource) authn.Resource {
	repository, isRepository := asked.(name.Repository)
	file, err := l.file()
	if !isRepository || err != nil || file.CredentialsStore == "" && len(file.CredentialHelpers) == 0 {
		return asked
	}
	if _, hasOwn := file.AuthConfigs[repository.String()]; hasOwn {
		return repository
	}
	return repository.Registry
}

func (l *logins) has(ctx context.Context, repository name.Repository) bool {
	auth, err := l.ResolveContext(ctx, repository)
	return err == nil && auth != authn.Anonymous
}
