package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// cost is what one command took.
type cost struct {
	wall, cpu time.Duration
	peakKiB   int64
}

// measure asks GNU time for the peak, since a child of this large process inherits its peak.
func (p project) measure(command string, says ...string) cost {
	p.Helper()
	peak := filepath.Join(p.docker, "peak")
	start := time.Now()
	state := p.expect(0, fmt.Sprintf("exec %s -f %%M -o %s %s", testenv.Program(p, "time"), peak, command), says...)
	c := cost{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime()}
	text, err := os.ReadFile(peak)
	if err == nil {
		_, err = fmt.Sscan(string(text), &c.peakKiB)
	}
	if err != nil {
		p.Fatal(err)
	}
	return c
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return int(a.wall - b.wall) })
	return costs[len(costs)/2]
}

// BenchmarkPull compares `check --pull` on 200 images of one Debian base with crane, and with a lock.
func BenchmarkPull(b *testing.B) {
	// Each export costs the same, so a few of them tell the time of all.
	const images, exported, warmRuns = 200, 5, 9
	testenv.Program(b, "crane")
	host, _ := startRegistry(b, false)
	base := rt.Layer(b, debianRoot(b), tarball.WithCompressedCaching)
	rt.Push(b, host+"/debian:1", rt.Image(b, "linux/amd64", v1.Config{}, base))
	home, err := name.ParseReference(host + "/debian:1")
	if err != nil {
		b.Fatal(err)
	}
	p := newProject(b)
	for i := range images {
		app := fmt.Sprintf("app-%d", i)
		own := rt.Layer(b, rt.Tar(b, rt.File("usr/local/bin/"+app, 0o755, "#!/bin/sh\nexec sleep infinity\n")))
		rt.Push(b, host+"/"+app+":1", rt.Image(b, "linux/amd64", v1.Config{}, &remote.MountableLayer{Layer: base, Reference: home}, own))
		p.pod(app, host+"/"+app+":1", "cp /usr/local/bin/"+app+" /tmp/ && exec "+app)
	}
	report := func(name string, c cost) {
		b.ReportMetric(c.wall.Seconds(), name+"-s")
		b.ReportMetric(c.cpu.Seconds(), name+"-cpu-s")
		b.ReportMetric(float64(c.peakKiB)/1024, name+"-MiB")
	}
	const allKnown = " 0 unknown images"
	for b.Loop() {
		p.expect(0, `rm -rf "$PODMEND_CACHE"`)
		report("cold", p.measure("podmend check --pull .", allKnown))
		p.expect(0, `podmend lock . -o "$HOME/lock.yaml"`)
		var warm, locked, crane []cost
		for range warmRuns {
			warm = append(warm, p.measure("podmend check --pull .", allKnown))
			locked = append(locked, p.measure(`podmend check --lock "$HOME/lock.yaml" .`, allKnown))
		}
		report("warm", median(warm))
		report("locked", median(locked))
		for i := range exported {
			crane = append(crane, p.measure(fmt.Sprintf("crane export %s/app-%d:1 /dev/null", host, i)))
		}
		one := median(crane)
		report("crane", cost{one.wall * images, one.cpu * images, one.peakKiB})
	}
}
