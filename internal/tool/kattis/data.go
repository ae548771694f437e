package kattis

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// A test is an input with its answer. Its name has no extension.
type test struct {
	name          string
	input, answer []byte
}

// A sample is an input that a person wrote, perhaps with its answer.
type sample struct{ origin, input, answer string }

func (e *exporter) writeSamples(ctx context.Context) error {
	samples, err := e.samples(ctx)
	if err != nil {
		return err
	}
	for _, s := range samples {
		input, err := match.Fix(ctx, e.Grammar.Program(), []byte(s.input))
		if err != nil {
			return fmt.Errorf("%s does not fit the grammar: %w", s.origin, err)
		}
		if e.written[sha256.Sum256(input)] {
			continue
		}
		t, err := e.solve(ctx, path.Join(sampleDir, numbered(e.SampleTests, len(samples), "")), input)
		if err != nil {
			return err
		}
		if s.answer != "" {
			if difference, err := e.Comparer.Compare(ctx, input, t.answer, []byte(s.answer)); err != nil {
				return err
			} else if difference != "" {
				return fmt.Errorf("%s disagrees with %s: %s", e.Solutions[0].Name, s.origin, difference)
			}
		}
		e.SampleTests++
		if err := e.writeTest(t); err != nil {
			return err
		}
	}
	return nil
}

// samples returns the user's, or else a small drawn one.
func (e *exporter) samples(ctx context.Context) ([]sample, error) {
	var samples []sample
	for i, example := range statement.Parse(e.Statement.Text).Examples {
		samples = append(samples, sample{fmt.Sprintf("example %d of %s", i+1, e.Statement.Path), example.Input, example.Output})
	}
	for _, file := range e.Samples {
		samples = append(samples, sample{origin: file.Path, input: file.Text})
	}
	if len(samples) > 0 {
		return samples, nil
	}
	input, err := recipe.Recipe{Seed: e.Seed, Size: draw.Small, Values: draw.Small}.Draw(ctx, e.Grammar)
	return []sample{{origin: "a drawn sample", input: string(input)}}, err
}

func (e *exporter) writeSecret(ctx context.Context, groups []group) error {
	plan, err := e.plan(ctx, e.Grammar)
	if err != nil {
		return err
	}
	e.Warnings = append(e.Warnings, plan.Warnings...)
	for _, g := range groups {
		folder := plan.Folders[slices.IndexFunc(plan.Folders, func(f *suite.Folder) bool { return f.Subtask == g.subtask })]
		// One plan gives each input to one group, but a group that scores must stand alone.
		if len(e.Points) > 0 && g.subtask != "" {
			alone, err := e.plan(ctx, folder.Grammar)
			if err != nil {
				return err
			}
			folder = alone.Folders[0]
		}
		if err := e.writeGroup(ctx, g.dir, folder); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) plan(ctx context.Context, g *core.Grammar) (*suite.Suite, error) {
	return suite.Plan(ctx, g, suite.Options{
		Seed: e.Seed, Count: e.Count, MaxBytes: e.MaxBytes, Jobs: e.Jobs,
		Progress: func(label string) { e.Progress("planning " + label) },
	})
}

func (e *exporter) writeGroup(ctx context.Context, dir string, folder *suite.Folder) error {
	// Kattis warns of an input that repeats a sample.
	mayDrop := len(folder.Tests) - 1
	if len(e.Points) > 0 {
		mayDrop = 0
	}
	return parallel.Ordered(ctx, e.Jobs, slices.Values(folder.Tests),
		func(ctx context.Context, planned suite.Test) (test, error) {
			input, err := planned.Input(ctx, folder.Grammar)
			if err != nil {
				return test{}, err
			}
			return e.solve(ctx, path.Join(dir, strings.TrimSuffix(path.Base(planned.Name), ".in")), input)
		},
		func(_ suite.Test, t test) error {
			if mayDrop > 0 && e.written[sha256.Sum256(t.input)] {
				mayDrop--
				return nil
			}
			e.Tests++
			return e.writeTest(t)
		})
}

// solve gets the first solution's answer, and requires every solution to be accepted.
func (e *exporter) solve(ctx context.Context, name string, input []byte) (test, error) {
	t := test{name: name, input: input}
	for i, solution := range e.Solutions {
		result, err := solution.Run(ctx, input, e.Limits)
		if i == 0 {
			t.answer = tidy(result.Output)
		}
		if err == nil {
			result, err = e.Comparer.Grade(ctx, input, result, t.answer)
		}
		if err != nil {
			return test{}, err
		}
		if result.Verdict != runner.OK {
			return test{}, fmt.Errorf("%s fails on %s, so nothing was exported; ccfg stress can find a small such input\n%s", solution.Name, name, result.Report())
		}
	}
	return t, nil
}

// tidy gives an answer the line ends that judges require, and no trailing spaces.
func tidy(output []byte) []byte {
	var answer []byte
	for line := range bytes.Lines(output) {
		answer = append(append(answer, bytes.TrimRight(line, " \t\r\n")...), '\n')
	}
	return answer
}

func (e *exporter) writeTest(t test) error {
	e.Progress(t.name)
	e.written[sha256.Sum256(t.input)] = true
	e.longestAnswer = max(e.longestAnswer, len(t.answer))
	if err := e.stage.write(t.name+".in", t.input); err != nil {
		return err
	}
	return e.stage.write(t.name+".ans", t.answer)
}

// writeInvalid writes a near miss of each kind, where the format has a place for them.
func (e *exporter) writeInvalid(ctx context.Context) error {
	if e.Format != V2025 {
		return nil
	}
	e.Progress(invalidDir)
	misses, err := nearmiss.New(e.Grammar, recipe.Recipe{Seed: e.Seed, MaxBytes: e.MaxBytes})
	if err != nil {
		return err
	}
	e.Invalid = misses.Kinds()
	for k := range e.Invalid {
		miss, err := misses.Miss(ctx, k)
		if err != nil {
			return err
		}
		if err := e.stage.write(path.Join(invalidDir, numbered(k, e.Invalid, suite.Slug(miss.Breaks))+".in"), miss.Input); err != nil {
			return err
		}
	}
	return nil
}
