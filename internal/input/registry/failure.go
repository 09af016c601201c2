package registry

import (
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

// explain starts an error with the kind of failure, since each calls for another remedy.
func explain(err error) error {
	status := 0
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		status = answer.StatusCode
	}
	switch {
	case errors.Is(err, errNoCredentials):
		return fmt.Errorf("denied: %w", err)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("denied (try docker login; some registries also say this of a misspelt repository): %w", err)
	case status == http.StatusNotFound, errors.Is(err, errNoImage):
		return fmt.Errorf("absent: %w", err)
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("rate limited (try later, log in, or set a mirror): %w", err)
	case status >= http.StatusInternalServerError, isNetwork(err):
		return fmt.Errorf("unreachable: %w", err)
	}
	return fmt.Errorf("unreadable: %w", err)
}

func isNetwork(err error) bool {
	_, failedOp := errors.AsType[*net.OpError](err)
	_, failedRequest := errors.AsType[*url.Error](err)
	return failedOp || failedRequest
}

// brokeOff reports whether a download ended half-way, so that another try may do better.
func brokeOff(err error) bool { return isNetwork(err) || errors.Is(err, io.ErrUnexpectedEOF) }
