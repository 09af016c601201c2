package diagnosis

import (
	"fmt"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
)

// This file judges the empty directory that the kubelet makes of a missing subPath.

// EmptyMount is the harm of a subPath of which the kubelet made a directory, since nothing was there.
func EmptyMount(c *startup.Container, m *startup.Mount) Harm {
	h := Harm{
		Severity: finding.Warning,
		Symptom:  fmt.Sprintf("Container %s gets an empty directory at %s.", c.Name, m.Path),
		Related:  []finding.Related{{At: AtMount(m), Note: "mounted here, as an empty directory"}},
	}
	if m.Over.Is(vfs.File) == vfs.Yes {
		h.Severity, h.Stops, h.NeverReady = finding.Error, true, true
		h.Symptom = fmt.Sprintf("The kubelet makes a directory of subPath %s, which cannot be mounted over the file %s: "+
			"container %s fails with RunContainerError, \"not a directory\".", m.SubPath, m.Path, c.Name)
	} else if fault := WantedFrom(c, m); fault != nil {
		needed := Lacks(CommandOf(c), fault)
		h.Severity, h.Stops, h.NeverReady, h.Related = finding.Error, true, true, append(h.Related, needed.Related...)
		h.Symptom += " " + needed.Symptom
	}
	if mayHoldUnseenFiles(c) {
		h.Severity = finding.Warning
	}
	return h
}

// WantedFrom returns the fault with which a container ends for lack of a file in a mount, or nil.
func WantedFrom(c *startup.Container, m *startup.Mount) *shell.Fault {
	for _, fault := range c.Main().Faults {
		if fault.Place.Mount == m.Made && wantsFile(fault) && endsRun(c.Main(), fault) {
			return fault
		}
	}
	return nil
}

func endsRun(run *startup.Run, fault *shell.Fault) bool {
	return slices.ContainsFunc(run.Faults, func(effect *shell.Fault) bool {
		return effect.Fatal && (effect == fault || effect.Cause == fault)
	})
}

// expectsFile reports whether an empty directory cannot be what a mount was meant for.
func expectsFile(c *startup.Container, m *startup.Mount) bool {
	switch {
	case m.Over.Is(vfs.File) == vfs.Yes || WantedFrom(c, m) != nil:
		return true
	case m.Over.Is(vfs.Dir) == vfs.Yes || wellknown.ScratchDirectories.Has(path.Base(m.Path)):
		return false
	default:
		return HoldsPrograms(c, path.Dir(m.Path)) || wellknown.FileEndings.Has(path.Ext(m.Path))
	}
}
