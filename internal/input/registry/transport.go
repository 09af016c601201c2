package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// patience is how long podmend waits for a registry.
type patience struct {
	answer time.Duration // for the start of an answer
	// stall is for leastProgress more of an answer, and for the start of a layer, which a mirror may have to fetch first.
	stall      time.Duration
	pause      time.Duration // before the first retry
	retryAfter time.Duration // at most, when the registry asks for a wait
	helper     time.Duration // for a credential helper, which may ask the user to unlock a keychain
}

var usualPatience = patience{answer: 10 * time.Second, stall: 30 * time.Second, pause: time.Second, retryAfter: 20 * time.Second, helper: time.Minute}

const (
	// maxRedirects is the bound of net/http, which the library's own policy for redirects lifts.
	maxRedirects = 10
	// leastProgress tells a slow download from one that drips without end.
	leastProgress = 16 << 10
)

var errSilent = errors.New("the registry sent nothing")

func newTransport() http.RoundTripper {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: lookupsAtOnce + imagesAtOnce, IdleConnTimeout: time.Minute}
}

// watchdog ends a request that gets too little for too long, or is sent in circles. A slow download may take as long as it needs.
type watchdog struct {
	next http.RoundTripper
	patience
}

func (w watchdog) RoundTrip(request *http.Request) (*http.Response, error) {
	if redirectsBefore(request) > maxRedirects {
		return nil, fmt.Errorf("stopped after %d redirects", maxRedirects)
	}
	limit := w.answer
	if strings.Contains(request.URL.Path, "/blobs/") {
		limit = w.stall
	}
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w for %v", errSilent, limit)) })
	response, err := w.next.RoundTrip(request.WithContext(ctx))
	if timer.Stop(); err != nil {
		cancel(nil)
		return nil, err
	}
	response.Body = &watchedBody{ReadCloser: response.Body, stall: w.stall, cancel: cancel}
	return response, nil
}

func redirectsBefore(request *http.Request) (n int) {
	for ; request.Response != nil; request = request.Response.Request {
		n++
	}
	return n
}

// watchedBody counts only the time that Read waits, and not what its caller takes in between.
type watchedBody struct {
	io.ReadCloser
	stall  time.Duration
	cancel context.CancelCauseFunc
	// waited and got count from the last time that leastProgress was made.
	waited time.Duration
	got    int
}

func (b *watchedBody) Read(p []byte) (int, error) {
	start := time.Now()
	alarm := time.AfterFunc(b.stall-b.waited, func() { b.cancel(fmt.Errorf("%w, or next to nothing, for %v", errSilent, b.stall)) })
	defer alarm.Stop()
	n, err := b.ReadCloser.Read(p)
	if b.waited, b.got = b.waited+time.Since(start), b.got+n; b.got >= leastProgress {
		b.waited, b.got = 0, 0
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
