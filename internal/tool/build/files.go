package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// A Kind says where a test comes from.
type Kind int

// The kinds, in the order of the manifest.
const (
	Sample Kind = iota
	HandMade
	Generated
	Planned
)

func (k Kind) String() string { return [...]string{"sample", "hand-made", "generated", "planned"}[k] }

// A Test is a valid input. Its files are in the folder, or else staged.
type Test struct {
	suite.Test
	Kind Kind

	// given is the answer that the setter wrote, or nil, and givenIn is where.
	given   []byte
	givenIn string

	inputPath, answerPath string
}

func (b *builder) readManifest(context.Context) error {
	m, err := suite.ReadManifest(b.update.Path(suite.ManifestName))
	if err == nil {
		b.earlier, b.update.Earlier = m, m.Files()
	} else if !errors.Is(err, fs.ErrNotExist) && !b.Replan {
		return fmt.Errorf("%w\nrestore it, or pass --replan to plan new tests", err)
	}
	return nil
}

// newName returns the name of an input that no other has, even where case is ignored.
func (b *builder) newName(stem string) string {
	name := stem + ".in"
	for n := 2; b.names[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d.in", stem, n)
	}
	b.names[strings.ToLower(name)] = true
	return name
}

// largeFile is the size from which one of ccfg's own files is taken to be unchanged if its size and time are.
// Reading them all would be most of the cost of a build that has nothing to do.
const largeFile = 128 << 10

// stampOf returns the key of a large file's digest, or "".
func stampOf(name, path string) string {
	info, err := os.Stat(path)
	if err != nil || info.Size() < largeFile {
		return ""
	}
	return keyOf("file", name, info.Size(), info.ModTime().UnixNano())
}

// inPlace returns the path of the folder's file if that has the digest, and else "".
func (b *builder) inPlace(name, digest string) string {
	path := b.update.Path(name)
	read := func() (string, error) { return folder.DigestOf(path), nil }
	var found string
	if stamp := stampOf(name, path); stamp != "" {
		found, _ = remember(b.cache, stamp, read)
	} else {
		found, _ = read()
	}
	if found != digest || digest == folder.Unknown {
		return ""
	}
	return path
}

// store stages a file unless the folder has it already, and returns where to read it.
func (b *builder) store(name string, data []byte) (path, digest string, err error) {
	digest = folder.Digest(data)
	if path = b.inPlace(name, digest); path != "" {
		return path, digest, nil
	}
	path, err = b.update.StagedPath(name), b.update.Write(name, data)
	if stamp := stampOf(name, path); stamp != "" && err == nil {
		note(b.cache, stamp, digest)
	}
	return path, digest, err
}

func (b *builder) read(t *Test) (input, answer []byte, err error) {
	if input, err = os.ReadFile(t.inputPath); err == nil {
		answer, err = os.ReadFile(t.answerPath)
	}
	return input, answer, err
}

// commit comes before the solutions are judged, and after each search, so that an interrupted build keeps its tests.
func (b *builder) commit(ctx context.Context) error {
	m := &suite.Manifest{
		SamplerVersion: b.version, Grammar: b.grammarFromTests(), Source: b.Grammar.String(),
		Seed: b.Seed, Count: b.Count, MaxBytes: b.MaxBytes,
	}
	hasChanged := b.earlier == nil
	for _, t := range b.tests {
		m.Tests = append(m.Tests, t.Test)
		for _, name := range []string{t.Name, t.AnswerName()} {
			if b.update.Has(name) {
				hasChanged = true
			} else {
				b.update.Keep(name)
			}
		}
	}
	b.result.Tests = b.tests
	b.warnOfStrays()
	text, err := m.Encode()
	if err != nil {
		return err
	}
	if !hasChanged {
		if earlier, _ := b.earlier.Encode(); bytes.Equal(text, earlier) {
			return nil
		}
	}
	if err := b.update.Write(suite.ManifestName, text); err != nil {
		return err
	}
	warnings, err := b.update.Commit(ctx)
	if b.warn(warnings...); err != nil {
		return err
	}
	for _, t := range b.tests {
		t.inputPath, t.answerPath = b.update.Path(t.Name), b.update.Path(t.AnswerName())
	}
	b.update.Close()
	next, err := folder.Begin(b.result.Dir, true)
	if err == nil {
		b.update, b.earlier, next.Earlier = next, m, m.Files()
	}
	return err
}

// warnOfStrays names the inputs that someone has put among the tests.
func (b *builder) warnOfStrays() {
	b.update.Shared = true // or it would name each file that needs no change
	var strays []string
	found, _ := testset.List(b.result.Dir) // there may be none yet
	for _, t := range found {
		name := t.Name + ".in"
		_, wasOurs := b.update.Earlier[name]
		if !wasOurs && !b.names[strings.ToLower(name)] && !strings.HasPrefix(name, folder.KeptDir+"/") {
			strays = append(strays, t.InputPath)
		}
	}
	if strays != nil {
		b.warnf("these are no part of the build, and are left as they are; to have them run, "+
			"move them out and list them under tests: %s", folder.List(strays))
	}
}

func (b *builder) grammarFromTests() string {
	grammar, _ := filepath.Abs(b.File.Grammar.Value) // Rel fails if either did
	dir, _ := filepath.Abs(b.result.Dir)
	path, _ := filepath.Rel(dir, grammar)
	return filepath.ToSlash(path)
}
