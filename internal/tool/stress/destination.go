package stress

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
)

// A Destination is where a failing input goes: the path that the user gave, or
// else a name made from the content, which can never replace another failure.
type Destination struct {
	Path  string
	Force bool   // overwrite Path
	Dir   string // for a name made from the content

	stem string // of such a name; "failure" by default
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

// save writes the input, and beside it the answer if that is trusted.
func (d Destination) save(f *Finding) (string, error) {
	named := d.Path != ""
	if !named {
		sum := sha256.Sum256(f.Input)
		d.Path, d.Force = filepath.Join(d.Dir, fmt.Sprintf("%s-%x.in", cmp.Or(d.stem, "failure"), sum[:4])), false
	}
	write := func(path string, data []byte) error {
		if err := atomicfile.WriteBytes(path, data, d.Force); named || !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	if err := write(d.Path, f.Input); err != nil {
		return "", err
	}
	if f.HasExpected && len(f.Votes) == 0 {
		return d.Path, write(d.answerPath(), f.Expected)
	}
	if d.Force {
		// The old answer would pass for that of the new input.
		_ = os.Remove(d.answerPath())
	}
	return d.Path, nil
}
