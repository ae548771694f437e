package stress

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// A Session takes a tester from its inputs to a finding that is shrunk and saved.
type Session struct {
	Grammar     *core.Grammar
	Tester      *Tester
	Destination Destination
	// Keep, if set, is a folder of tests that gets the finding too.
	Keep string
	// Statement has words for the guided search to try.
	Statement string
	// ShrinkTime is the longest that shrinking may take. With 0, a finding is only confirmed.
	ShrinkTime time.Duration
	// Log is told of what was left out. A message may quote a program's output.
	Log func(message string)
	// Dropped are the variants that take no part.
	Dropped []Dropped
}

// An Outcome is how a session ended. It also counts beside an error, since a finding
// is kept even if shrinking it was cut short.
type Outcome struct {
	Report
	// File holds the finding, or the input of a *JudgeError. It is "" if nothing was saved.
	File string
	// Kept is its copy in the folder Keep.
	Kept string
}

// Search tries the known tests, and then the plan's cases.
func (s *Session) Search(ctx context.Context, known []Known, plan Plan, budget Budget) (Outcome, error) {
	aims, warnings, err := recipe.AimsOf(s.Grammar, plan.Base, s.Tester.Oracle == Reference)
	if err != nil {
		return s.conclude(ctx, Report{}, err)
	}
	for _, warning := range warnings {
		s.logf("warning: %s", warning)
	}
	known, plan.Aims, budget.Aim = s.tidied(ctx, known), aims, aims.Only
	if budget.Runs == 0 && budget.Start == 0 && plan.isFree() {
		budget.Guidance = &Guidance{Plan: plan, Texts: []string{s.Statement}, Log: s.Log}
		for _, test := range known {
			if !test.Invalid && len(test.Input) < costly {
				budget.Guidance.Samples = append(budget.Guidance.Samples, test.Input)
			}
		}
	}
	f, err := s.tryKnown(ctx, known)
	report := Report{Finding: f}
	if err == nil && f == nil {
		s.Tester.Shrinker = ShrinkWith(s.Grammar)
		report, err = s.Tester.Search(ctx, plan.Cases(), budget)
		s.logGaps(report)
		if err == nil && report.Finding == nil {
			err = s.logSuspicions(ctx, report)
		}
	}
	return s.conclude(ctx, report, err)
}

// Try is Search for one valid input, which has that name.
func (s *Session) Try(ctx context.Context, name string, input []byte) (Outcome, error) {
	f, err := s.Tester.Try(ctx, input)
	if f != nil {
		f.Test = name
	}
	return s.conclude(ctx, Report{Finding: f, Runs: 1, Longest: len(input)}, err)
}

// Drop records variants that take no part.
func (s *Session) Drop(variants ...Dropped) {
	for _, variant := range variants {
		s.logf("dropped %s: %s", variant.Name, variant.Reason)
	}
	s.Dropped = append(s.Dropped, variants...)
}

func (s *Session) tidied(ctx context.Context, known []Known) []Known {
	known = slices.Clone(known)
	for i, test := range known {
		// A test that was saved with other line ends must not fail a program.
		if strict, err := match.Fix(ctx, s.Grammar.Program(), test.Input); err == nil {
			known[i].Input = strict
		} else {
			known[i].Invalid = true
			s.logf("warning: the grammar does not accept %s: %v", test.Name, err)
		}
	}
	return known
}

func (s *Session) tryKnown(ctx context.Context, known []Known) (*Finding, error) {
	dropped, err := s.Tester.Screen(ctx, known)
	s.Drop(dropped...)
	if err != nil {
		return nil, err
	}
	return s.Tester.TryKnown(ctx, known)
}

// logGaps says what a search could not try. If it tried nothing, its error does.
func (s *Session) logGaps(report Report) {
	if report.Runs == 0 {
		return
	}
	for _, slow := range report.Slow {
		s.logf("%s %s on an input of %d bytes, and was spared such inputs from then on",
			slow.Name, slow.trouble(), slow.Length)
	}
	if report.Finding == nil && !report.Printed && s.Tester.Oracle != NoOracle && !s.Tester.Comparer.Interactive {
		s.logf("warning: %s prints nothing on any input, so no output was compared; "+
			"if it writes a file, pass --output-file", s.Tester.Program.Name)
	}
	if report.Undrawn > 0 {
		s.logf("%s skipped: %v", plural.Of(report.Undrawn, "draw"), report.WhyUndrawn)
	}
}

// fewRuns may well have one answer by chance, since the first inputs are tiny.
const fewRuns = 50

// logSuspicions says why it may mean little that a search found nothing.
func (s *Session) logSuspicions(ctx context.Context, report Report) error {
	warnings, err := report.examples.Checker(ctx, s.Tester.Comparer)
	if report.Printed && report.Runs > fewRuns && s.Tester.Oracle != NoOracle {
		warnings = append(warnings, report.answers.Warnings(s.Tester.Program.Name, "input")...)
	}
	for _, warning := range warnings {
		s.logf("warning: %s", warning)
	}
	return err
}

// conclude shrinks and saves what a search found, given the search's error.
func (s *Session) conclude(ctx context.Context, report Report, err error) (Outcome, error) {
	out := Outcome{Report: report}
	destination := s.Destination
	old := destination.answerPath()
	if err == nil && out.Finding != nil && destination.Path != "" && atomicfile.Vacant(old) != nil {
		s.logf("%s is the answer to the earlier %s, and goes with it", old, destination.Path)
	}
	if err != nil {
		out.Finding = nil
	} else if out.Finding != nil {
		var shrinker Shrinker
		if s.ShrinkTime > 0 {
			shrinker = s.savingFirst(out.Finding, &destination)
		}
		out.Finding, err = s.Tester.Shrink(ctx, out.Finding, shrinker, s.ShrinkTime)
	}
	if failure, ok := errors.AsType[*JudgeError](err); ok {
		// The judge's failure matters more than one to save its input.
		out.Finding = nil
		out.File, _ = (&Destination{Dir: destination.Dir, stem: "judge-failure"}).save(&Finding{Input: failure.Input})
	} else if out.Finding != nil {
		var saveErr error
		out.File, saveErr = destination.save(out.Finding)
		if err = errors.Join(err, saveErr); s.Keep != "" {
			out.Kept, saveErr = (&Destination{Dir: s.Keep, stem: "stress"}).save(out.Finding)
			err = errors.Join(err, saveErr)
		}
	}
	return out, err
}

// largeFinding is the size from which shrinking may use up the memory, and take our last words with it.
const largeFinding = 1 << 20

// savingFirst returns a shrinker that saves the finding as it is before it starts.
func (s *Session) savingFirst(f *Finding, d *Destination) Shrinker {
	return func(ctx context.Context, input []byte, fails func([]byte) bool) error {
		// If it cannot be saved, as on a full disk, the smaller one may still be.
		if file, err := d.save(f); err == nil && len(input) >= largeFinding {
			s.logf("found a failing input of %d bytes; it is in %s until it has been shrunk", len(input), file)
		}
		return ShrinkWith(s.Grammar)(ctx, input, fails)
	}
}

func (s *Session) logf(format string, args ...any) { s.Log(fmt.Sprintf(format, args...)) }
