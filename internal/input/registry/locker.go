package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/podmend/podmend/internal/facts/image"
)

// imagesAtOnce bounds the downloads, and with them the memory in use.
const imagesAtOnce = 4

// Want is an image that the manifests use.
type Want struct {
	Ref     image.Ref
	Arch    []string // the architectures of the nodes that may run it
	Mirrors []image.Mirror
}

// State is how a lock's entry compares with the image and the manifests.
type State uint8

// The states but Current call for reading the image.
const (
	Current State = iota
	Missing       // the lock has no entry
	Moved         // the name stands for another digest
	Narrow        // the entry left out a platform or files that are now needed
)

// Result is what was learnt of one image.
type Result struct {
	Ref     image.Ref
	State   State // of the old entry
	Err     error // why the image could not be read; it starts with denied, absent, unreachable or the like
	Omitted error // why the entry lacks facts, though the image was read
}

// Locker makes and checks locks.
type Locker struct {
	Source Source
	// Judge analyses the manifests with the given facts. What it asks of them is what a lock must keep.
	Judge    func(image.Lock) error
	Progress Progress
}

// job is one image on its way into a lock.
type job struct {
	Result
	want   Want
	found  *found
	entry  *image.Entry // the old one, until the image is read
	isRead bool
}

// Check compares old with the images and the manifests, without reading a layer.
func (l *Locker) Check(ctx context.Context, wants []Want, old image.Lock) ([]Result, error) {
	jobs := l.compare(ctx, wants, old)
	_, err := l.judge(jobs)
	return results(jobs), cmp.Or(ctx.Err(), err)
}

// Update returns a lock of the wanted images. It takes from old the entries that
// are current, and those of a repository that cannot be read.
func (l *Locker) Update(ctx context.Context, wants []Want, old image.Lock) (image.Lock, []Result, error) {
	jobs := l.compare(ctx, wants, old)
	// What one image turns out to hold can lead a pod further into another.
	for again := true; again; {
		each(jobs, func(j *job) { l.read(ctx, j) })
		var err error
		if again, err = l.judge(jobs); cmp.Or(ctx.Err(), err) != nil {
			return image.Lock{}, nil, cmp.Or(ctx.Err(), err)
		}
	}
	var lock image.Lock
	for _, j := range jobs {
		if j.entry != nil {
			lock.Images = append(lock.Images, j.entry.Trim())
		}
	}
	lock.Images = append(lock.Images, predecessors(jobs, old)...)
	return lock, results(jobs), nil
}

// predecessors returns the old entries that an unread image was to replace.
// They let the analysis tell that the lock is stale.
func predecessors(jobs []*job, old image.Lock) []image.Entry {
	return slices.DeleteFunc(slices.Clone(old.Images), func(e image.Entry) bool {
		wanted := slices.ContainsFunc(jobs, func(j *job) bool { return j.Ref == e.Ref })
		return wanted || !slices.ContainsFunc(jobs, func(j *job) bool { return j.entry == nil && j.Ref.Name() == e.Ref.Name() })
	})
}

func (l *Locker) compare(ctx context.Context, wants []Want, old image.Lock) []*job {
	jobs := make([]*job, len(wants))
	for i, want := range wants {
		jobs[i] = &job{Result: Result{Ref: want.Ref, State: Missing}, want: want}
		if entry, ok := old.Entry(want.Ref); ok {
			jobs[i].entry, jobs[i].State = &entry, Current
		}
	}
	l.Progress.total.Store(int64(len(jobs)))
	each(jobs, func(j *job) {
		j.found, j.Err = l.find(ctx, j.want)
		if j.Err == nil && j.entry != nil {
			j.State = j.found.stateOf(*j.entry, j.want.Arch)
		}
		if !j.pending() {
			l.Progress.done.Add(1)
		}
	})
	return jobs
}

// find asks the image's mirror first, and then the registry that it names.
func (l *Locker) find(ctx context.Context, want Want) (*found, error) {
	var failures error
	for _, ref := range slices.Compact([]image.Ref{want.Ref.Mirrored(want.Mirrors), want.Ref}) {
		f, err := l.Source.find(ctx, ref)
		if err == nil {
			f.digest = cmp.Or(ref.Digest, f.digest)
			return f, nil
		}
		if err = explain(err); failures != nil {
			err = fmt.Errorf("%w; its mirror: %w", err, failures)
		}
		failures = err
	}
	return nil, failures
}

func (f *found) stateOf(e image.Entry, arches []string) State {
	if e.Digest != f.digest {
		return Moved
	}
	for _, v := range f.usable(arches) {
		if !slices.ContainsFunc(e.Platforms, func(facts *image.Facts) bool { return facts.Arch == v.arch }) {
			return Narrow
		}
	}
	return Current
}

func (j *job) pending() bool { return j.State != Current && j.Err == nil && !j.isRead }

func (l *Locker) read(ctx context.Context, j *job) {
	if !j.pending() {
		return
	}
	defer l.Progress.done.Add(1)
	entry := image.Entry{Ref: j.Ref, Digest: j.found.digest}
	for _, v := range j.found.usable(j.want.Arch) {
		facts, err := v.read(ctx, &l.Progress.bytes)
		if errors.Is(err, errTooLarge) {
			j.Omitted = fmt.Errorf("its files are unknown: %w", err)
		} else if err != nil {
			j.Err = explain(err)
			return
		}
		entry.Platforms = append(entry.Platforms, facts)
	}
	if len(entry.Platforms) == 0 {
		j.Omitted = errors.New("only its digest is known: it is not an image for Linux")
	}
	j.entry, j.isRead = &entry, true
}

// judge records what the manifests reach in each entry, and reports whether an old one proved too narrow.
func (l *Locker) judge(jobs []*job) (narrow bool, err error) {
	var lock image.Lock
	for _, j := range jobs {
		if j.entry != nil {
			j.entry.Watch()
			lock.Images = append(lock.Images, *j.entry)
		}
	}
	if err := l.Judge(lock); err != nil {
		return false, err
	}
	for _, j := range jobs {
		if j.State == Current && j.Err == nil && !j.entry.Sufficient() {
			j.State, narrow = Narrow, true
			l.Progress.done.Add(-1)
		}
	}
	return narrow, nil
}

func each(jobs []*job, do func(*job)) {
	var group errgroup.Group
	group.SetLimit(imagesAtOnce)
	for _, j := range jobs {
		group.Go(func() error { do(j); return nil })
	}
	_ = group.Wait() // a job keeps its own error
}

func results(jobs []*job) []Result {
	all := make([]Result, len(jobs))
	for i, j := range jobs {
		all[i] = j.Result
	}
	return all
}
