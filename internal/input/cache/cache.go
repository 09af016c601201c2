// Package cache keeps what was downloaded for later runs. Several processes may
// use one cache at once: an entry appears whole or not at all, and one that is
// damaged or gone is only a miss.
package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// maxSize is what Close cuts the cache down to.
	maxSize = 512 << 20
	// blockSize is what the smallest entry takes on disk.
	blockSize = 4096
	// useInterval spares most reads a write of the time of last use.
	useInterval = time.Hour
	// suffix marks the files that Close may remove.
	suffix = ".entry"
)

// Cache is a folder of entries. A nil Cache holds nothing and keeps nothing.
type Cache struct {
	dir     string
	maxSize int64

	mu      sync.Mutex
	grew    bool
	failure error // the first of Put
}

// Open returns the cache in $PODMEND_CACHE, or else in the user's cache folder.
func Open() (*Cache, error) {
	root := os.Getenv("PODMEND_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		root = filepath.Join(user, "podmend")
	}
	// The root may be a volume that is open to all, so the entries get a folder of their own.
	dir := filepath.Join(root, "entries")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := makePrivate(dir); err != nil {
		return nil, err
	}
	return &Cache{dir: dir, maxSize: maxSize}, nil
}

func (c *Cache) path(key string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%x%s", sha256.Sum256([]byte(key)), suffix))
}

// checksum starts the file of an entry. It covers the key, so that no entry passes for another.
func checksum(key string, data []byte) []byte {
	h := sha256.New()
	h.Write([]byte(key + "\x00"))
	h.Write(data)
	return h.Sum(nil)
}

// Get returns what was put under key. A key should name the format of its data, so that an older entry is a miss.
func (c *Cache) Get(key string) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	path := c.path(key)
	file, used, err := c.read(path)
	if err != nil || len(file) < sha256.Size {
		return nil, false
	}
	sum, data := file[:sha256.Size], file[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, data)) {
		return nil, false
	}
	if time.Since(used) > useInterval {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is evicted early
	}
	return data, true
}

// read returns a file and the time of its last use.
func (c *Cache) read(path string) (data []byte, used time.Time, err error) {
	// The flag does nothing to a file, but spares Go four calls that would set and clear it.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, used, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, used, err
	}
	if info.Size() > c.maxSize {
		return nil, used, fs.ErrInvalid
	}
	data = make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, info.ModTime(), err
}

// Put keeps data under key. A run can do without that, so a failure is only told by Close.
func (c *Cache) Put(key string, data []byte) {
	if c == nil {
		return
	}
	err := c.write(c.path(key), checksum(key, data), data)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.grew, c.failure = true, cmp.Or(c.failure, err)
}

// write does not wait for the disk: the checksum finds what a crash leaves.
func (c *Cache) write(path string, sum, data []byte) error {
	draft, err := os.CreateTemp(c.dir, "draft-*"+suffix)
	if err != nil {
		return err
	}
	_, sumErr := draft.Write(sum)
	_, dataErr := draft.Write(data)
	if err = cmp.Or(sumErr, dataErr, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// Close evicts the entries that were unused the longest, until the rest is within the bound.
func (c *Cache) Close() error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.grew {
		return nil
	}
	return cmp.Or(c.failure, c.evict())
}

func (c *Cache) evict() error {
	names, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	var entries []fs.FileInfo
	for _, name := range names {
		// Another process may have evicted it meanwhile.
		if info, err := name.Info(); err == nil && strings.HasSuffix(name.Name(), suffix) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, entry := range entries {
		if size += (entry.Size() + blockSize - 1) / blockSize * blockSize; size <= c.maxSize {
			continue
		}
		if err := os.Remove(filepath.Join(c.dir, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
