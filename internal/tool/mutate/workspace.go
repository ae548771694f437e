package mutate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A copy of a project is made for each job, so these keep a run in a home folder from filling the disk.
const (
	maxProjectBytes = 512 << 20
	maxProjectFiles = 100_000
)

// A project is the folder that a test command needs, as it was when it was listed.
type project struct {
	root      string
	dir, file string // the current folder and the mutated file, from root
	entries   []entry
}

type entry struct {
	path string // from root
	fs.FileInfo
}

// findProject chooses the folder that holds both the file and the current one, or else the Go module around that.
func findProject(path string, isGo bool) (*project, error) {
	dir, err := resolved(".")
	if err != nil {
		return nil, err
	}
	// With its links resolved, writing to the file in a copy cannot reach the original.
	file, err := resolved(path)
	if err != nil {
		return nil, err
	}
	p := &project{root: dir}
	for !p.holds(file) {
		if filepath.Dir(p.root) == p.root {
			return nil, fmt.Errorf("%s is on another drive than the current folder", path)
		}
		p.root = filepath.Dir(p.root)
	}
	if isGo {
		p.root = nearestWith(nearestWith(p.root, "go.mod"), "go.work")
	}
	p.dir, _ = filepath.Rel(p.root, dir) // root holds both
	p.file, _ = filepath.Rel(p.root, file)
	return p, nil
}

func resolved(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// nearestWith returns the first folder from dir upwards that holds name, or else dir.
func nearestWith(dir, name string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, name)); err == nil {
			return at
		}
	}
	return dir
}

func (p *project) holds(path string) bool {
	rel, err := filepath.Rel(p.root, path)
	return err == nil && filepath.IsLocal(rel)
}

// list notes the files, folders and links, but for git's own and those that cannot be read.
func (p *project) list() error {
	var size int64
	return filepath.WalkDir(p.root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == p.root {
			return nil
		}
		if d.Name() == ".git" && d.IsDir() {
			return fs.SkipDir
		}
		info, err := d.Info()
		if err != nil || d.Name() == ".git" || d.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			return nil
		}
		rel, _ := filepath.Rel(p.root, path)
		p.entries = append(p.entries, entry{rel, info})
		if size += info.Size(); size > maxProjectBytes || len(p.entries) > maxProjectFiles {
			return fmt.Errorf("%s is too large to copy: it has over %d MB or %d files", p.root, maxProjectBytes>>20, maxProjectFiles)
		}
		return nil
	})
}

// restore makes a copy equal to the project, so that nothing that one mutant wrote or built reaches the next.
func (p *project) restore(into string) error {
	missing := map[string]entry{}
	for _, e := range p.entries {
		missing[filepath.Join(into, e.path)] = e
	}
	err := filepath.WalkDir(into, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == into {
			return err
		}
		if info, err := d.Info(); err == nil && missing[path].isLike(info) {
			delete(missing, path)
			return nil
		}
		if err := os.RemoveAll(path); err != nil || !d.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	for _, e := range p.entries {
		if _, ok := missing[filepath.Join(into, e.path)]; ok && err == nil {
			err = p.copyEntry(e, into)
		}
	}
	return err
}

func (e entry) isLike(info fs.FileInfo) bool {
	return e.FileInfo != nil && (e.IsDir() && info.IsDir() || e.Mode() == info.Mode() && e.Size() == info.Size() && e.ModTime().Equal(info.ModTime()))
}

func (p *project) copyEntry(e entry, into string) error {
	from, to := filepath.Join(p.root, e.path), filepath.Join(into, e.path)
	if e.IsDir() {
		return os.Mkdir(to, 0o777)
	}
	if e.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(from), target)
		}
		if p.holds(target) {
			target = filepath.Join(into, strings.TrimPrefix(target, p.root))
		}
		return os.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil // the tests could not read it either
	} else if err != nil {
		return err
	}
	// With their times, build tools see the mutated file as the only new one.
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chmod(to, e.Mode()), os.Chtimes(to, time.Time{}, e.ModTime()))
}
