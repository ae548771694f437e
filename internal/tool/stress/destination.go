package stress

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// A Destination is where a failing input goes: the path that the user gave, or
// else a name made from the content, which can never replace another failure.
type Destination struct {
	Path  string
	Force bool   // overwrite Path
	Dir   string // for a name made from the content

	stem    string   // of such a name; "failure" by default
	written []string // by the last save
}

func (d Destination) answerPath() string {
	if stem, isInput := strings.CutSuffix(d.Path, ".in"); isInput {
		return stem + ".ans"
	}
	return d.Path + ".ans"
}

// Prepare makes the folder, and refuses before the search what would fail after it.
func (d Destination) Prepare() error {
	if d.Path == "" {
		return nil
	}
	if info, err := os.Stat(d.Path); err == nil && info.IsDir() {
		return fmt.Errorf("--out names a file, but %s is a folder", d.Path)
	}
	if !d.Force {
		if err := atomicfile.Vacant(d.Path, d.answerPath()); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Dir(d.Path), 0o777)
}

// save writes the input, and beside it the answer if that is trusted. They take
// the place of what the last call wrote, once they are whole.
func (d *Destination) save(f *Finding) (string, error) {
	target := Destination{Path: d.Path}
	if d.Path == "" {
		sum := sha256.Sum256(f.Input)
		target.Path = filepath.Join(d.Dir, fmt.Sprintf("%s-%x.in", cmp.Or(d.stem, "failure"), sum[:4]))
	}
	defer tidy.Hold()()
	earlier := d.written
	var written []string
	write := func(path string, data []byte) error {
		err := atomicfile.WriteBytes(path, data, d.Force && d.Path != "" || slices.Contains(earlier, path))
		if err == nil {
			written = append(written, path)
		} else if d.Path == "" && errors.Is(err, fs.ErrExist) {
			return nil
		}
		return err
	}
	if err := write(target.Path, f.Input); err != nil {
		return "", err
	}
	var err error
	if f.HasExpected && len(f.Votes) == 0 {
		err = write(target.answerPath(), f.Expected)
	} else if d.Force && d.Path != "" {
		// The old answer would pass for that of the new input.
		_ = os.Remove(target.answerPath())
	}
	for _, path := range earlier {
		if !slices.Contains(written, path) {
			_ = os.Remove(path)
		}
	}
	d.written = written
	return target.Path, err
}
