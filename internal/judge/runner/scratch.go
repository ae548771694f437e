package runner

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// A scratch is an empty folder for a run. To make and remove one on a disk adds a
// quarter to the cost of a small run, so it is emptied and used again.
type scratch struct {
	dir    string
	remove func()
	expiry *time.Timer // removes it while it is idle
}

// idleTime is how long a folder waits for the next run.
const idleTime = 100 * time.Millisecond

type scratchPool struct {
	mu   sync.Mutex
	idle []scratch
}

func (p *scratchPool) take() (s scratch, err error) {
	p.mu.Lock()
	for len(p.idle) > 0 {
		s, p.idle = p.idle[len(p.idle)-1], p.idle[:len(p.idle)-1]
		if s.expiry.Stop() {
			p.mu.Unlock()
			return s, nil
		}
	}
	p.mu.Unlock()
	s.dir, s.remove, err = tidy.TempDir("", "ccfg-run-")
	return s, err
}

func (p *scratchPool) give(s scratch) {
	if !makeEmpty(s.dir) {
		s.remove()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	s.expiry = time.AfterFunc(idleTime, s.remove)
	p.idle = append(p.idle, s)
}

// makeEmpty reports whether dir is now as good as new.
func makeEmpty(dir string) bool {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || info.Mode().Perm()&0o700 != 0o700 {
		return false
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if os.RemoveAll(filepath.Join(dir, entry.Name())) != nil {
			return false
		}
	}
	return err == nil
}
