package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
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
	Tests   []Test   `json:"tests"`
}

// Test is one input of a suite.
type Test struct {
	Name    string `json:"name"` // its path in the suite's folder, with slashes
	Subtask string `json:"subtask,omitempty"`
	// Subtasks are all those in which it counts, since it meets their constraints.
	Subtasks []string `json:"subtasks,omitempty"`
	recipe.Recipe
	// Flags repeat the recipe for a reader; they are not read back.
	Flags        []string `json:"flags"`
	Bytes        int64    `json:"bytes"`
	SHA256       string   `json:"sha256"`
	AnswerSHA256 string   `json:"answer_sha256,omitempty"`

	input []byte // if the plan still holds it
}

// Input returns the test's bytes, given the grammar of its folder.
func (t Test) Input(ctx context.Context, g *core.Grammar) ([]byte, error) {
	if t.input != nil {
		return t.input, nil
	}
	return t.Draw(ctx, g)
}

func (t Test) answerName() string { return folder.Answers(t.Name)[0] }

// files lists what was written with the manifest. One that was edited encodes to other bytes.
func (m *Manifest) files() folder.Record {
	text, _ := m.Encode()
	files := folder.Record{ManifestName: folder.Digest(text)}
	for _, t := range m.Tests {
		if files[t.Name] = t.SHA256; t.AnswerSHA256 != "" {
			files[t.answerName()] = t.AnswerSHA256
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
	for i := range m.Tests {
		m.Tests[i].Version = min(max(m.SamplerVersion, 1), draw.Version)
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
