// Package testset reads a folder of tests: NAME.in at any depth, with the answer
// in NAME.ans or NAME.out if there is one.
package testset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Test names its files, which are read on demand because a set can be large.
type Test struct {
	Name       string // the path below the folder, with slashes and without ".in"
	InputPath  string
	AnswerPath string // empty if there is no answer
	Err        error  // why the input cannot be read, if List could tell
}

// Input returns the bytes of the input, as they are on disk.
func (t Test) Input() ([]byte, error) { return os.ReadFile(t.InputPath) }

// HasAnswer reports whether an answer is recorded.
func (t Test) HasAnswer() bool { return t.AnswerPath != "" }

// Answer returns the recorded answer.
func (t Test) Answer() ([]byte, error) {
	if !t.HasAnswer() {
		return nil, fmt.Errorf("%s has no .ans or .out file beside it", t.InputPath)
	}
	if err := checkRegular(t.AnswerPath); err != nil {
		return nil, err
	}
	return os.ReadFile(t.AnswerPath)
}

// checkRegular refuses what is not a plain file. A read of a named pipe would wait for ever.
func checkRegular(file string) error {
	info, err := os.Stat(file)
	if target, linkErr := os.Readlink(file); errors.Is(err, fs.ErrNotExist) && linkErr == nil {
		return &fs.PathError{Op: "read", Path: file, Err: fmt.Errorf("it links to %s, which does not exist", target)}
	}
	if err == nil && !info.Mode().IsRegular() {
		return &fs.PathError{Op: "read", Path: file, Err: errors.New("it is not a regular file")}
	}
	return err
}

// At returns the test whose input is the given file, whatever its extension.
func At(inputPath string) Test {
	stem := strings.TrimSuffix(inputPath, filepath.Ext(inputPath))
	test := Test{Name: filepath.Base(stem), InputPath: inputPath}
	for _, answer := range []string{stem + ".ans", stem + ".out"} {
		if info, err := os.Lstat(answer); err == nil && !info.IsDir() && answer != inputPath {
			test.AnswerPath = answer
			break
		}
	}
	return test
}

// Load lists the tests under dir in name order. It follows symbolic links, which
// problem packages use to share tests, and skips hidden files. Finding none is an error,
// and so is one that cannot be read.
func Load(dir string) ([]Test, error) {
	tests, err := List(dir)
	for _, test := range tests {
		if test.Err != nil {
			return nil, test.Err
		}
	}
	return tests, err
}

// List is Load, but gives an input or an inner folder that cannot be read as a Test with an Err.
func List(dir string) ([]Test, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder of tests", dir)
	}
	tests, err := walk(dir, "", []fs.FileInfo{info})
	if err == nil && len(tests) == 0 {
		err = fmt.Errorf("%s holds no tests (files named *.in)", dir)
	}
	return tests, err
}

func walk(dir, prefix string, ancestors []fs.FileInfo) ([]Test, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var tests []Test
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		file, name := filepath.Join(dir, entry.Name()), path.Join(prefix, entry.Name())
		stem, isInput := strings.CutSuffix(name, ".in")
		info, err := os.Stat(file)
		switch {
		case err == nil && info.IsDir():
			if slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
				continue
			}
			below, err := walk(file, name, append(ancestors, info))
			if err != nil {
				below = []Test{{Name: name, InputPath: file, Err: err}}
			}
			tests = append(tests, below...)
		case isInput:
			test := At(file)
			test.Name, test.Err = stem, checkRegular(file)
			tests = append(tests, test)
		}
	}
	return tests, nil
}
