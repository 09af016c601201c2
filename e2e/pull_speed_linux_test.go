package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/sync/errgroup"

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

// askForTags times one bare request for each manifest, which is the least that any warm run must wait for.
func askForTags(b *testing.B, manifests []string) cost {
	b.Helper()
	const atOnce = 16
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: atOnce}}
	defer client.CloseIdleConnections()
	var group errgroup.Group
	group.SetLimit(atOnce)
	start := time.Now()
	for _, address := range manifests {
		group.Go(func() error {
			request, err := http.NewRequestWithContext(b.Context(), http.MethodHead, address, nil)
			if err != nil {
				return err
			}
			request.Header.Set("Accept", string(types.DockerManifestSchema2))
			response, err := client.Do(request)
			if err != nil {
				return err
			}
			if response.StatusCode != http.StatusOK {
				b.Errorf("%s answers %s", address, response.Status)
			}
			return response.Body.Close()
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return cost{wall: time.Since(start)}
}

// addApp writes one pod twice: as a file of the folder "files", and as a kustomization of its own below "apps".
func (p project) addApp(app, image string) {
	p.Helper()
	for _, dir := range []string{"files", "apps/" + app} {
		if err := os.MkdirAll(filepath.Join(p.dir, dir), 0o755); err != nil {
			p.Fatal(err)
		}
		p.pod(dir+"/"+app, image, "cp /usr/local/bin/"+app+" /tmp/ && exec "+app)
	}
	putFile(p, p.dir, "apps/"+app+"/kustomization.yaml", "resources: ["+app+".yaml]\n")
}

// BenchmarkPull compares `check --pull` on 200 images of one Debian base with crane, and with a lock.
func BenchmarkPull(b *testing.B) {
	// Each export costs the same, so a few of them tell the time of all.
	const images, exported, warmRuns = 200, 5, 15
	testenv.Program(b, "crane")
	host, _ := startRegistry(b, false)
	base := rt.Layer(b, debianRoot(b), tarball.WithCompressedCaching)
	rt.Push(b, host+"/debian:1", rt.Image(b, "linux/amd64", v1.Config{}, base))
	home, err := name.ParseReference(host + "/debian:1")
	if err != nil {
		b.Fatal(err)
	}
	p := newProject(b)
	var manifests []string
	for i := range images {
		app := fmt.Sprintf("app-%d", i)
		own := rt.Layer(b, rt.Tar(b, rt.File("usr/local/bin/"+app, 0o755, "#!/bin/sh\nexec sleep infinity\n")))
		rt.Push(b, host+"/"+app+":1", rt.Image(b, "linux/amd64", v1.Config{}, &remote.MountableLayer{Layer: base, Reference: home}, own))
		p.addApp(app, host+"/"+app+":1")
		manifests = append(manifests, "http://"+host+"/v2/"+app+"/manifests/1")
	}
	report := func(name string, c cost) {
		b.ReportMetric(c.wall.Seconds(), name+"-s")
		b.ReportMetric(c.cpu.Seconds(), name+"-cpu-s")
		b.ReportMetric(float64(c.peakKiB)/1024, name+"-MiB")
	}
	const allKnown = " 0 unknown images"
	for b.Loop() {
		p.expect(0, `rm -rf "$PODMEND_CACHE"`)
		report("cold", p.measure("podmend check --pull apps", allKnown))
		p.expect(0, `podmend lock apps -o "$HOME/lock.yaml"`)
		var heads, crane []cost
		for _, dir := range []string{"apps", "files"} {
			var warm, locked []cost
			for range warmRuns {
				warm = append(warm, p.measure("podmend check --pull "+dir, allKnown))
				locked = append(locked, p.measure(`podmend check --lock "$HOME/lock.yaml" `+dir, allKnown))
				heads = append(heads, askForTags(b, manifests))
			}
			report(dir+"-warm", median(warm))
			report(dir+"-locked", median(locked))
			b.ReportMetric(float64(median(warm).wall)/float64(median(locked).wall), dir+"-warm/locked")
		}
		b.ReportMetric(median(heads).wall.Seconds(), "heads-s")
		for i := range exported {
			crane = append(crane, p.measure(fmt.Sprintf("crane export %s/app-%d:1 /dev/null", host, i)))
		}
		one := median(crane)
		report("crane", cost{one.wall * images, one.cpu * images, one.peakKiB})
	}
}
