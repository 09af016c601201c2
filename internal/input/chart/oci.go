package chart

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/build"
)

const chartMediaType = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

func (s *Store) fromRegistry(ctx context.Context, ref build.ChartRef) ([]byte, error) {
	address := ref.Address()
	if ref.Pin != "" {
		return s.artifact(ctx, address+ref.Pin)
	}
	// Listing takes a request for each page of tags, and some registries do not allow it.
	var exactErr error
	if isExact(ref.Version) {
		archive, err := s.artifact(ctx, address+":"+tagOf(ref.Version))
		if err == nil {
			return archive, nil
		}
		exactErr = err
	}
	version, err := s.highest(ctx, ref)
	if err != nil {
		return nil, cmp.Or(exactErr, err)
	}
	return s.artifact(ctx, address+":"+tagOf(version))
}

// tagOf spells a version as Helm does in a registry, where a tag cannot hold a plus.
func tagOf(version string) string { return strings.ReplaceAll(version, "+", "_") }

func (s *Store) highest(ctx context.Context, ref build.ChartRef) (string, error) {
	filter, err := regexp.Compile(ref.TagFilter)
	if err != nil {
		return "", err
	}
	repository, err := parseAddress(ref.Address())
	if err != nil {
		return "", err
	}
	tags, err := s.registries.Tags(ctx, repository)
	if err != nil {
		return "", err
	}
	var versions []string
	for _, tag := range tags {
		// A tag without two dots, such as a commit's number, would pass for a very high version.
		if version := strings.ReplaceAll(tag, "_", "+"); isExact(version) && filter.MatchString(tag) {
			versions = append(versions, version)
		}
	}
	i, err := pick(versions, ref.Version)
	if err != nil {
		return "", err
	}
	return versions[i], nil
}

func (s *Store) artifact(ctx context.Context, address string) ([]byte, error) {
	ref, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	return s.registries.Artifact(ctx, ref, chartMediaType)
}

func parseAddress(address string) (image.Ref, error) {
	return image.ParseRef(strings.TrimPrefix(address, build.OCIScheme))
}
