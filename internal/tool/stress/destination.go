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
		return os.MkdirAll(cmp.Or(d.Dir, "."), 0o777)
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
	var files []atomicfile.File
	add := func(path string, data []byte) {
		replace := d.Force && d.Path != "" || slices.Contains(earlier, path)
		// A name that comes from the content may have been saved by another run.
		if replace || d.Path != "" || atomicfile.Vacant(path) == nil {
			files = append(files, atomicfile.File{Path: path, Data: data, Replace: replace})
			written = append(written, path)
		}
	}
	add(target.Path, f.Input)
	trusted := f.HasExpected && len(f.Votes) == 0
	if trusted {
		add(target.answerPath(), f.Expected)
	}
	if err := atomicfile.WriteAll(files...); err != nil && (d.Path != "" || !errors.Is(err, fs.ErrExist)) {
		return "", err
	}
	if !trusted && d.Force && d.Path != "" {
		// The old answer would pass for that of the new input.
		_ = os.Remove(target.answerPath())
	}
	for _, path := range earlier {
		if !slices.Contains(written, path) {
			_ = os.Remove(path)
		}
	}
	d.written = written
	return target.Path, nil
}
