package build_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/registry/registrytest"
)

// archive is the only chart that there is.
type archive []byte

func (a archive) Fetch(context.Context, build.ChartRef) ([]byte, error) { return a, nil }

func TestScratchUnpacksOnlyFilesOfTheChart(t *testing.T) {
	chart := registrytest.File("web/Chart.yaml", 0o644, "name: web")
	for name, test := range map[string]struct {
		entries []registrytest.Entry
		failure string
	}{
		"as Helm packs it": {entries: []registrytest.Entry{chart, registrytest.Symlink("web/values.yaml", "/etc/passwd")}},
		"as Flux packs it": {entries: []registrytest.Entry{registrytest.File("Chart.yaml", 0o644, "name: web")}},
		"no chart":         {[]registrytest.Entry{registrytest.File("web/pod.yaml", 0o644, "")}, "has no Chart.yaml"},
		"a way out":        {[]registrytest.Entry{chart, registrytest.File("web/../../x", 0o644, "")}, "leads out"},
		"too large":        {[]registrytest.Entry{chart, registrytest.File("web/x", 0o644, strings.Repeat(" ", 101<<20))}, "more than 100 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			var packed bytes.Buffer
			zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
			_, err := zipper.Write(registrytest.Tar(t, test.entries...))
			must(t, err)
			must(t, zipper.Close())
			scratch, err := build.NewScratch()
			must(t, err)
			defer scratch.Close()

			root, err := scratch.Chart(t.Context(), archive(packed.Bytes()), build.ChartRef{})
			if test.failure != "" {
				if err == nil || !strings.Contains(err.Error(), test.failure) {
					t.Errorf("got %v, want %q", err, test.failure)
				}
				return
			}
			must(t, err)
			if files, _ := filepath.Glob(filepath.Join(root.Dir(), "*")); len(files) != 1 || filepath.Base(files[0]) != build.ChartFile {
				t.Errorf("got the files %v", files)
			}
		})
	}
}
