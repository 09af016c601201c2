package app

import (
	"bytes"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
)

// Deployed is an app repaired on its way to a cluster.
type Deployed struct {
	Result
	app App
	// output matches the app's resources by index, and is nil where one is left out.
	output []*manifest.Resource
}

// Deploy repairs the app for printing.
func (a App) Deploy() (*Deployed, error) {
	outcome, err := a.run(a.Resources())
	if err != nil {
		return nil, err
	}
	d := &Deployed{Result{Report: &report.Report{}}, a, slices.Clone(outcome.Resources)}
	d.add(a, outcome)
	for i, r := range d.output {
		if !a.prints(r) {
			d.output[i] = nil
		}
	}
	return d, nil
}

// DeploysNothing reports whether the output would be empty, which a deployment tool takes as an order to prune.
func (a App) DeploysNothing() bool {
	return !a.isResourceList() && !slices.ContainsFunc(a.Resources(), func(r *manifest.Resource) bool { return isForCluster(r) && a.prints(r) })
}

// prints reports whether a resource is part of the output. A ResourceList keeps every item, since its host sorts them out.
func (a App) prints(r *manifest.Resource) bool {
	isLeftOut := config.IsOwn(r) || a.dropsLocalConfig && r.IsLocalConfig()
	return a.isResourceList() || !isLeftOut
}

func (a App) isResourceList() bool {
	return len(a.Files) == 1 && a.Files[0].IsResourceList()
}

// HostShowsResults reports whether kpt runs podmend, and so prints the results itself.
// Only kpt records the indentation of lists, and only a host that runs a function numbers the items.
func (d *Deployed) HostShowsResults() bool {
	return d.app.isResourceList() && slices.ContainsFunc(d.app.Resources(), func(r *manifest.Resource) bool {
		return r.Annotation(kioutil.SeqIndentAnnotation) != "" && r.Annotation(kioutil.IdAnnotation) != ""
	})
}

// Write prints the app's files as one stream. A ResourceList gets results.
func (d *Deployed) Write(w io.Writer) error {
	switch files := d.app.Files; {
	case d.app.isResourceList():
		return files[0].Write(w, d.output, d.Report.ResultsYAML())
	case len(files) == 1:
		return files[0].Write(w, d.output, manifest.Literal{})
	default:
		return d.writeJoined(w)
	}
}

func (d *Deployed) writeJoined(w io.Writer) error {
	var out, text bytes.Buffer
	resources := d.output
	for _, file := range d.app.Files {
		n := len(file.Resources())
		text.Reset()
		if err := file.Write(&text, resources[:n], manifest.Literal{}); err != nil {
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
	_, err := out.WriteTo(w)
	return err
}
