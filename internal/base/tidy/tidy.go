// Package tidy lets the process end at any moment without leaving temporary files,
// children or half a change behind. It stands in for the deferred calls that os.Exit skips.
package tidy

import (
	"container/list"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

var (
	mu       sync.Mutex // Exit never unlocks it, so nothing more can begin
	released = sync.NewCond(&mu)
	holds    int
	cleanups list.List // of func(), the latest first
)

// Defer makes Exit call cleanup, which must not use this package. The function
// that it returns calls cleanup now instead. Either way that happens once.
func Defer(cleanup func()) (now func()) {
	cleanup = sync.OnceFunc(cleanup)
	mu.Lock()
	defer mu.Unlock()
	entry := cleanups.PushFront(cleanup)
	return func() {
		cleanup()
		mu.Lock()
		defer mu.Unlock()
		cleanups.Remove(entry)
	}
}

// Hold makes Exit wait until release is called. It is for short steps that must not be cut in two.
func Hold() (release func()) {
	mu.Lock()
	defer mu.Unlock()
	holds++
	return func() {
		mu.Lock()
		defer mu.Unlock()
		holds--
		released.Broadcast()
	}
}

// Exit waits for every hold, calls what was deferred, and ends the process.
func Exit(status int) {
	mu.Lock()
	for holds > 0 {
		released.Wait()
	}
	for entry := cleanups.Front(); entry != nil; entry = entry.Next() {
		entry.Value.(func())()
	}
	os.Exit(status)
}

// TempDir is os.MkdirTemp for a folder that goes when remove or Exit is called. The path is absolute.
func TempDir(parent, prefix string) (dir string, remove func(), err error) {
	defer Hold()()
	if parent == "" {
		parent = os.TempDir()
	}
	if parent, err = filepath.Abs(parent); err != nil {
		return "", nil, err
	}
	made, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return "", nil, err
	}
	return made, Defer(func() { RemoveTree(made) }), nil
}

// RemoveTree removes a folder even if a program has made parts of it read-only.
func RemoveTree(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
