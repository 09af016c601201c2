package cli

import (
	"bytes"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
)

var errEmpty = errors.New("the input holds no Kubernetes resource, and empty output can prune an app; pass --allow-empty if that is meant")

// filter is podmend with no command.
func (o *options) filter(cmd *cobra.Command, _ []string) error {
	if readsTerminal(cmd.InOrStdin()) {
		return cmd.Help()
	}
	input, err := readStdin(cmd)
	if err != nil {
		return err
	}
	s, err := o.settings("", input.Streams())
	if err != nil {
		return err
	}
	return o.deploy(cmd, input.Streams(), s, nil)
}

// deploy repairs streams on their way to a cluster, and prints them as one.
// It leaves out podmend's own kinds and what drop, which may be nil, accepts.
// A ResourceList that comes alone keeps every item and gets results.
func (o *options) deploy(cmd *cobra.Command, streams []*manifest.Stream, s settings, drop func(*manifest.Resource) bool) error {
	isList := len(streams) == 1 && streams[0].IsResourceList()
	kept := func(r *manifest.Resource) bool { return isList || !config.IsOwn(r) && (drop == nil || !drop(r)) }

	var resources []*manifest.Resource
	for _, stream := range streams {
		resources = append(resources, stream.Resources()...)
	}
	if !isList && !o.allowEmpty && !slices.ContainsFunc(resources, func(r *manifest.Resource) bool { return isResource(r) && kept(r) }) {
		return errEmpty
	}
	outcome, err := s.run(resources)
	if err != nil {
		return err
	}
	var findings report.Report
	findings.Add(outcome, nil)
	if err := o.writeReport(&findings); err != nil {
		return err
	}

	output := slices.Clone(outcome.Resources)
	for i, r := range output {
		if !kept(r) {
			output[i] = nil
		}
	}
	if isList {
		err = streams[0].Write(cmd.OutOrStdout(), output, findings.ResultsYAML())
	} else {
		err = writeStreams(cmd, streams, output)
	}
	if err != nil {
		return err
	}
	// kpt prints the results itself, and then our stderr.
	if !isList || !slices.ContainsFunc(resources, isFromKpt) {
		_ = findings.WriteLines(cmd.ErrOrStderr()) // A closed stderr must not fail a deployment.
	}
	if report.Fails(outcome.Findings, s.config.FailOn) {
		return errUnmet
	}
	return nil
}

// isResource tells a resource, however odd, from other text that happens to parse, such as a tool's error.
func isResource(r *manifest.Resource) bool {
	return r.APIVersion != "" || r.Kind != ""
}

// isFromKpt reports whether kpt runs podmend on an item. Only kpt records the
// indentation of lists, and only a host that runs a function numbers the items.
func isFromKpt(r *manifest.Resource) bool {
	return r.Annotation(kioutil.SeqIndentAnnotation) != "" && r.Annotation(kioutil.IdAnnotation) != ""
}

// writeStreams prints streams as one. resources matches theirs, in order.
func writeStreams(cmd *cobra.Command, streams []*manifest.Stream, resources []*manifest.Resource) error {
	if len(streams) == 1 {
		return streams[0].Write(cmd.OutOrStdout(), resources, manifest.Literal{})
	}
	var out, text bytes.Buffer
	for _, stream := range streams {
		n := len(stream.Resources())
		text.Reset()
		if err := stream.Write(&text, resources[:n], manifest.Literal{}); err != nil {
			return err
		}
		resources = resources[n:]
		if len(bytes.TrimSpace(text.Bytes())) == 0 {
			continue
		}
		out.WriteString("---\n") // before the first too: kubectl takes a stream that opens with "{" for JSON
		out.Write(bytes.TrimPrefix(text.Bytes(), []byte("\ufeff")))
		if !bytes.HasSuffix(text.Bytes(), []byte("\n")) {
			out.WriteByte('\n')
		}
	}
	_, err := out.WriteTo(cmd.OutOrStdout())
	return err
}
