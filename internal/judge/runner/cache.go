package runner

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// A cache is a folder of builds. Each is made under a temporary name and renamed
// into place, and never changes after that, so concurrent processes need no lock.
//
// Only the compiler knows which headers a source reads. KEY.deps lists them from
// the last build, and a build's name covers both the key and their content.
type cache struct{ dir string }

// keepFor is how long an unused build stays.
const keepFor = 7 * 24 * time.Hour

func openCache(dir string) (cache, error) {
	if dir = cmp.Or(dir, os.Getenv("CCFG_CACHE")); dir == "" {
		home, err := os.UserCacheDir()
		if dir = filepath.Join(home, "ccfg"); err != nil || os.MkdirAll(dir, 0o700) != nil {
			// Some containers have no home.
			if dir, err = os.MkdirTemp("", "ccfg-cache-"); err != nil {
				return cache{}, err
			}
		}
	}
	dir, err := filepath.Abs(filepath.Join(dir, "ccfg-builds"))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return cache{}, fmt.Errorf("opening the build cache: %w", err)
	}
	return cache{dir}, nil
}

// get returns the folder of a build, and calls build to fill it if there is none.
func (c cache) get(key string, build func(dir string) (dependencies []string, err error)) (string, error) {
	index := filepath.Join(c.dir, key+".deps")
	listed, _ := os.ReadFile(index)
	entry, now := c.entry(key, string(listed)), time.Now()
	if os.Chtimes(entry, now, now) == nil {
		_ = os.Chtimes(index, now, now)
		return entry, nil
	}

	c.prune()
	work, remove, err := tidy.TempDir(c.dir, "work-")
	if err != nil {
		return "", err
	}
	defer remove()
	started := time.Now()
	dependencies, err := build(work)
	if err != nil {
		return "", err
	}
	list := strings.Join(dependencies, "\n")
	if list != string(listed) {
		if err := atomicfile.WriteBytes(index, []byte(list), true); err != nil {
			return "", err
		}
	}
	entry = c.entry(key, list)
	if slices.ContainsFunc(dependencies, func(path string) bool { return changedSince(path, started) }) {
		// The compiler may have read the older text, so no later build may find this one.
		entry = filepath.Join(c.dir, digest([]byte(work)))
	}
	// The rename fails if another process got there first, with the same build.
	if err := os.Rename(work, entry); err != nil && os.Chtimes(entry, now, now) != nil {
		return "", err
	}
	return entry, nil
}

func changedSince(path string, moment time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().After(moment) && info.ModTime().Before(time.Now())
}

func (c cache) entry(key, dependencies string) string {
	parts := [][]byte{[]byte(key), []byte(dependencies)}
	for path := range strings.Lines(dependencies) {
		content, err := os.ReadFile(strings.TrimSuffix(path, "\n"))
		parts = append(parts, content, fmt.Append(nil, err == nil))
	}
	return filepath.Join(c.dir, digest(parts...))
}

// prune removes old builds, at most once a day.
func (c cache) prune() {
	stamp := filepath.Join(c.dir, "pruned")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	_ = os.WriteFile(stamp, []byte("\n"), 0o666)
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			tidy.RemoveTree(filepath.Join(c.dir, entry.Name()))
		}
	}
}

func digest(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(hash, len(part))
		hash.Write(part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}
