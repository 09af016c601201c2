package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	// requestTries is how often a request is sent. Each pause is three times the last.
	requestTries = 3
	// hopelessAfter is how many requests in a row must fail for good before a host is asked no more.
	hopelessAfter = lookupsAtOnce
)

var (
	errHeldOff = errors.New("the registry asks for a wait")
	// The last two are nginx's and Cloudflare's.
	transientStatuses = []int{
		http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, 499, 522,
	}
)

// retrier repeats requests that fail in passing, heeds Retry-After, and gives up
// on a host that keeps failing, so that 200 images do not each wait for it.
type retrier struct {
	next http.RoundTripper
	patience
	hosts memo.Map[string, *hostState]
}

func newRetrier(connections http.RoundTripper, p patience) *retrier {
	return &retrier{next: watchdog{connections, p}, patience: p}
}

type hostState struct {
	mu        sync.Mutex
	notBefore time.Time
	failures  int   // in a row
	last      error // of those
}

func (r *retrier) RoundTrip(request *http.Request) (*http.Response, error) {
	host := r.hosts.Get(request.URL.Scheme+"://"+request.URL.Host, func() *hostState { return new(hostState) })
	for try, pause := 1, time.Duration(0); ; try, pause = try+1, max(3*pause, r.pause) {
		if err := r.wait(request.Context(), host, pause); err != nil {
			return nil, err
		}
		response, err := r.next.RoundTrip(request)
		failure := err
		if err == nil && slices.Contains(transientStatuses, response.StatusCode) {
			failure = &transport.Error{StatusCode: response.StatusCode}
			host.holdOff(retryAfter(response))
		}
		// A body cannot be sent twice.
		if failure == nil || try == requestTries || request.Body != nil || err != nil && !wasCutOff(err) {
			host.record(failure)
			return response, err
		}
		if err == nil {
			_ = response.Body.Close()
		}
	}
}

// wait lets the pause pass, and the wait that the host asked for. It fails at once if there is no point in that.
func (r *retrier) wait(ctx context.Context, host *hostState, pause time.Duration) error {
	host.mu.Lock()
	asked, failures, last := time.Until(host.notBefore), host.failures, host.last
	host.mu.Unlock()
	deadline, hasDeadline := ctx.Deadline()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case asked > r.retryAfter, hasDeadline && asked > 0 && asked > time.Until(deadline):
		return fmt.Errorf("%w of %v", errHeldOff, asked.Round(time.Second))
	case failures >= hopelessAfter:
		return fmt.Errorf("not asked, after %d failures in a row: %w", hopelessAfter, last)
	}
	select {
	case <-time.After(max(pause, asked)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func wasCutOff(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// retryAfter returns the time that the header names, in seconds or as a date. Without one it is zero.
func retryAfter(response *http.Response) time.Time {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	date, _ := http.ParseTime(value)
	return date
}

func (h *hostState) holdOff(until time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until.After(h.notBefore) {
		h.notBefore = until
	}
}

// record notes how a request ended.
func (h *hostState) record(failure error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failures, h.last = h.failures+1, failure; failure == nil {
		h.failures = 0
	}
}
