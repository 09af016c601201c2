package startup

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// Purpose says why the kubelet runs a command line. It is the name of its field.
type Purpose string

// The command lines of a container.
const (
	Command   Purpose = "command"
	PostStart Purpose = "postStart"
	PreStop   Purpose = "preStop"
	Startup   Purpose = "startupProbe"
	Readiness Purpose = "readinessProbe"
	Liveness  Purpose = "livenessProbe"
)

// Run is one command line, and what became of it.
type Run struct {
	Purpose Purpose
	// Argv is the whole command line, with what the image supplies.
	Argv    []shell.Word
	Process shell.Process
	*shell.Result
	// Unnoticed holds the downloads into a volume whose failure would not fail the command.
	Unnoticed []*shell.Download
}

// maxDownloads bounds how many downloads of one command are tried out as failures.
const maxDownloads = 16

// Main returns the run of the container's command.
func (c *Container) Main() *Run {
	return c.Runs[0]
}

func (c *Container) run() {
	w, argv := c.Walk, c.commandLine()
	main := c.execute(Command, argv, c.process(c.FS))
	w.faults = append(w.faults, main.Faults...)
	for _, d := range main.Downloads[:min(len(main.Downloads), maxDownloads)] {
		if relied := !d.Guarded && len(c.Keeps(d)) > 0; relied && main.Succeeds != vfs.No && shell.Unnoticed(main.Process, argv, d) {
			main.Unnoticed = append(main.Unnoticed, d)
		}
	}
	switch {
	case c.Role != workload.Init:
		c.runHandlers(main)
		if main.Succeeds != vfs.No && main.mayFailOnRerun() {
			c.rerun(w.volumesOf(main.Installed))
		}
		// Main containers start one after another without a pause, unless a hook makes one.
		if c.Role == workload.Sidecar || c.handler(PostStart).Exists() {
			w.stores = w.volumesOf(c.disturbVolumes(c.FS))
		}
	case main.Succeeds == vfs.No || main.Endless || wroteInUnknownDir(main.FS):
		// The walk goes on, but claims nothing about what this container was to leave.
		w.stores = w.volumesOf(c.disturbVolumes(main.FS))
	default:
		w.stores = w.volumesOf(main.FS)
	}
}

func (c *Container) execute(purpose Purpose, argv []shell.Word, p shell.Process) *Run {
	run := &Run{Purpose: purpose, Argv: argv, Process: p, Result: shell.Run(p, argv)}
	c.Runs = append(c.Runs, run)
	return run
}

// Executes reports whether the container's command, or a hook or probe, is seen to start a file.
func (c *Container) Executes(file *vfs.Node) bool {
	return slices.ContainsFunc(c.Runs, func(run *Run) bool {
		return slices.ContainsFunc(run.Programs, func(program vfs.Place) bool { return program.Node == file })
	})
}

// Keeps returns the mounts whose volumes hold something made from a download, once the command has run.
func (c *Container) Keeps(d *shell.Download) []*Mount {
	return slices.DeleteFunc(slices.Clone(c.Mounts), func(m *Mount) bool {
		return m.Volume == nil || !c.Main().FS.At(m.Made.Source).Holds(d.Made)
	})
}

// runHandlers follows the hooks and probes, which run while the command does.
func (c *Container) runHandlers(main *Run) {
	purposes := slices.DeleteFunc([]Purpose{PostStart, Startup, Readiness, Liveness, PreStop}, func(p Purpose) bool { return !c.handler(p).Exists() })
	if len(purposes) == 0 {
		return
	}
	p := main.Process
	p.Installed, p.Concurrent = &main.Installed, true
	p.FS = main.FS.Join(p.FS).Disturb("/", c.User, nil)
	for _, purpose := range purposes {
		if argv := c.handlerLine(purpose); len(argv) > 0 {
			if run := c.execute(purpose, argv, p); purpose == PostStart && (run.RanUnknown || len(run.Writes) > 0) {
				p.Installed = nil // The hook may have installed what the others run.
			}
		}
	}
}

