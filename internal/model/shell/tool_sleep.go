package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

// longSleep is longer than a script waits for a service, and long enough for a person to act.
const longSleep = 5 * 60

var duration = memo.Regexp(`^(\d+)([smhd]?)$`)

// sleep lets time pass. Somebody may use it to copy files in, as with kubectl cp.
func (t *tool) sleep() {
	length := strings.Join(t.texts(), " ")
	endless := strings.HasPrefix(length, "inf")
	seconds, known := secondsIn(length)
	t.blocked = t.blocked || endless
	if !known {
		t.doubt()
	}
	switch {
	case t.concurrent:
		t.wait()
	case t.loops > 0 && slices.ContainsFunc(t.faults, t.isAwaited):
		t.fs = t.fs.Disturb("/", t.User, nil)
	case endless || seconds >= longSleep:
		t.openVolumes()
	}
	t.before = t.fs
}

func secondsIn(length string) (seconds int64, known bool) {
	m := duration().FindStringSubmatch(length)
	if m == nil {
		return 0, false
	}
	count, err := strconv.ParseInt(m[1], 10, 32)
	return count * map[string]int64{"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}[m[2]], err == nil
}

// isAwaited reports whether the script has asked for a file, which is still not there.
func (t *tool) isAwaited(f *Fault) bool {
	return f.Guarded && f.Kind == NoSource && t.fs.Resolve(f.Place.Path, nil).Node == nil
}

// openVolumes forgets what /tmp and the writable mounts hold.
func (t *tool) openVolumes() {
	before := t.fs
	t.spend(t.weight())
	t.fs, t.installed = t.fs.Disturb("/tmp", t.User, nil), &before
	for _, m := range t.fs.Mounts() {
		if !m.ReadOnly && !m.Source.InImage() {
			t.fs = t.fs.DisturbMount(m, t.User, nil)
		}
	}
}
