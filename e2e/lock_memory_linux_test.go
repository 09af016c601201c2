package e2e

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/stream"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
)

// randomLayer streams files of noise, so that the test itself stays small.
func randomLayer(files int, size int64) v1.Layer {
	r, w := io.Pipe()
	go func() {
		archive, noise := tar.NewWriter(w), rand.NewChaCha8([32]byte{})
		var err error
		for i := 0; i < files && err == nil; i++ {
			name := fmt.Sprintf("usr/lib/node_modules/package-%d/lib/file-%d.js", i/10, i)
			if err = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: size}); err == nil {
				_, err = io.CopyN(archive, noise, size)
			}
		}
		w.CloseWithError(cmp.Or(err, archive.Close()))
	}()
	return stream.NewLayer(r, stream.WithCompressionLevel(gzip.NoCompression))
}

// BenchmarkLock reports the peak memory of locking one large image from a registry.
func BenchmarkLock(b *testing.B) {
	for _, shape := range []struct {
		name  string
		files int
		size  int64
	}{
		{"2GB-in-100000-files", 100_000, 20_000},
		{"2GB-in-one-file", 1, 2e9},
		{"300000-files", 300_000, 0},
		{"a-million-files", 1_000_000, 0},
	} {
		b.Run(shape.name, func(b *testing.B) {
			host, _ := startRegistry(b, false)
			rt.Push(b, host+"/large:1", rt.Image(b, "linux/amd64", v1.Config{}, randomLayer(shape.files, shape.size)))
			p := newProject(b)
			p.pod("large", host+"/large:1", "true")
			for b.Loop() {
				p.expect(0, `rm -rf "$PODMEND_CACHE"`)
				b.ReportMetric(float64(p.measure("podmend lock .").peakKiB)/1024, "peak-MiB")
			}
		})
	}
}
