package build

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
)

const cacheName = "ccfg-cache.json"

// cacheVersion must change with the meaning of any cached value.
const cacheVersion = 1

// A cache holds results from one build to the next. It is safe for concurrent use, and losing it costs only time.
type cache struct {
	path    string
	saved   []byte
	earlier map[string]json.RawMessage

	mu   sync.Mutex
	used map[string]json.RawMessage
}

func openCache(path string, forget bool) *cache {
	c := &cache{path: path, used: map[string]json.RawMessage{}}
	if c.saved, _ = os.ReadFile(path); forget || json.Unmarshal(c.saved, &c.earlier) != nil {
		c.earlier = nil
	}
	return c
}

// keyOf digests plain values; a pointer would count by its address.
func keyOf(parts ...any) string {
	return folder.Digest(fmt.Appendf(nil, "%d %#v", cacheVersion, parts))[:32]
}

func recall[T any](c *cache, key string) (value T, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known = c.used[key]; !known && c.earlier[key] != nil {
		c.used[key] = c.earlier[key]
	}
	known = json.Unmarshal(c.used[key], &value) == nil
	return value, known
}

func note[T any](c *cache, key string, value T) {
	data, _ := json.Marshal(value) // only plain data is cached
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used[key] = data
}

func remember[T any](c *cache, key string, compute func() (T, error)) (T, error) {
	value, known := recall[T](c, key)
	if known {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		note(c, key, value)
	}
	return value, err
}

// save drops what a whole build had no use for.
func (c *cache) save(isWhole bool) error {
	entries := map[string]json.RawMessage{}
	if !isWhole {
		maps.Copy(entries, c.earlier)
	}
	maps.Copy(entries, c.used)
	data, err := json.Marshal(entries)
	if err != nil || len(entries) == 0 || bytes.Equal(data, c.saved) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(c.path, data, true)
}
