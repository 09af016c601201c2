package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// index has the versions of each chart of a repository.
type index map[string][]entry

type entry struct{ version, address, digest string }

func (s *Store) fromIndex(ctx context.Context, ref build.ChartRef) ([]byte, error) {
	base, err := url.Parse(ref.Repository)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("its repository is no http, https or oci address")
	}
	listed := s.indexes.Get(ref.Repository, func() result[index] { return resultOf(s.readIndex(ctx, base.JoinPath("index.yaml"))) })
	entries := listed.value[ref.Name]
	if len(entries) == 0 {
		return nil, cmp.Or(listed.err, errors.New("the repository does not list it"))
	}
	versions := make([]string, len(entries))
	for i, e := range entries {
		versions[i] = e.version
	}
	i, err := pick(versions, ref.Version)
	if err != nil {
		return nil, err
	}
	address, err := base.JoinPath("/").Parse(entries[i].address)
	if err != nil {
		return nil, err
	}
	if address.Scheme+"://" == build.OCIScheme {
		return s.artifact(ctx, address.String())
	}
	return s.registries.Kept(fmt.Sprintf("archive %q", address.String()+" "+entries[i].version+" "+entries[i].digest), func() ([]byte, error) {
		archive, err := s.web.Get(ctx, address.String())
		if err == nil && !build.IsArchive(archive) { // such as a proxy's login page, which must not be kept
			err = fmt.Errorf("%s is no chart archive", address.Redacted())
		}
		return archive, err
	})
}

func (s *Store) readIndex(ctx context.Context, address *url.URL) (index, error) {
	text, err := s.web.Get(ctx, address.String())
	if err != nil {
		return nil, err
	}
	stream, err := manifest.Parse(address.Redacted(), string(text))
	if err != nil {
		return nil, err
	}
	charts := index{}
	for _, document := range stream.Resources() {
		for name, versions := range document.Root().Get("entries").Entries() {
			for _, v := range versions.Items() {
				if addresses := v.Get("urls").Items(); len(addresses) > 0 {
					charts[name] = append(charts[name], entry{v.TextOf("version"), addresses[0].Text(), v.TextOf("digest")})
				}
			}
		}
	}
	return charts, nil
}
