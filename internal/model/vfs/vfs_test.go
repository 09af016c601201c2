package vfs

import (
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

var (
	root = &User{Root: Yes, Bounding: Capabilities{linux.AllCapabilities, linux.AllCapabilities}}
	app  = &User{UID: 1000, GID: 1000, Groups: []int64{10}, Root: No}
)

func text(content string) *Node {
	return &Node{Kind: File, Mode: 0o644, Content: &Content{Text: content}}
}

// example is an image, with one volume at /data and its subPath "sub" read-only at /run/sub.
func example() FS {
	tree := image.NewWholeTree()
	for name, target := range map[string]string{"/bin": "usr/bin", "/var/run": "/run", "/loop": "loop", "/dangling": "gone"} {
		tree.Put(name, image.File{Type: image.Symlink, Mode: 0o777, Target: target})
	}
	tree.Put("/usr/bin/cp", image.File{Mode: 0o755})
	tree.Put("/tmp", image.File{Type: image.Directory, Mode: 0o1777})
	tree.Put("/root", image.File{Type: image.Directory, Mode: 0o700})
	volume := (&Node{Kind: Dir, Mode: 0o777}).Put([]string{"sub", "a"}, text("a")).Put([]string{"unseen"}, Unseen(nil))
	return New(FromImage(&image.Facts{Files: tree}), false, []*Node{volume}).
		Mount(&Mount{Path: "/data", Source: Location{Store: 1, Path: "/"}}).
		Mount(&Mount{Path: "/run/sub", Source: Location{Store: 1, Path: "/sub"}, ReadOnly: true})
}

func (fs FS) with(name string, n *Node) FS {
	return fs.Put(fs.ResolveLink(name, nil), n)
}

func wantExistence(t *testing.T, fs FS, want map[string]Truth) {
	t.Helper()
	for name, exists := range want {
		if got := fs.Resolve(name, nil).Exists(); got != exists {
			t.Errorf("the existence of %s is %d, want %d", name, got, exists)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, test := range []struct {
		name, path string
		exists     Truth
	}{
		{"/bin/cp", "/usr/bin/cp", Yes},
		{"//bin/./../bin/cp", "/usr/bin/cp", Yes},
		{"/../..", "/", Yes},
		{"/var/run/sub/a", "/run/sub/a", Yes},
		{"/run", "/run", Yes},
		{"/bin/cp/", "/usr/bin/cp", No},
		{"/bin/cp/a", "/usr/bin/cp/a", No},
		{"/gone/../tmp", "/tmp", No},
		{"/dangling", "/gone", No},
		{"/loop", "/loop", No},
		{"/data/unseen/a", "/data/unseen/a", Maybe},
		{"/data/unseen/../gone", "/", Maybe},
		{strings.Repeat("/.", maxElements+1), "/", Maybe},
		{"/" + strings.Repeat("a", linux.NameMax+1), "/", Maybe},
	} {
		if got := example().Resolve(test.name, app); got.Path != test.path || got.Exists() != test.exists {
			t.Errorf("%.40s leads to %s, of existence %d", test.name, got.Path, got.Exists())
		}
	}
}

func TestResolveLinkStopsOnlyAtTheEnd(t *testing.T) {
	for name, want := range map[string]Kind{"/bin": Link, "/dangling": Link, "/bin/": Dir, "/bin/cp": File} {
		if got := example().ResolveLink(name, nil); got.Is(want) != Yes {
			t.Errorf("%s is %+v", name, got.Node)
		}
	}
}

func TestADirectoryBarsOnlyThoseWhoMayNotEnter(t *testing.T) {
	for user, want := range map[*User]bool{app: true, root: false, Anyone: false} {
		if got := example().Resolve("/root/a", user).Barred; got != want {
			t.Errorf("for %+v, barred is %t", user, got)
		}
	}
}

func TestMountsShareAStoreAndSnapshotsStay(t *testing.T) {
	before := example()
	after := before.with("/data/sub/b", text("b")).with("/bin/cp", nil)
	wantExistence(t, after, map[string]Truth{"/run/sub/b": Yes, "/usr/bin/cp": No})
	wantExistence(t, before, map[string]Truth{"/run/sub/b": No, "/usr/bin/cp": Yes})
	if got := after.Resolve("/var/run/sub/b", nil).Location(); got != (Location{1, "/sub/b"}) || after.Same(before) {
		t.Errorf("got %+v", got)
	}
}

func TestAMountHidesWhatWasThere(t *testing.T) {
	fs := example()
	for _, at := range []string{"/run/sub/deep", "/run-2", "/run", "/usr"} {
		fs, _ = fs.MountNode(at, &Node{Kind: Dir})
	}
	wantExistence(t, fs, map[string]Truth{"/run/sub": No, "/run-2": Yes, "/bin/cp": No, "/data/sub": Yes})
}

func TestMountsWithinLeavesOutNamesThatOnlyBeginAlike(t *testing.T) {
	fs := New(&Node{Kind: Dir}, false, nil)
	for _, at := range []string{"/a-b", "/a/c/d", "/b", "/a.b", "/a/b", "/ab"} {
		fs, _ = fs.MountNode(at, &Node{Kind: Dir})
	}
	var got []string
	for _, m := range fs.MountsWithin("/a") {
		got = append(got, m.Path)
	}
	if !slices.Equal(got, []string{"/a/b", "/a/c/d"}) || len(fs.MountsWithin("/")) != 7 || fs.Resolve("/a/c", nil).Is(Dir) != Yes {
		t.Errorf("got %q", got)
	}
}

func TestListHasMountPointsAndLacksWhatWasRemoved(t *testing.T) {
	fs := example().with("/loop", nil)
	names, complete := fs.List(fs.Resolve("/", nil))
	if want := strings.Fields("bin dangling data root run tmp usr var"); !complete || !slices.Equal(names, want) {
		t.Errorf("got %q, complete %t", names, complete)
	}
}

func TestAWriteToALostPlaceMayBeAnywhere(t *testing.T) {
	wantExistence(t, example().with("/data/unseen/../b", text("b")), map[string]Truth{"/data/b": Maybe, "/tmp/b": Maybe, "/data": Yes})
}

func TestDisturbReachesWhatTheUserCanChange(t *testing.T) {
	wantExistence(t, example().Disturb("/", app, nil), map[string]Truth{"/tmp/a": Maybe, "/data/b": Maybe, "/data": Yes, "/bin/cp": Yes, "/bin/mv": No})
	wantExistence(t, example().Disturb("/", root, nil), map[string]Truth{"/bin/cp": Maybe, "/bin/mv": Maybe})
	wantExistence(t, example().Disturb("/tmp", root, nil), map[string]Truth{"/tmp/a": Maybe, "/data/b": No, "/bin/cp": Yes})
	wantExistence(t, example().Disturb("/run", root, nil), map[string]Truth{"/run/sub/a": Yes, "/run/sub/b": No})
}

func TestDisturbKeepsOriginsAndComesToRest(t *testing.T) {
	download := &Origin{URL: "https://downloads.example/a"}
	for _, user := range []*User{app, root, Anyone} {
		fs := example().with("/data/a", &Node{Kind: File, Origin: download}).Disturb("/", user, nil)
		if !fs.Store(1).Holds(func(o *Origin) bool { return o == download }) {
			t.Errorf("%+v lost the download", user)
		}
		if !fs.Disturb("/", user, nil).Same(fs) {
			t.Errorf("%+v changes more the second time", user)
		}
	}
}

func TestJoinKeepsWhatBothAgreeOn(t *testing.T) {
	base := example()
	one := base.with("/data/same", text("a")).with("/data/text", text("a")).with("/data/kind", text("a")).with("/data/one", text("a"))
	other := base.with("/data/same", text("a")).with("/data/text", text("b")).with("/data/kind", &Node{Kind: Dir}).with("/bin/cp", nil)
	for _, fs := range []FS{one.Join(other), other.Join(one)} {
		wantExistence(t, fs, map[string]Truth{"/data/kind": Yes, "/data/one": Maybe, "/bin/cp": Maybe, "/data/gone": No, "/bin/mv": No})
		at := func(name string) *Node { return fs.Resolve("/data/"+name, nil).Node }
		if at("same").Content == nil || at("text").Content != nil || at("text").Mode != 0o644 || at("kind").Kind != Anything {
			t.Errorf("got %+v, %+v and %+v", at("same"), at("text"), at("kind"))
		}
	}
}

func TestCan(t *testing.T) {
	nonRoot := &User{UID: Unknown, GID: Unknown, MoreGroups: true, Root: No}
	capless := &User{Root: Yes}
	for _, test := range []struct {
		user           *User
		access         Access
		mode, uid, gid int64
		want           Truth
	}{
		{app, Write, 0o644, 1000, 0, Yes},
		{app, Write, 0o644, 0, 1000, No},
		{app, Read, 0o640, 0, 10, Yes},
		{app, Read, 0o044, 1000, 0, No},
		{app, Read, 0o644, Unknown, Unknown, Yes},
		{app, Read, 0o640, 0, Unknown, Maybe},
		{app, Read, Unknown, 1000, 1000, Maybe},
		{root, Write, 0, 1000, 1000, Yes},
		{root, Execute, 0o644, 0, 0, No},
		{root, Execute, Unknown, 0, 0, Maybe},
		{capless, Write, 0o644, 1000, 1000, No},
		{nonRoot, Read, 0o600, 0, 0, No},
		{nonRoot, Read, 0o640, 0, 0, Maybe},
		{Anyone, Read, 0o600, 0, 0, Maybe},
	} {
		if got := test.user.Can(test.access, &Node{Kind: File, Mode: test.mode, UID: test.uid, GID: test.gid}); got != test.want {
			t.Errorf("%+v by %+v: got %d", test, test.user, got)
		}
	}
}

// TestTruth checks that an answer is known exactly when all that it could stand for agree.
func TestTruth(t *testing.T) {
	standsFor := map[Truth][]bool{No: {false}, Yes: {true}, Maybe: {false, true}}
	for a, as := range standsFor {
		for b, bs := range standsFor {
			and, or, not := Is(as[0] && bs[0]), Is(as[0] || bs[0]), Is(!as[0])
			for _, x := range as {
				for _, y := range bs {
					and, or, not = and.Either(Is(x && y)), or.Either(Is(x || y)), not.Either(Is(!x))
				}
			}
			if a.And(b) != and || a.Or(b) != or || a.Not() != not {
				t.Errorf("of %d and %d: and is %d, or is %d, not is %d", a, b, a.And(b), a.Or(b), a.Not())
			}
		}
	}
}
