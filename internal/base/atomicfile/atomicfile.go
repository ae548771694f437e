// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// BeforeStep is called before each step that a full disk could fail, and fails it by
// returning an error. Only tests set it, to end a command at every such point.
var BeforeStep = func() error { return nil }

// ExistsError reports a file that was left alone because replacing was not allowed.
type ExistsError struct{ Path string }

func (e *ExistsError) Error() string { return e.Path + " exists; pass --force to replace it" }

// Is makes the error match fs.ErrExist.
func (e *ExistsError) Is(target error) bool { return target == fs.ErrExist }

// Vacant returns an *ExistsError for the first of paths that exists, so that a
// batch can be refused before any of it is written.
func Vacant(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return &ExistsError{path}
		}
	}
	return nil
}

// WriteBytes is Write for data that is already in memory.
func WriteBytes(path string, data []byte, replace bool) error {
	return Write(path, replace, writing(data))
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Write fills a temporary file beside path and then moves it into place. A
// replaced file keeps its permissions, and a symbolic link keeps its target.
func Write(path string, replace bool, fill func(io.Writer) error) error {
	d := draft{path: path, replace: replace}
	defer d.discard()
	if err := d.write(fill); err != nil {
		return err
	}
	return d.publish()
}

// A File is one of those that WriteAll writes.
type File struct {
	Path    string
	Data    []byte
	Replace bool
}

// WriteAll is WriteBytes for files that belong together. It moves none into place until all are whole.
func WriteAll(files ...File) error {
	drafts := make([]draft, len(files))
	for i, f := range files {
		drafts[i] = draft{path: f.Path, replace: f.Replace}
		defer drafts[i].discard()
		if err := drafts[i].write(writing(f.Data)); err != nil {
			return err
		}
	}
	defer tidy.Hold()()
	for _, d := range drafts {
		if err := d.publish(); err != nil {
			return err
		}
	}
	return nil
}

// A draft is the temporary file that will take a path.
type draft struct {
	path, temp string
	replace    bool
	remove     func()
}

func (d *draft) write(fill func(io.Writer) error) error {
	if !d.replace {
		if err := Vacant(d.path); err != nil {
			return err
		}
	} else if target, err := filepath.EvalSymlinks(d.path); err == nil {
		d.path = target
	}
	old, statErr := os.Stat(d.path)
	if statErr == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", d.path)
	}
	d.temp = filepath.Join(filepath.Dir(d.path), fmt.Sprintf(".ccfg-%016x.tmp", rand.Uint64()))
	if err := BeforeStep(); err != nil {
		return cannotWrite(d.path, err)
	}
	file, remove, err := create(d.temp)
	if err != nil {
		return blame(d.path, d.temp, err)
	}
	d.remove = remove
	err = fill(file)
	if err == nil && statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return blame(d.path, d.temp, err)
	}
	if err := BeforeStep(); err != nil {
		return cannotWrite(d.path, err)
	}
	return nil
}

func (d *draft) publish() error {
	if !d.replace {
		// Unlike a rename, a link fails if another run got there first. File
		// systems without links fall through to the rename.
		if err := os.Link(d.temp, d.path); err == nil {
			return nil
		} else if errors.Is(err, fs.ErrExist) {
			return &ExistsError{d.path}
		}
	}
	return os.Rename(d.temp, d.path)
}

func (d *draft) discard() {
	if d.remove != nil {
		d.remove()
	}
}

func create(temp string) (file *os.File, remove func(), err error) {
	defer tidy.Hold()()
	if file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, nil, err
	}
	return file, tidy.Defer(func() {
		_ = file.Close() // Windows does not remove a file that is open
		_ = os.Remove(temp)
	}), nil
}

// Rename is os.Rename, as a step.
func Rename(from, to string) error {
	if err := BeforeStep(); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return os.Rename(from, to)
}

func cannotWrite(path string, cause error) error {
	return &fs.PathError{Op: "cannot write", Path: path, Err: cause}
}

// blame names the user's file in an error about the temporary one.
func blame(path, temp string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temp {
		return cannotWrite(path, pathErr.Err)
	}
	return err
}
