package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/cache"
	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
)

// A field that is added to a listing, or to an image.File, and not to the format fails this test.
func TestEveryFieldOfAListingIsKept(t *testing.T) {
	keeps := func(l listing, first change, file image.File) bool {
		l.Changes, l.Files = append(l.Changes, first), append(l.Files, file)
		for i := range l.Changes {
			l.Changes[i].Path, l.Changes[i].File = "/\xff"+l.Changes[i].Path, i%len(l.Files)
		}
		data := l.marshal()
		got, ok := unmarshalListing(data)
		_, cutOK := unmarshalListing(data[:len(data)-1])
		_, longerOK := unmarshalListing(append(data, 0))
		return ok && reflect.DeepEqual(*got, l) && !cutOK && !longerOK
	}
	if err := quick.Check(keeps, &quick.Config{MaxCount: 20, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error("a listing does not come back as it was, or a damaged one does")
	}
}

// down is a registry that does not answer.
type down struct{}

var errDown = errors.New("down")

func (down) resolve(context.Context, image.Ref, target) (target, error) { return target{}, errDown }
func (down) absence(context.Context, image.Ref, error) (*absence, bool) { return nil, false }
func (down) manifest(context.Context, image.Ref, v1.Hash) (io.ReadCloser, error) {
	return nil, errDown
}
func (down) blob(context.Context, image.Ref, v1.Hash) (io.ReadCloser, error) { return nil, errDown }

// The digests under which cachedImage keeps its parts.
var indexDigest, manifestDigest, configDigest, layerDigest = digestOf("1"), digestOf("2"), digestOf("3"), digestOf("4")

func digestOf(digit string) v1.Hash {
	return v1.Hash{Algorithm: "sha256", Hex: strings.Repeat(digit, 64)}
}

// cachedImage is the entries of one image, which have the right checksums and any content.
type cachedImage struct{ target, index, manifest, config, listing []byte }

func soundImage(tb testing.TB) cachedImage {
	tb.Helper()
	l, err := scanLayer(bytes.NewReader(rt.Tar(tb,
		rt.Dir("usr/bin", 0o755), rt.Symlink("bin", "usr/bin"), rt.File("bin/dash", 0o755, dynamic), rt.HardLink("bin/sh", "bin/dash"),
		rt.File("etc/passwd", 0o644, "app:x:7:7::/:\n"), rt.File("start", 0o755, "#!/bin/sh\n"), rt.File("etc/.wh.motd", 0, ""),
	)))
	if err != nil {
		tb.Fatal(err)
	}
	tag, err := json.Marshal(target{Manifest: v1.Descriptor{MediaType: types.OCIImageIndex, Digest: indexDigest}})
	if err != nil {
		tb.Fatal(err)
	}
	return cachedImage{
		target:   tag,
		index:    fmt.Appendf(nil, `{"manifests": [{"mediaType": %q, "digest": %q}]}`, types.OCIManifestSchema1, manifestDigest),
		manifest: fmt.Appendf(nil, `{"config": {"digest": %q}, "layers": [{"digest": %[2]q}, {"digest": %[2]q}]}`, configDigest, layerDigest),
		config:   []byte(`{"architecture": "amd64", "os": "linux", "config": {"Cmd": ["sh"], "Env": ["PATH=/bin"], "ExposedPorts": {"80/tcp": {}}}}`),
		listing:  l.marshal(),
	}
}

func (i cachedImage) pull(t *testing.T, c *cache.Cache) *Pulled {
	t.Helper()
	w := want(t, "example.com/app:1")
	c.Put(targetKey(w.Ref), i.target)
	c.Put(documentKey(indexDigest), i.index)
	c.Put(documentKey(manifestDigest), i.manifest)
	c.Put(documentKey(configDigest), i.config)
	c.Put(listingFormat+layerDigest.String(), i.listing)
	return newSource(down{}, c).Pull(t.Context(), []Want{w})[0]
}

func TestAnIndexThatMultipliesIsRefused(t *testing.T) {
	i, c := soundImage(t), openCache(t)
	if p := i.pull(t, c); p.Entry == nil || p.Entry.Platforms[0].Tools.Shell != "dash" {
		t.Fatalf("got %+v for a sound image", p)
	}
	again := fmt.Sprintf(`{"mediaType": %q, "digest": %q},`, types.OCIImageIndex, indexDigest)
	i.index = bytes.Replace(i.index, []byte("["), []byte("["+strings.Repeat(again, maxManifests-1)), 1)
	if p := i.pull(t, c); p.Entry != nil {
		t.Errorf("got %+v", p)
	}
}

func FuzzCachedImage(f *testing.F) {
	sound, c := soundImage(f), openCache(f)
	f.Add(sound.target, sound.index, sound.manifest, sound.config, sound.listing)
	f.Fuzz(func(t *testing.T, target, index, manifest, config, layer []byte) {
		l, isListing := unmarshalListing(layer)
		if again, ok := unmarshalListing(l.marshal()); isListing && (!ok || !reflect.DeepEqual(again, l)) {
			t.Errorf("%+v comes back as %+v", l, again)
		}
		p := cachedImage{target, index, manifest, config, layer}.pull(t, c)
		if !errors.Is(p.Err, errDown) || p.Entry != nil && (p.Entry.Fresh || p.Entry.Absent != "") {
			t.Fatalf("the cache passes for the registry's word: %+v", p)
		}
		if p.Entry == nil || isListing {
			return
		}
		for _, facts := range p.Entry.Platforms {
			if names, _ := facts.List("/"); len(names) > 0 {
				t.Errorf("a damaged listing gives the files %q", names)
			}
		}
	})
}
