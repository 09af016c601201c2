package controlplane

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// StatusError is the API server's answer to a request that it did not grant.
type StatusError struct {
	Code    int
	Message string
}

func (e *StatusError) Error() string { return e.Message }

// Refused tells a fault of the object from trouble in the server.
func (e *StatusError) Refused() bool {
	return e.Code == http.StatusBadRequest || e.Code == http.StatusUnprocessableEntity
}

func (s *Server) request(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.http.Do(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	status := &StatusError{Code: response.StatusCode}
	if err := json.NewDecoder(response.Body).Decode(status); err != nil {
		return nil, fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return nil, status
}

// Send makes a request with a JSON body, which for PATCH is a merge patch. A refusal is a [*StatusError].
func (s *Server) Send(ctx context.Context, method, path string, body []byte) error {
	response, err := s.request(ctx, method, path, body)
	if err != nil {
		return err
	}
	// Hanging up early would cancel what the server has yet to finish.
	_, err = io.Copy(io.Discard, response.Body)
	return errors.Join(err, response.Body.Close())
}

// Get decodes the JSON at path.
func (s *Server) Get(ctx context.Context, path string, into any) error {
	response, err := s.request(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}

// Watch sends each version of the objects at path to versions, the present ones
// first. It only ends with an error.
func Watch[T any](ctx context.Context, s *Server, path string, versions chan<- T) error {
	response, err := s.request(ctx, http.MethodGet, path+"?watch=true&resourceVersion=0", nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for decoder := json.NewDecoder(response.Body); ; {
		var change struct{ Object T }
		if err := decoder.Decode(&change); err != nil {
			return fmt.Errorf("watch %s: %w", path, err)
		}
		select {
		case versions <- change.Object:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