// handlerLine returns the command line of a hook or probe. The kubelet expands nothing in a hook.
func (c *Container) handlerLine(purpose Purpose) []shell.Word {
	if purpose == PostStart || purpose == PreStop {
		return c.declared.words(c.handler(purpose), false)
	}
	return c.declared.literals().words(c.handler(purpose), true)
}

// handler returns the command of a hook or probe, and the zero Value if there is none.
func (c *Container) handler(purpose Purpose) manifest.Value {
	keys := []string{"lifecycle", string(purpose), "exec", "command"}
	if purpose != PostStart && purpose != PreStop {
		keys = keys[1:]
	}
	if !c.Field.Has(keys...) {
		return manifest.Value{}
	}
	return c.Field.Get(keys...)
}

func (c *Container) process(fs vfs.FS) shell.Process {
	p := shell.Process{
		Container: c.Name, User: c.User, Env: c.Variables, Facts: c.Facts, Arch: c.Walk.Arch, Cache: c.Walk.scripts,
		Dir: c.workingDir(), Earlier: c.Walk.faults, Concurrent: c.handler(PostStart).Exists(),
	}
	// The runtime makes a missing working directory.
	if dir := fs.Resolve(p.Dir, nil); dir.Node == nil || dir.Node.Kind == vfs.Anything && dir.InImage() {
		made := &vfs.Node{Kind: vfs.Dir, Mode: 0o755}
		if dir.Node != nil || p.Dir == shell.UnknownDir {
			made = vfs.UnseenDir()
		}
		fs = fs.Put(dir, made)
	}
	for _, m := range c.Mounts {
		if m.Volume != nil && !m.Volume.IsProjection() && c.sharesWithWriter(m) {
			fs, p.Concurrent = fs.DisturbMount(m.Made, vfs.Anyone, nil), true
		}
	}
	p.FS = fs
	return p
}

// sharesWithWriter reports whether another container can change what a mount shows while this one runs.
func (c *Container) sharesWithWriter(m *Mount) bool {
	for i, other := range c.Pod.Containers {
		if other != c.Container && c.runsBeside(other, i < len(c.Walk.Containers)) && writes(other, m) {
			return true
		}
	}
	return false
}

// runsBeside reports whether another container may run at the same time. An init container meets only the sidecars before it.
func (c *Container) runsBeside(other *workload.Container, started bool) bool {
	return other.Role != workload.Init && (started || c.Role != workload.Init)
}

// writes reports whether a container can change what another sees at a mount.
func writes(c *workload.Container, seen *Mount) bool {
	return slices.ContainsFunc(c.Mounts, func(m workload.Mount) bool {
		if m.Volume != seen.Volume.Volume || m.ReadOnly {
			return false
		}
		return m.SubPathExpr || seen.SubPathExpr || overlap(path.Join("/", m.SubPath), path.Join("/", seen.SubPath))
	})
}

// overlap reports whether one of two paths is the other, or lies below it.
func overlap(a, b string) bool {
	return linux.Within(a, b) || linux.Within(b, a)
}

func (c *Container) disturbVolumes(fs vfs.FS) vfs.FS {
	for _, m := range c.Mounts {
		if !m.Made.ReadOnly {
			fs = fs.DisturbMount(m.Made, vfs.Anyone, nil)
		}
	}
	return fs
}

// wroteInUnknownDir reports whether files were left in a working directory that may be a volume.
func wroteInUnknownDir(fs vfs.FS) bool {
	dir := fs.At(vfs.Location{Path: shell.UnknownDir})
	if dir == nil {
		return false
	}
	names, _ := dir.Names()
	return len(names) > 0
}

func (c *Container) workingDir() string {
	dir, _ := c.declared.expand(c.WorkingDir.Text(), false)
	switch {
	case dir != "" && shell.Known(dir):
		return path.Join("/", dir)
	case dir == "" && !c.Omits(workload.Additions) && c.config() != nil:
		return path.Join("/", c.Facts.Config.WorkingDir)
	case dir == "" && c.supposed().WorkingDir != "":
		return path.Join("/", c.supposed().WorkingDir)
	}
	return shell.UnknownDir
}
