package app

import "io"

// Filter reads a stream as the only app. What its Flux and Argo CD objects deploy is no part of it.
func Filter(o Options, stream io.Reader) (*Input, error) {
	a, err := newLoader(o, nil).read(stream)
	return &Input{Apps: []App{a}}, err
}
