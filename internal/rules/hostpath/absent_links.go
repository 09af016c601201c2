package hostpath

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

const (
	certsDir = "/etc/ssl/certs"
	// usualBundle is the first place where Go, and most images, look for roots.
	usualBundle = certsDir + "/ca-certificates.crt"
)

// links judges a directory of symlinks to the CA bundle, mounted over the image's own.
func (c nodeCheck) links() {
	var target string
	failing := where(c.nodes, func(os cluster.OS) bool {
		to, ok := os.LinkTarget(c.path)
		if ok = ok && c.anyMount(func(m workload.Mount) bool { return c.dangles(m, to) }); ok {
			target = to
		}
		return ok
	})
	if len(failing) == 0 {
		return
	}
	f, titles := c.on(failing, false)
	f.Problem = fmt.Sprintf("On %s nodes %s holds symlinks to %s, which is not mounted: they dangle, and hide the image's own CA bundle.", titles, c.path, target)
	f.Symptom = `The pod starts, and TLS fails with "certificate signed by unknown authority".`
	f.Repair = c.linksRepair()
	if f.Repair == nil {
		f.Advice = "Mount " + target + " too, at the same path."
	}
	c.Report(f)
}

func (c nodeCheck) dangles(m workload.Mount, target string) bool {
	suppliesBundle := func(other workload.Mount) bool { return other.Path == usualBundle || linux.Within(target, other.Path) }
	return coversCerts(m) && !imageShows(c.Images, m.Container, target, image.Present) && !slices.ContainsFunc(m.Container.Mounts, suppliesBundle)
}

func coversCerts(m workload.Mount) bool {
	return m.Path == certsDir && m.SubPath == ""
}

func (c nodeCheck) linksRepair() *finding.Repair {
	bundle, ok := cluster.SharedPath(c.nodes, cluster.Describe(usualBundle).Purpose)
	if !ok || c.anyMount(func(m workload.Mount) bool { return !coversCerts(m) }) {
		return nil
	}
	edits := c.takeFile(bundle)
	for _, m := range c.mounts {
		edits = append(edits, manifest.Set(m.Field.Get("mountPath"), manifest.String(usualBundle)))
	}
	return rule.UnsafeRepair("mount only the file "+bundle, edits...)
}
