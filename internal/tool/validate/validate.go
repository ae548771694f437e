// Package validate gives a verdict on each of some files, mends their spacing, and
// finds what the valid ones reach together.
package validate

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// Options say how files are judged. The zero value is strict, and only reads.
type Options struct {
	Lenient bool
	// Fix rewrites each file that only Lenient would accept.
	Fix bool
	// Coverage lets Result.Reach be called. It does not go with Fix.
	Coverage bool
	Jobs     int
	// Stdin is the file "-", and Fix writes its strict spelling to Stdout.
	Stdin  io.Reader
	Stdout io.Writer
}

// A Verdict is what was decided about an input.
type Verdict string

// The verdicts.
const (
	Valid     Verdict = "valid"
	Invalid   Verdict = "invalid"
	Undecided Verdict = "undecided"
)

// An Outcome is the result for one file. Its JSON keys are fixed.
type Outcome struct {
	File    string  `json:"file"`
	Verdict Verdict `json:"verdict"`
	Line    int     `json:"line"`
	Column  int     `json:"column"`
	Message string  `json:"message"`
	Fixed   bool    `json:"fixed,omitempty"`

	// Err is why there is no verdict, such as a file that cannot be read.
	Err error `json:"-"`

	hits coverage.Hits
}

func outcomeOf(file string, err error) Outcome {
	rejection, ok := errors.AsType[*match.Error](err)
	switch {
	case err == nil:
		return Outcome{File: file, Verdict: Valid}
	case !ok:
		return Outcome{File: file, Err: err}
	}
	o := Outcome{File: file, Verdict: Invalid, Line: rejection.Line, Column: rejection.Column}
	o.Message = rejection.Message
	if rejection.Undecided {
		o.Verdict = Undecided
	} else if rejection.Spacing {
		o.Message += " (--lenient forgives this, and --fix mends it)"
	}
	return o
}

// Expand returns the paths, with the inputs of its tests in place of each folder.
// What a folder holds that cannot be read has its outcome already.
func Expand(paths []string) (files []string, unreadable []Outcome, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		tests, err := testset.List(path)
		if err != nil {
			return nil, nil, err
		}
		for _, test := range tests {
			if test.Err != nil {
				unreadable = append(unreadable, outcomeOf(test.InputPath, test.Err))
			} else {
				files = append(files, test.InputPath)
			}
		}
	}
	return files, unreadable, nil
}

// A Result holds the outcomes in the order of the files.
type Result struct {
	Outcomes []Outcome

	grammar *core.Grammar
	targets *coverage.Map
}

// Files judges each file. If ctx ends, it returns that error with the outcomes so far.
func Files(ctx context.Context, g *core.Grammar, files []string, o Options) (*Result, error) {
	r := &Result{grammar: g}
	if o.Coverage {
		r.targets = coverage.New(g)
	}
	var bar *progress.Bar
	if len(files) > 1 {
		bar = progress.Start("validating", len(files))
		defer bar.Done()
	}
	judge := func(ctx context.Context, file string) (Outcome, error) {
		if !o.Coverage {
			return File(ctx, g, file, o, nil), ctx.Err()
		}
		var summary reach.Summary
		outcome := File(ctx, g, file, o, &summary)
		outcome.hits = r.targets.Hits(&summary)
		return outcome, ctx.Err()
	}
	record := func(_ string, outcome Outcome) error {
		r.Outcomes = append(r.Outcomes, outcome)
		bar.Add(1)
		return nil
	}
	return r, parallel.Ordered(ctx, min(o.Jobs, len(files)), slices.Values(files), judge, record)
}

// Reach returns what the valid files reach together. It searches for inputs that
// reach the rest, to tell what is missed from what is unreachable.
func (r *Result) Reach(ctx context.Context) (suite.Reach, error) {
	hits := r.targets.NewHits()
	for _, outcome := range r.Outcomes {
		if outcome.Verdict == Valid {
			hits.Add(outcome.hits)
		}
	}
	return suite.ReachOf(ctx, r.grammar, r.targets, hits)
}

// Repeats warns of valid files with the same content. It reads again only those of equal size.
func (r *Result) Repeats(ctx context.Context) ([]string, error) {
	var files []string
	infos, ofSize := map[string]fs.FileInfo{}, map[int64]int{}
	for _, o := range r.Outcomes {
		// A link is how a package shares a test on purpose.
		info, err := os.Lstat(o.File)
		if err == nil && o.Verdict == Valid && o.File != "-" && info.Mode().IsRegular() && infos[o.File] == nil {
			files, infos[o.File] = append(files, o.File), info
			ofSize[info.Size()]++
		}
	}
	var inputs suspect.Inputs
	for _, file := range files {
		if ctx.Err() == nil && ofSize[infos[file].Size()] > 1 {
			if digest := folder.DigestOf(file); digest != folder.Unknown {
				inputs.Add(file, digest)
			}
		}
	}
	return inputs.Warnings(), ctx.Err()
}

// File judges one file. Without Fix, summary is as Reach in match.Options; it may be nil.
func File(ctx context.Context, g *core.Grammar, file string, o Options, summary *reach.Summary) Outcome {
	in := io.NopCloser(o.Stdin)
	if file != "-" {
		var err error
		if in, err = os.Open(file); err != nil {
			return outcomeOf(file, err)
		}
	}
	if !o.Fix && (!o.Lenient || summary == nil) {
		defer func() { _ = in.Close() }()
		return outcomeOf(file, match.Run(ctx, g.Program(), in, match.Options{Lenient: o.Lenient, Reach: summary}))
	}
	data, err := io.ReadAll(in)
	_ = in.Close() // Windows does not replace a file that is open
	if err != nil {
		return outcomeOf(file, err)
	}
	fixed, err := match.Fix(ctx, g.Program(), data)
	if !o.Fix {
		// The summary is of the nearest reading, which a lenient run need not take.
		if err == nil {
			err = match.Run(ctx, g.Program(), bytes.NewReader(fixed), match.Options{Reach: summary})
		}
		return outcomeOf(file, err)
	}
	changed := err == nil && !bytes.Equal(fixed, data)
	if err == nil && file == "-" {
		_, err = o.Stdout.Write(fixed)
	} else if changed {
		err = atomicfile.WriteBytes(file, fixed, true)
	}
	outcome := outcomeOf(file, err)
	outcome.Fixed = changed && err == nil
	return outcome
}
