package registry

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

type lastManifestKey struct{}

// expecting tells conditional what the name that is asked for stood for last. That may be zero.
func expecting(ctx context.Context, last v1.Descriptor) context.Context {
	return context.WithValue(ctx, lastManifestKey{}, last)
}

// conditional asks only whether a tag has moved, which a registry can tell without opening the manifest.
// The library knows no such requests, so it gets the answer that a plain one would have had.
type conditional struct{ next http.RoundTripper }

func (c conditional) RoundTrip(request *http.Request) (*http.Response, error) {
	last, _ := request.Context().Value(lastManifestKey{}).(v1.Descriptor)
	if last.Digest == (v1.Hash{}) || request.Method != http.MethodHead || !strings.Contains(request.URL.Path, "/manifests/") {
		return c.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Set("If-None-Match", strconv.Quote(last.Digest.String()))
	response, err := c.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusNotModified {
		response.StatusCode, response.ContentLength = http.StatusOK, last.Size
		response.Header.Set("Content-Type", string(last.MediaType))
		response.Header.Set("Docker-Content-Digest", last.Digest.String())
	}
	return response, err
}
