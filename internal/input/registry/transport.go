package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/podmend/podmend/internal/lib/memo"
)

// patience is how long podmend waits for a registry.
type patience struct {
	answer time.Duration // for the start of an answer
	// stall is for more of an answer, and for the start of a layer, which a mirror may have to fetch first.
	stall      time.Duration
	pause      time.Duration // before the first retry
	retryAfter time.Duration // at most, when the registry asks for a wait
}

var usualPatience = patience{answer: 10 * time.Second, stall: 30 * time.Second, pause: time.Second, retryAfter: 20 * time.Second}

// maxRedirects is the bound of net/http, which the library's own policy for redirects lifts.
const maxRedirects = 10

var errSilent = errors.New("the registry sent nothing")

func newTransport() http.RoundTripper {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: lookupsAtOnce + imagesAtOnce, IdleConnTimeout: time.Minute}
}

// watchdog ends a request that gets nothing for too long, or is sent in circles. A slow download may take as long as it needs.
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
	alarm := func(limit time.Duration) *time.Timer {
		return time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w for %v", errSilent, limit)) })
	}
	timer := alarm(limit)
	response, err := w.next.RoundTrip(request.WithContext(ctx))
	if timer.Stop(); err != nil {
		cancel(nil)
		return nil, err
	}
	response.Body = watchedBody{response.Body, func() *time.Timer { return alarm(w.stall) }, cancel}
	return response, nil
}

func redirectsBefore(request *http.Request) (n int) {
	for ; request.Response != nil; request = request.Response.Request {
		n++
	}
	return n
}

type watchedBody struct {
	io.ReadCloser
	alarm  func() *time.Timer
	cancel context.CancelCauseFunc
}

func (b watchedBody) Read(p []byte) (int, error) {
	defer b.alarm().Stop()
	return b.ReadCloser.Read(p)
}

func (b watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// pings asks each registry once how to log in. The library would for each repository.
type pings struct {
	next       http.RoundTripper
	answers    memo.Map[string, pingAnswer] // by URL
	challenges sync.Map                     // holds the hosts that take logins
}

type pingAnswer struct {
	response *http.Response
	body     []byte
	err      error
}

func (p *pings) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Path != "/v2/" {
		return p.next.RoundTrip(request)
	}
	answer := p.answers.Get(request.URL.String(), func() pingAnswer { return p.ask(request) })
	if answer.err != nil {
		return nil, answer.err
	}
	response := *answer.response
	response.Body = io.NopCloser(bytes.NewReader(answer.body))
	return &response, nil
}

func (p *pings) ask(request *http.Request) pingAnswer {
	response, err := p.next.RoundTrip(request)
	if err != nil {
		return pingAnswer{err: err}
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		p.challenges.Store(request.URL.Host, true)
	}
	const enough = 4096
	body, err := io.ReadAll(io.LimitReader(response.Body, enough))
	return pingAnswer{response, body, err}
}

// challenged reports whether a registry that was pinged takes logins.
func (p *pings) challenged(host string) bool {
	_, ok := p.challenges.Load(host)
	return ok
}
