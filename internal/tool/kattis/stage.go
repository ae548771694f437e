package kattis

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
)

// manifest lists the files of an export, so that the next can remove its stale
// tests and leave alone what the setter has added.
const manifest = "ccfg-files.txt"

// A stage is a folder beside the target, in which a package is put together.
type stage struct {
	dir, target string
	replace     bool
	files       map[string]bool
}

func newStage(target string, replace bool) (*stage, error) {
	if !replace {
		if err := atomicfile.Vacant(filepath.Join(target, "problem.yaml")); err != nil {
			return nil, err
		}
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", target)
	}
	parent := target
	if _, err := os.Stat(target); err != nil {
		parent = filepath.Dir(target)
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, ".ccfg-export-")
	return &stage{dir: dir, target: target, replace: replace, files: map[string]bool{}}, err
}

func (s *stage) write(name string, data []byte) error { return s.writeMode(name, data, 0o666) }

func (s *stage) writeMode(name string, data []byte, mode fs.FileMode) error {
	if s.files[name] {
		return fmt.Errorf("two files would both be %s in the package; rename one", name)
	}
	s.files[name] = true
	file := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, mode)
}

// commit moves the files into the target, once it is sure that all of them may be.
func (s *stage) commit() error {
	names := slices.Sorted(maps.Keys(s.files))
	if err := s.write(manifest, []byte(strings.Join(names, "\n")+"\n")); err != nil {
		return err
	}
	names = append(names, manifest)
	for _, name := range names {
		if err := atomicfile.Vacant(filepath.Join(s.target, name)); err != nil && !s.replace {
			return err
		}
	}
	if err := s.removeStale(); err != nil {
		return err
	}
	for _, name := range names {
		file := filepath.Join(s.target, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(s.dir, name), file); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) removeStale() error {
	listed, err := os.ReadFile(filepath.Join(s.target, manifest))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// The list may have come with someone else's package, so it is kept inside the folder.
	root, err := os.OpenRoot(s.target)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // nothing was written through it
	for name := range strings.FieldsSeq(string(listed)) {
		// Removing a folder fails, and ends the climb, unless it is empty.
		for !s.files[name] && name != "." && root.Remove(name) == nil {
			name = path.Dir(name)
		}
	}
	return nil
}
