package registry

import (
	"bytes"
	"io"
	"net/http"
	"sync"

	"github.com/podmend/podmend/internal/lib/memo"
)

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
