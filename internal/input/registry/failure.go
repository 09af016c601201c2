package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

var (
	errNoImage       = errors.New("no such image")
	errNoCredentials = errors.New("your Docker configuration or its credential helper failed")
)

// Failure is the kind of an error, and its first word. Each calls for another remedy.
type Failure string

const (
	denied      Failure = "denied"
	absent      Failure = "absent"
	rateLimited Failure = "rate limited"
	unreachable Failure = "unreachable"
	timedOut    Failure = "timed out"
	unreadable  Failure = "unreadable"
)

// FailureOf tells what kind of error a Source gave.
func FailureOf(err error) Failure {
	status := 0
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		status = answer.StatusCode
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return timedOut
	case errors.Is(err, errNoCredentials), status == http.StatusUnauthorized, status == http.StatusForbidden:
		return denied
	case errors.Is(err, errNoImage), status == http.StatusNotFound:
		return absent
	case errors.Is(err, errHeldOff), status == http.StatusTooManyRequests:
		return rateLimited
	case isNetwork(err), status >= http.StatusInternalServerError:
		return unreachable
	}
	return unreadable
}

// explain starts an error with its kind. Nil stays nil.
func explain(err error) error {
	if err == nil {
		return nil
	}
	k, advice := FailureOf(err), ""
	switch {
	case k == denied && !errors.Is(err, errNoCredentials):
		advice = " (try docker login; some registries also say this of a misspelt repository)"
	case k == rateLimited:
		advice = " (try later, log in, or set a mirror)"
	}
	return fmt.Errorf("%s%s: %w", k, advice, err)
}

func isNetwork(err error) bool {
	_, failedOp := errors.AsType[*net.OpError](err)
	_, failedRequest := errors.AsType[*url.Error](err)
	return failedOp || failedRequest || errors.Is(err, errSilent)
}

// brokeOff reports whether a download ended half-way, so that another try may do better.
func brokeOff(err error) bool { return isNetwork(err) || errors.Is(err, io.ErrUnexpectedEOF) }
