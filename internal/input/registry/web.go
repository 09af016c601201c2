package registry

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Web downloads files with the patience and the retries that registries get. It sends no login but one in a URL.
type Web struct{ client http.Client }

// NewWeb returns a Web for one run.
func NewWeb() *Web {
	return &Web{http.Client{Transport: newRetrier(newTransport(), usualPatience)}}
}

// Get returns the file at an HTTP or HTTPS address.
func (w *Web) Get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "podmend")
	response, err := w.client.Do(request)
	if err != nil {
		return nil, explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s answers %s", FailureOf(&transport.Error{StatusCode: response.StatusCode}), request.URL.Redacted(), response.Status)
	}
	data, err := readAll(response.Body, maxFile)
	return data, explain(err)
}
