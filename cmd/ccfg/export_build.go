package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/build"
	"github.com/ccfg-lang/ccfg-go/internal/tool/kattis"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// A package from a problem file has the tests of its build.

// checkProblemFile also settles the flags that have other defaults there.
func (c *exportCmd) checkProblemFile() error {
	c.Seed = cmp.Or(c.Seed, new(seedValue(buildSeed)))
	if c.Out == "" {
		here, _ := os.Getwd()
		name := strings.ReplaceAll(suite.Slug(cmp.Or(c.Name, filepath.Base(here))), "-", "")
		if name == "" || name == build.TestsDir {
			name = "package"
		}
		c.Out, c.Force = filepath.Join(build.Dir, name), true
	}
	if c.typed["solution"] {
		return nil
	}
	return c.file.CheckFiles()
}

// takeBuild gives the package its tests, which last until remove is called.
func (c *exportCmd) takeBuild(ctx context.Context, p *kattis.Problem, k kattis.Options) (remove func(), err error) {
	o := build.Options{
		File: c.file, Statement: p.Statement, Judging: p.Judging, Dir: build.Dir, Log: note,
		Seed: k.Seed, Count: k.Count, MaxBytes: k.MaxBytes,
	}
	remove = func() {}
	if o.Grammar, err = p.Grammar.Constrain(c.Subtask, c.Where); err != nil {
		return remove, err
	}
	// Flags that make it another problem leave the file's build alone.
	others := strings.Fields("seed count max-bytes where subtask solution wrong sample statement points")
	if slices.ContainsFunc(others, func(flag string) bool { return c.typed[flag] }) {
		o.File = c.file.With(c.Solution, c.Wrong, c.Sample, c.Points)
		dir, removeDir, err := tidy.TempDir("", "ccfg-build-")
		if err != nil {
			return remove, err
		}
		o.Dir, remove = dir, removeDir
	}
	result, err := build.Run(ctx, o)
	if err != nil {
		return remove, err
	}
	if !result.OK() {
		summary := result.Summary("")
		printFaults(summary)
		for _, row := range summary.Rows {
			if row.Surprise != "" {
				notePrintable("warning: " + row.Surprise)
			}
		}
	}
	if result.Withheld {
		return remove, errors.New("the build fails, so nothing was exported")
	}
	// The shortest come first, as in the build, so that a solution with two faults shows the judge the same one.
	byLength := func(a, b *build.Test) int { return cmp.Compare(a.Bytes, b.Bytes) }
	for _, t := range slices.SortedStableFunc(slices.Values(result.Tests), byLength) {
		if t.Kind != build.Sample {
			input, answer := filepath.Join(result.Dir, t.Name), filepath.Join(result.Dir, t.AnswerName())
			p.Secret = append(p.Secret, kattis.Secret{Input: input, Answer: answer, Subtask: t.Subtask})
		}
	}
	return remove, nil
}

// otherVerdicts warns of each solution that the package files under another verdict than it expects.
func (c *exportCmd) otherVerdicts(results []kattis.Result) (warnings []string) {
	for _, r := range results {
		for _, s := range c.file.Solutions {
			expected := s.Expected.Verdict
			if s.Program.Value == r.File && expected != runner.OK && r.Verdict != runner.OK && r.Verdict != expected {
				warnings = append(warnings, fmt.Sprintf("%s should get the verdict %v, but a judge first meets %s, "+
					"where it gets %v", r.File, expected, r.Test, r.Verdict))
			}
		}
	}
	return warnings
}
