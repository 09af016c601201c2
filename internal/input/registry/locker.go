package registry

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
)

// State is how a lock's entry compares with the image and the manifests.
type State uint8

// The states but Current call for reading the image.
const (
	Current State = iota
	Missing       // the lock has no entry
	Moved         // the name stands for another digest
	Narrow        // the entry left out a platform or files that are now needed
	Older         // the entry holds, but a new one would say more
	Gone          // the registry has no such image, and the entry does not say so
	Back          // the entry says that there is no such image, but there is
)

// Result is what was learnt of one image.
type Result struct {
	Ref     image.Ref
	State   State // of the old entry
	Err     error // why the image could not be read; it starts with denied, absent, unreachable or the like
	Absent  bool  // Err proves that there is no such image, which a lock records
	Omitted error // why the entry lacks facts, though the image was read
}

// Locker makes and checks locks.
type Locker struct {
	Source *Source
	// Judge analyses the manifests with the given facts. What it asks of them is what a lock must keep.
	Judge func(image.Lock) error
	// Partial says that the lock serves more manifests than Judge has, so that nothing in it is unused.
	Partial bool
}

// job is one image on its way into a lock.
type job struct {
	Result
	want   Want
	found  *found       // nil until the registry is asked
	entry  *image.Entry // the old one, until the image is read
	isRead bool
}

// Check compares old with the images and the manifests, without reading a layer.
func (l *Locker) Check(ctx context.Context, wants []Want, old image.Lock) ([]Result, error) {
	jobs := l.compare(ctx, wants, old)
	_, err := l.judge(jobs)
	return results(jobs), cmp.Or(ctx.Err(), err)
}

// Update returns a lock of the wanted images. It takes from old its name, the
// entries that are current, and those of a repository that cannot be read.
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
	lock := image.Lock{Name: old.Name}
	for _, j := range jobs {
		if j.entry != nil {
			lock.Images = append(lock.Images, l.trim(j, old))
		}
	}
	lock.Images = append(lock.Images, l.survivors(jobs, old)...)
	return lock, results(jobs), nil
}

// trim cuts an entry down to what the manifests reach, those that Judge lacks included.
func (l *Locker) trim(j *job, old image.Lock) image.Entry {
	entry := j.entry.Trim()
	if before, ok := old.Entry(j.Ref); ok && l.Partial && j.isRead {
		// They do not join if the image has moved.
		if both, ok := (image.Lock{Images: []image.Entry{before, entry}}).Entry(j.Ref); ok {
			entry.Platforms = both.Platforms
		}
	}
	return entry
}

// survivors returns the old entries that stay though no job is about them. Those that
// an unread image was to replace let the analysis tell that the lock is stale.
func (l *Locker) survivors(jobs []*job, old image.Lock) []image.Entry {
	wanted, unread := map[image.Ref]bool{}, map[string]bool{}
	for _, j := range jobs {
		wanted[j.Ref] = true
		unread[j.Ref.Name()] = unread[j.Ref.Name()] || j.State == Missing && j.Err != nil
	}
	return slices.DeleteFunc(slices.Clone(old.Images), func(e image.Entry) bool {
		return wanted[e.Ref] || !l.Partial && !unread[e.Ref.Name()]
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
	l.Source.Progress.total.Add(int64(len(jobs)))
	each(jobs, func(j *job) {
		// What a digest stands for never changes.
		if j.entry == nil || j.entry.Absent != "" || j.Ref.Digest == "" {
			l.find(ctx, j)
		}
		if j.Err == nil && j.entry != nil {
			j.State = l.stateOf(ctx, j)
		}
		if !j.pending() {
			l.Source.Progress.done.Add(1)
		}
	})
	return jobs
}

// find asks the registry unless that was done, and reports whether it has the image.
func (l *Locker) find(ctx context.Context, j *job) bool {
	if j.found != nil {
		return true
	}
	f, err := l.Source.find(ctx, j.want)
	if j.Err = err; err == nil {
		j.found = &f
	} else if proof, ok := errors.AsType[*absence](err); ok {
		j.recordAbsence(proof)
	}
	return err == nil
}

// recordAbsence keeps the old facts, since nodes may still run the image.
func (j *job) recordAbsence(proof *absence) {
	if j.entry == nil {
		j.entry = &image.Entry{Ref: j.Ref}
	} else if j.entry.Absent == "" {
		j.State = Gone
	}
	j.Absent, j.entry.Absent, j.entry.Nearest = true, proof.Absent, proof.Nearest
}

func (l *Locker) stateOf(ctx context.Context, j *job) State {
	old, now := *j.entry, *j.entry
	if j.found != nil {
		now = j.found.entry(j.want)
	}
	switch {
	case old.Absent != "":
		return Back
	case old.Digest != now.Digest:
		return Moved
	case l.lacksPlatform(ctx, j):
		return Narrow
	case old.Private != now.Private, !old.Detailed() && len(old.Builds) == 0:
		return Older
	}
	return Current
}

// lacksPlatform reports whether the image has a build that the pods need and the entry left out.
func (l *Locker) lacksPlatform(ctx context.Context, j *job) bool {
	unlocked := slices.DeleteFunc(slices.Clone(j.want.Arch), func(arch string) bool {
		return slices.ContainsFunc(j.entry.Platforms, func(facts *image.Facts) bool { return facts.Arch == arch })
	})
	published := j.entry.Published
	if len(unlocked) > 0 && len(published.Builds) == 0 && l.find(ctx, j) {
		defer l.Source.reads.take()()
		builds, err := l.Source.builds(ctx, j.found.at, j.found.Manifest)
		if published.Builds, published.Index = platforms(builds), j.found.Manifest.MediaType.IsIndex(); err != nil {
			j.Err = explain(err)
		}
	}
	return published.Index && slices.ContainsFunc(unlocked, published.BuiltFor)
}

func (j *job) pending() bool { return j.State != Current && j.Err == nil && !j.isRead }

func (l *Locker) read(ctx context.Context, j *job) {
	if !j.pending() {
		return
	}
	defer l.Source.Progress.done.Add(1)
	if !l.find(ctx, j) {
		return
	}
	var entry image.Entry
	if entry, j.Omitted, j.Err = l.Source.read(ctx, j.want, *j.found); j.Err == nil {
		j.entry, j.isRead = &entry, true
	}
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
		if (j.State == Current || j.State == Older) && j.Err == nil && !j.entry.Sufficient() {
			j.State, narrow = Narrow, true
			l.Source.Progress.done.Add(-1)
		}
	}
	return narrow, nil
}

func results(jobs []*job) []Result {
	all := make([]Result, len(jobs))
	for i, j := range jobs {
		all[i] = j.Result
	}
	return all
}
