// Package testset reads a folder of tests: NAME.in at any depth, with the answer
// in NAME.ans or NAME.out if there is one.
package testset

import (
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
	return os.ReadFile(t.AnswerPath)
}

// At returns the test whose input is the given file, whatever its extension.
func At(inputPath string) Test {
	stem := strings.TrimSuffix(inputPath, filepath.Ext(inputPath))
	test := Test{Name: filepath.Base(stem), InputPath: inputPath}
	for _, answer := range []string{stem + ".ans", stem + ".out"} {
		if info, err := os.Stat(answer); err == nil && !info.IsDir() && answer != inputPath {
			test.AnswerPath = answer
			break
		}
	}
	return test
}

// Load lists the tests under dir in name order. It follows symbolic links, which
// problem packages use to share tests, and skips hidden files. Finding none is an error.
func Load(dir string) ([]Test, error) {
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
		case err != nil:
			if isInput {
				return nil, err
			}
		case info.IsDir():
			if slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
				continue
			}
			below, err := walk(file, name, append(ancestors, info))
			if err != nil {
				return nil, err
			}
			tests = append(tests, below...)
		case isInput:
			test := At(file)
			test.Name = stem
			tests = append(tests, test)
		}
	}
	return tests, nil
}
