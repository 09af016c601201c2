package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, root string) *Cache {
	t.Helper()
	t.Setenv("PODMEND_CACHE", root)
	c, err := Open()
	must(t, err)
	return c
}

func TestADamagedEntryIsAMiss(t *testing.T) {
	c := open(t, t.TempDir())
	c.Put("other", []byte("data"))
	other := fileOf(t, c, "other")
	for name, damage := range map[string]func([]byte) []byte{
		"empty":         func([]byte) []byte { return nil },
		"cut short":     func(file []byte) []byte { return file[:len(file)-1] },
		"changed":       func(file []byte) []byte { return bytes.Replace(file, []byte("data"), []byte("date"), 1) },
		"another entry": func([]byte) []byte { return other },
	} {
		c.Put("key", []byte("data"))
		if got, _ := c.Get("key"); string(got) != "data" {
			t.Fatalf("got %q for a sound entry", got)
		}
		must(t, os.WriteFile(c.path("key"), damage(fileOf(t, c, "key")), 0o600))
		if got, ok := c.Get("key"); ok {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestTheLongestUnusedAreEvicted(t *testing.T) {
	c := open(t, t.TempDir())
	c.maxSize = 3 * blockSize
	foreign := filepath.Join(c.dir, "notes.txt")
	must(t, os.WriteFile(foreign, make([]byte, 4*blockSize), 0o600))
	for i := range 5 {
		c.Put(strconv.Itoa(i), nil)
		must(t, os.Chtimes(c.path(strconv.Itoa(i)), time.Time{}, time.Now().AddDate(0, 0, i-10)))
	}
	c.Get("0")
	must(t, c.Close())
	for i, want := range []bool{true, false, false, true, true} {
		if _, got := c.Get(strconv.Itoa(i)); got != want {
			t.Errorf("entry %d is kept: %v, want %v", i, got, want)
		}
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Errorf("a file that is no entry: %v", err)
	}
}

func TestUsersOfOneFolderSeeWholeEntries(t *testing.T) {
	root := t.TempDir()
	var users sync.WaitGroup
	for i := range 4 {
		c, data := open(t, root), bytes.Repeat([]byte{byte(i)}, 100_000)
		users.Go(func() {
			for range 20 {
				c.Put("key", data)
				if got, ok := c.Get("key"); !ok || len(got) != len(data) || bytes.Count(got, got[:1]) != len(got) {
					t.Errorf("got %d bytes (%v), want one user's", len(got), ok)
				}
				if err := c.Close(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	users.Wait()
}

func TestTheCacheIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes here")
	}
	root := t.TempDir()
	must(t, os.Chmod(open(t, root).dir, 0o777))
	c := open(t, root)
	c.Put("key", nil)
	for _, path := range []string{c.dir, c.path("key")} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: got %v (%v)", path, info, err)
		}
	}
	if os.Chown(c.dir, os.Geteuid()+1, -1) != nil {
		t.Skip("only root can give the folder to another user")
	}
	if _, err := Open(); err == nil {
		t.Error("another user's folder passed for the cache")
	}
}

func TestAFailedWriteIsToldAtTheEnd(t *testing.T) {
	c := open(t, t.TempDir())
	must(t, os.Remove(c.dir))
	if c.Put("key", nil); c.Close() == nil {
		t.Error("got no error")
	}
}

func FuzzEntry(f *testing.F) {
	f.Setenv("PODMEND_CACHE", f.TempDir())
	c, err := Open()
	if err != nil {
		f.Fatal(err)
	}
	f.Add("key", []byte("data"), append(checksum("key", []byte("data")), "date"...))
	f.Add("key", []byte("\x00data"), append(checksum("key\x00", []byte("data")), "data"...))
	f.Fuzz(func(t *testing.T, key string, data, other []byte) {
		defer os.Remove(c.path(key))
		c.Put(key, data)
		if got, ok := c.Get(key); !ok || !bytes.Equal(got, data) {
			t.Fatalf("got %q (%v), want %q", got, ok, data)
		}
		must(t, os.WriteFile(c.path(key), other, 0o600))
		got, ok := c.Get(key)
		if c.Put(key, got); ok && !bytes.Equal(fileOf(t, c, key), other) {
			t.Errorf("got %q from a file that Put does not write", got)
		}
	})
}

func fileOf(t *testing.T, c *Cache, key string) []byte {
	t.Helper()
	file, err := os.ReadFile(c.path(key))
	must(t, err)
	return file
}
