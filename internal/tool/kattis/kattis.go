// Package kattis writes a problem package in the format of Kattis, DOMjudge and
// BAPCtools. Nothing in a package needs ccfg to be installed.
package kattis

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// A Format is a version of the problem package format.
type Format string

// Kattis takes the first, and BAPCtools the second.
const (
	Legacy Format = "legacy"
	V2025  Format = "2025-09"
)

// A layout holds the names that differ between the formats.
type layout struct{ statement, checker, groupFile string }

func (f Format) layout() layout {
	if f == V2025 {
		return layout{"statement/problem.en.tex", "output_validator", "test_group.yaml"}
	}
	return layout{"problem_statement/problem.en.tex", "output_validators/checker", "testdata.yaml"}
}

// A Problem is what goes into a package.
type Problem struct {
	Grammar *core.Grammar
	// Name defaults to the statement's title, and then to the folder's name.
	Name string
	// Statement may be zero. Its examples become samples, as Samples do.
	Statement textfile.File
	Samples   []textfile.File
	// Solutions are accepted programs, at least one. The first gives the answers.
	Solutions []*runner.Program
	Comparer  compare.Comparer
	// Limits are written into the package where they are not zero.
	Limits runner.Limits
	// Points, by the name of a subtask or FullGroup, make it a scoring problem.
	Points map[string]int
}

// FullGroup names the group of tests that no subtask constrains.
const FullGroup = "full"

// Options say how a package is made.
type Options struct {
	Format Format
	Seed   uint64
	// Count is the number of tests in each group. Zero leaves it to the plan.
	Count    int
	MaxBytes int64
	Jobs     int
	// Replace allows an earlier export to be overwritten.
	Replace bool
	// Progress is told what is being done.
	Progress func(step string)
}

// A Summary says what was written.
type Summary struct {
	SampleTests int      `json:"samples"`
	Tests       int      `json:"tests"`
	Invalid     int      `json:"invalid"`
	Warnings    []string `json:"warnings"`
}

// An exporter holds one export while it is staged.
type exporter struct {
	Problem
	Options
	Summary
	stage         *stage
	longestAnswer int
	// written holds the digest of each input so far.
	written map[[sha256.Size]byte]bool
}

// Export writes a package into dir. It changes nothing there until every test
// has its answer.
func Export(ctx context.Context, dir string, p Problem, o Options) (Summary, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Summary{}, err
	}
	e := &exporter{Problem: p, Options: o, Summary: Summary{Warnings: []string{}}, written: map[[sha256.Size]byte]bool{}}
	if strings.Trim(filepath.Base(dir), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		e.warn("judges need the folder's name to be lower-case letters and digits; rename %s", filepath.Base(dir))
	}
	if e.stage, err = newStage(dir, o.Replace); err != nil {
		return Summary{}, err
	}
	defer os.RemoveAll(e.stage.dir) //nolint:errcheck // it holds nothing of the user's

	// What can fail quickly comes before the tests.
	groups, err := e.groups()
	if err != nil {
		return Summary{}, err
	}
	for _, step := range []func() error{
		e.writeValidator,
		e.writeStatement,
		e.writePrograms,
		func() error { return e.writeSamples(ctx) },
		func() error { return e.writeSecret(ctx, groups) },
		func() error { return e.writeInvalid(ctx) },
		func() error { return e.writeMetadata(groups) },
		e.stage.commit,
	} {
		if err := step(); err != nil {
			return Summary{}, err
		}
	}
	return e.Summary, nil
}

func (e *exporter) warn(format string, args ...any) {
	e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...))
}
