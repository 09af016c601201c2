package diagnosis

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Misdirection is a write of an init container that misses the volume which it was meant for.
type Misdirection struct {
	Invocation
	*Destination
	Harm
	Call *shell.Call
	Word shell.Word
	Name string
	// Outcome says what becomes of the write.
	Outcome string
}

// Misdirections returns the writes of a container that miss their volume.
func Misdirections(c *startup.Container) []Misdirection {
	if c.Role != workload.Init || c.Omits(workload.Additions) {
		return nil
	}
	type key struct{}
	return startup.Memo(c, key{}, func() []Misdirection { return findMisdirections(c) })
}

func findMisdirections(c *startup.Container) []Misdirection {
	var all []Misdirection
	for _, f := range failedSteps(c) {
		d := f.meantFor()
		if matters := d != nil && (!f.Guarded || d.needed.Severity == finding.Error); !matters || f.diagnose() != misdirectedWrite {
			continue
		}
		h := f.assess()
		if h.Severity < finding.Error && f.Certain {
			h = d.lost().hidden()
		}
		if h.Severity != 0 {
			all = append(all, Misdirection{f.Invocation, d, h, f.Call, f.Word, f.written(), "The write fails"})
		}
	}
	for _, w := range c.Main().Writes {
		if d := strayDestination(c, w); d != nil {
			all = append(all, Misdirection{CommandOf(c), d, d.lost(), w.Call, w.Word, w.Place.Path, "The file is gone when the container ends"})
		}
	}
	return all
}

// strayDestination tells where a file that stays in the container's own root was meant to go, or nil.
func strayDestination(c *startup.Container, w shell.Write) *Destination {
	run := c.Main()
	if run.Succeeds == vfs.No || w.Call.InImage() || !leavesFileInImage(run, w) {
		return nil
	}
	d := destinationOf(c, w.Place.Path)
	if d != nil && d.needed.Severity != 0 {
		return d
	}
	// Without a proven need, only a container that does nothing else can be said to have missed its purpose.
	delivers := slices.ContainsFunc(run.Writes, func(w shell.Write) bool { return !w.Place.InImage() })
	if run.RanUnknown || delivers || IsScratch(w.Place.Path) {
		return nil
	}
	if w.Place.Path == "/" && w.Word.Text == "." && w.Call.Name() == "tar" {
		return ownVolume(c)
	}
	if d != nil || !fetchesFile(run, w.Call) {
		return d
	}
	if d = byElimination(c, w.Place.Path, w.Call); d != nil {
		return d
	}
	if d = onlyEmptyVolume(c); d == nil || !c.HasMount(d.Mount.Volume) {
		return nil
	}
	if run.FS.At(w.Place.Location()).Kind == vfs.File {
		d.Location.Path += path.Base(w.Place.Path)
	}
	return d
}

func leavesFileInImage(run *startup.Run, w shell.Write) bool {
	makesFile := !w.OnlyAttributes && w.Call.Name() != "mkdir"
	return makesFile && w.Place.InImage() && run.FS.At(w.Place.Location()) != nil
}

// fetchesFile reports whether a step is there for the file that it leaves, as a call that waits for a service is not.
func fetchesFile(run *startup.Run, call *shell.Call) bool {
	return IsCopy(call) || wellknown.Unpacks.Has(call.Name()) ||
		slices.ContainsFunc(run.Downloads, func(d *shell.Download) bool { return d.Call == call && !d.Guarded && IsOutsideCluster(d.URL.Text) })
}

// lost is the harm of a file that does not arrive.
func (d *Destination) lost() Harm {
	if h := d.needed; h.Severity != 0 {
		h.Stops = false
		return h
	}
	return Harm{
		Severity: finding.Warning,
		Symptom:  fmt.Sprintf("Container %s does not find it under %s.", d.reader.Name, d.Mount.Path),
		Related:  []finding.Related{{At: AtMount(d.Mount), Note: "where it would arrive"}},
	}
}

// misdirectedTo reports whether an earlier container's finding already explains why a location is empty.
func misdirectedTo(c *startup.Container, l vfs.Location) bool {
	return slices.ContainsFunc(c.Earlier(), func(earlier *startup.Container) bool {
		return slices.ContainsFunc(Misdirections(earlier), func(m Misdirection) bool { return overlap(m.Location, l) })
	})
}

// IsOutsideCluster reports whether a URL is known to name a host that is no Service.
func IsOutsideCluster(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	authority, _, _ := strings.Cut(rest, "/")
	host, _, _ := strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], ":")
	inside := strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".local") || host == "kubernetes.default"
	return shell.Known(host) && strings.Contains(host, ".") && !inside
}
