package registry

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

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
	patience  time.Duration
}

func newLogins(patience time.Duration) *logins {
	return &logins{patience: patience, file: sync.OnceValues(func() (*configfile.ConfigFile, error) { return config.Load(os.Getenv("DOCKER_CONFIG")) })}
}

// login is a lookup under way. Its outcome is set once ready is closed.
type login struct {
	ready chan struct{}
	auth  authn.Authenticator
	err   error
}

// lookUp stops waiting for a helper that hangs. The library gives no way to end it.
func (l *logins) lookUp(subject authn.Resource) *login {
	entry := &login{ready: make(chan struct{})}
	var once sync.Once
	finish := func(auth authn.Authenticator, err error) {
		once.Do(func() {
			if entry.auth = auth; err != nil {
				entry.err = fmt.Errorf("%w: %w", errNoCredentials, err)
			}
			close(entry.ready)
		})
	}
	alarm := time.AfterFunc(l.patience, func() { finish(nil, fmt.Errorf("no answer for %v", l.patience)) })
	go func() {
		defer alarm.Stop()
		finish(authn.DefaultKeychain.Resolve(subject))
	}()
	return entry
}

// Resolve implements [authn.Keychain].
func (l *logins) Resolve(repository authn.Resource) (authn.Authenticator, error) {
	return l.ResolveContext(context.Background(), repository)
}

// ResolveContext implements [authn.ContextKeychain].
func (l *logins) ResolveContext(ctx context.Context, repository authn.Resource) (authn.Authenticator, error) {
	subject := l.subject(repository)
	entry := l.bySubject.Get(subject.String(), func() *login { return l.lookUp(subject) })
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
