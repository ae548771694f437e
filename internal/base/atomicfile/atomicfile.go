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
	return Write(path, replace, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write fills a temporary file beside path and then moves it into place. A
// replaced file keeps its permissions, and a symbolic link keeps its target.
func Write(path string, replace bool, fill func(io.Writer) error) error {
	if !replace {
		if err := Vacant(path); err != nil {
			return err
		}
	} else if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, statErr := os.Stat(path)
	if statErr == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".ccfg-%016x.tmp", rand.Uint64()))
	if err := BeforeStep(); err != nil {
		return cannotWrite(path, err)
	}
	file, remove, err := create(temp)
	if err != nil {
		return blame(path, temp, err)
	}
	defer remove()
	err = fill(file)
	if err == nil && statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return blame(path, temp, err)
	}
	if err := BeforeStep(); err != nil {
		return cannotWrite(path, err)
	}
	if !replace {
		// Unlike a rename, a link fails if another run got there first. File
		// systems without links fall through to the rename.
		if err := os.Link(temp, path); err == nil {
			return nil
		} else if errors.Is(err, fs.ErrExist) {
			return &ExistsError{path}
		}
	}
	return os.Rename(temp, path)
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
