package registry

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/podmend/podmend/internal/facts/image"
)

const (
	dialTimeout = 15 * time.Second
	// stallTimeout ends a download that has stopped. A slow one may take as long as it needs.
	stallTimeout = time.Minute
)

// Remote returns the registries that images name, with the user's Docker credentials and helpers.
func Remote() Source {
	return registries{backoff: remote.Backoff{Duration: time.Second, Factor: 3, Jitter: 0.2, Steps: 4}, transport: newTransport(stallTimeout)}
}

type registries struct {
	backoff   remote.Backoff // for transient errors and rate limits
	transport http.RoundTripper
}

func (r registries) find(ctx context.Context, ref image.Ref) (*found, error) {
	host, err := name.NewRegistry(ref.Registry)
	if err != nil {
		return nil, err
	}
	repository := host.Repo(ref.Repository)
	login, err := authn.Resolve(ctx, authn.DefaultKeychain, repository)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoCredentials, err)
	}
	var target name.Reference = repository.Tag(ref.Tag)
	if ref.Digest != "" {
		target = repository.Digest(ref.Digest)
	}
	d, err := remote.Get(target,
		remote.WithContext(ctx),
		remote.WithAuth(login),
		remote.WithTransport(r.transport),
		remote.WithRetryBackoff(r.backoff),
		remote.WithUserAgent("podmend"))
	if err != nil {
		return nil, err
	}
	f := &found{digest: d.Digest.String()}
	return f, f.add(d.Descriptor, d.Image, d.ImageIndex, 0)
}

func newTransport(stall time.Duration) http.RoundTripper {
	dialer := net.Dialer{Timeout: dialTimeout}
	return &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		ForceAttemptHTTP2: true,
		// An idle connection is closed before its pending read would count as a stall.
		IdleConnTimeout: stall / 4,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn, stall}, nil
		},
	}
}

// impatientConn fails a read that gets nothing for too long.
type impatientConn struct {
	net.Conn
	stall time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.stall)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}
