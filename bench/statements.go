package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

var (
	statementsDir = flag.String("statements", "",
		"a `folder` of SOURCE/PROBLEM/statement.*, each with any data/sample/*.in and data/secret/**.in")
	detailsFile = flag.String("details", "", "a `file` for a line of JSON on each statement")
)

// A translation is what the rules engine made of one statement.
type translation struct {
	Problem  string   `json:"problem"`
	Grammar  string   `json:"grammar"`
	Fault    string   `json:"fault"` // why it is not verified
	Warnings []string `json:"warnings"`
	Tests    int      `json:"tests"`
	Rejected string   `json:"rejected"` // the first official test that it rejects, and why
	Seconds  float64  `json:"seconds"`
}

func benchStatements(b *bench) error {
	sources, _ := filepath.Glob(filepath.Join(*statementsDir, "*"))
	if *statementsDir == "" || sources == nil {
		return errors.New("needs -statements FOLDER, with a folder in it for each source")
	}
	var details bytes.Buffer
	slowest := 0.0
	b.row("source", "statements", "verified", "%", "with no warning", "with tests", "accept them all", "slowest")
	for _, source := range sources {
		paths, _ := filepath.Glob(filepath.Join(source, "*", "statement.*"))
		var verified, silent, tested, accepting int
		longest := 0.0
		for _, path := range paths {
			t, err := b.translate(path)
			if err == nil {
				err = json.NewEncoder(&details).Encode(t)
			}
			if err != nil {
				return err
			}
			longest = max(longest, t.Seconds)
			if t.Fault != "" {
				continue
			}
			verified++
			if len(t.Warnings) == 0 {
				silent++
			}
			if t.Tests > 0 {
				tested++
			}
			if t.Tests > 0 && t.Rejected == "" {
				accepting++
			}
		}
		share := 100 * float64(verified) / float64(max(1, len(paths)))
		b.row(filepath.Base(source), len(paths), verified, share, silent, tested, accepting,
			time.Duration(longest*float64(time.Second)))
		slowest = max(slowest, longest)
	}
	b.require(slowest <= 1, "no statement takes over a second")
	if *detailsFile == "" {
		return nil
	}
	return os.WriteFile(*detailsFile, details.Bytes(), 0o666)
}

// translate gives the engine a statement and its samples, and tries the grammar on the secret tests.
func (b *bench) translate(path string) (translation, error) {
	dir := filepath.Dir(path)
	t := translation{Problem: filepath.Base(filepath.Dir(dir)) + "/" + filepath.Base(dir)}
	text, err := os.ReadFile(path)
	if err != nil {
		return t, err
	}
	options := translator.Options{Engine: translator.Rules}
	if err := eachInput(filepath.Join(dir, "data", "sample"), func(_ string, input []byte) {
		options.Samples = append(options.Samples, string(input))
	}); err != nil {
		return t, err
	}

	var result *translator.Result
	const worthRepeating = 0.25 // seconds; other load on the machine only ever adds
	for run := 0; run == 0 || run < b.repeat && t.Seconds > worthRepeating; run++ {
		start := time.Now()
		result, err = translator.Translate(context.Background(), string(text), options)
		if seconds := time.Since(start).Seconds(); run == 0 || seconds < t.Seconds {
			t.Seconds = seconds
		}
	}
	if result != nil {
		t.Grammar, t.Warnings = result.Source, append(result.Unparsed, result.Warnings...)
	}
	if err != nil {
		t.Fault = err.Error()
		return t, nil
	}
	return t, t.tryTests(result.Grammar, filepath.Join(dir, "data", "secret"))
}

// tryTests forgives spacing, since archives often hold trailing spaces.
func (t *translation) tryTests(g *core.Grammar, dir string) error {
	return eachInput(dir, func(name string, input []byte) {
		if t.Tests++; t.Rejected != "" {
			return
		}
		err := match.Run(context.Background(), g.Program(), bytes.NewReader(input), match.Options{Lenient: true})
		if err != nil {
			t.Rejected = fmt.Sprintf("%s: %v", name, err)
		}
	})
}

// eachInput visits the .in files under dir, which may be absent.
func eachInput(dir string, visit func(name string, input []byte)) error {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".in") {
			return err
		}
		input, err := os.ReadFile(path)
		if err == nil {
			visit(entry.Name(), input)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
