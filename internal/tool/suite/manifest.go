package suite

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// ManifestName is the name of the manifest in a suite's folder.
const ManifestName = "manifest.json"

// Manifest records a suite.
type Manifest struct {
	// SamplerVersion changes whenever the same recipe may give other bytes.
	SamplerVersion int `json:"sampler_version"`
	// Grammar is the path of the grammar from the manifest's folder, with slashes.
	Grammar string `json:"grammar"`
	// Source is its text, for when that file is not there.
	Source  string   `json:"source"`
	Where   []string `json:"where,omitempty"`
	Subtask string   `json:"subtask,omitempty"`
	Seed    uint64   `json:"seed"`
	// Count and MaxBytes are those of Options. They tell `ccfg build` whether the plan still stands.
	Count    int    `json:"count,omitempty"`
	MaxBytes int64  `json:"max_bytes,omitempty"`
	Tests    []Test `json:"tests"`
}

// Test is one input of a suite.
type Test struct {
	Name    string `json:"name"` // its path in the suite's folder, with slashes
	Subtask string `json:"subtask,omitempty"`
	// Subtasks are all those in which it counts, since it meets their constraints.
	Subtasks []string `json:"subtasks,omitempty"`
	// From is the file or the command of a test that the setter supplies.
	From string `json:"from,omitempty"`
	// A test has a recipe, or else stands in the manifest itself, unless it is a long one with From.
	*recipe.Recipe
	Literal
	// Flags repeat the recipe for a reader; they are not read back.
	Flags        []string `json:"flags"`
	Bytes        int64    `json:"bytes"`
	SHA256       string   `json:"sha256"`
	AnswerSHA256 string   `json:"answer_sha256,omitempty"`

	// The plan may still hold these.
	input  []byte
	answer *answer
}

// Input returns the test's bytes, given the grammar of its folder.
func (t Test) Input(ctx context.Context, g *core.Grammar) ([]byte, error) {
	switch {
	case t.input != nil:
		return t.input, nil
	case t.Recipe != nil:
		return t.Draw(ctx, g)
	case t.Text == nil && t.Gzip == nil:
		return nil, fmt.Errorf("it is too long for the manifest, and ccfg build takes it from %s", t.From)
	}
	input, err := t.bytes()
	if err == nil {
		// The grammar may have changed since.
		err = match.Run(ctx, g.Program(), bytes.NewReader(input), match.Options{})
	}
	return input, err
}

// Literal is an input that no recipe gives: a sample, or one that was edited or grown.
type Literal struct {
	Text *string `json:"text,omitempty"`
	Gzip []byte  `json:"gzip,omitempty"`
}

const (
	mostTextBytes = 4 << 10
	// mostPackedBytes bounds what a test that the search has made may add to a manifest.
	mostPackedBytes = 96 << 10
)

// LiteralOf packs an input, unless it is short text.
func LiteralOf(input []byte) Literal {
	if len(input) <= mostTextBytes && utf8.Valid(input) {
		return Literal{Text: new(string(input))}
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(input) // a Buffer takes everything
	_ = w.Close()
	return Literal{Gzip: packed.Bytes()}
}

func (l Literal) bytes() ([]byte, error) {
	if l.Text != nil {
		return []byte(*l.Text), nil
	}
	r, err := gzip.NewReader(bytes.NewReader(l.Gzip))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, draw.DefaultMaxBytes))
}

// plan says in words where the test comes from.
func (t Test) plan() string {
	if t.Recipe == nil {
		return "kept in the manifest"
	}
	return t.String()
}

// AnswerName is the path of its answer in the suite's folder.
func (t Test) AnswerName() string { return folder.Answers(t.Name)[0] }

// Files lists what was written with the manifest. One that was edited encodes to other bytes.
func (m *Manifest) Files() folder.Record {
	text, _ := m.Encode()
	files := folder.Record{ManifestName: folder.Digest(text)}
	for _, t := range m.Tests {
		if files[t.Name] = t.SHA256; t.AnswerSHA256 != "" {
			files[t.AnswerName()] = t.AnswerSHA256
		}
	}
	return files
}

func (m *Manifest) hasAnswers() bool {
	return slices.ContainsFunc(m.Tests, func(t Test) bool { return t.AnswerSHA256 != "" })
}

// ReadManifest reads and checks a manifest.
func ReadManifest(path string) (*Manifest, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := &Manifest{}
	text, err := textfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(text), m)
	}
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not the manifest of a suite: %w", path, err)
	}
	for _, t := range m.Tests {
		if t.Recipe != nil {
			t.Version = min(max(m.SamplerVersion, 1), draw.Version)
		}
	}
	return m, nil
}

func (m *Manifest) check() error {
	if len(m.Tests) == 0 {
		return errors.New("it lists no tests")
	}
	seen := map[string]bool{}
	for _, t := range m.Tests {
		if !filepath.IsLocal(filepath.FromSlash(t.Name)) || !strings.HasSuffix(t.Name, ".in") {
			return fmt.Errorf("%q is not the name of an .in file inside the suite's folder", t.Name)
		}
		if t.Recipe == nil && t.Text == nil && t.Gzip == nil && t.From == "" {
			return fmt.Errorf("%s has neither a seed nor a text", t.Name)
		}
		if seen[t.Name] {
			return fmt.Errorf("it lists %s twice", t.Name)
		}
		seen[t.Name] = true
	}
	return nil
}

// Encode returns the text of the manifest.
func (m *Manifest) Encode() ([]byte, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(m)
	return []byte(text.String()), err
}
