package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

// A destination is where a failing input goes: the path that the user gave, or
// else a name made from the content, which can never replace another failure.
type destination struct {
	path      string
	force     bool
	dir, stem string
}

func (d destination) answerPath() string {
	if stem, isInput := strings.CutSuffix(d.path, ".in"); isInput {
		return stem + ".ans"
	}
	return d.path + ".ans"
}

// check refuses before the search, not after it.
func (d destination) check() error {
	if d.path == "" {
		return nil
	}
	if info, err := os.Stat(d.path); err == nil && info.IsDir() {
		return fmt.Errorf("--out names a file, but %s is a folder", d.path)
	}
	if !d.force {
		if err := atomicfile.Vacant(d.path, d.answerPath()); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Dir(d.path), 0o777)
}

// save writes the input, and beside it the answer if that is trusted.
func (d destination) save(f *stress.Finding) (string, error) {
	named := d.path != ""
	if !named {
		sum := sha256.Sum256(f.Input)
		d.path, d.force = filepath.Join(d.dir, fmt.Sprintf("%s-%x.in", cmp.Or(d.stem, "failure"), sum[:4])), false
	}
	write := func(path string, data []byte) error {
		if err := atomicfile.WriteBytes(path, data, d.force); named || !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	if err := write(d.path, f.Input); err != nil {
		return "", err
	}
	if f.HasExpected && len(f.Votes) == 0 {
		return d.path, write(d.answerPath(), f.Expected)
	}
	if d.force {
		// The old answer would pass for that of the new input.
		_ = os.Remove(d.answerPath())
	}
	return d.path, nil
}
