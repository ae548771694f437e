package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

// findingFlags belong to the commands that end with a failing input.
type findingFlags struct {
	JSON       bool     `help:"Print the outcome as JSON."`
	NoShrink   bool     `help:"Report the failing input as it was found."`
	ShrinkTime duration `default:"30s" placeholder:"DURATION" help:"The longest that shrinking may take (default 30s)."`
}

const defaultShrinkTime = duration(30 * time.Second)

// shrinkTime is as in stress.Session.
func (f *findingFlags) shrinkTime() time.Duration {
	if f.NoShrink {
		return 0
	}
	return time.Duration(f.ShrinkTime)
}

// session is how stress and shrink start. It has no tester yet, since building is slow.
func (f *findingFlags) session(g *core.Grammar, out string, force bool) (*stress.Session, error) {
	destination := stress.Destination{Path: out, Force: force}
	s := &stress.Session{Grammar: g, Destination: destination, ShrinkTime: f.shrinkTime(), Log: notePrintable}
	return s, destination.Prepare()
}

// outcome is what stress, shrink and hunt print.
type outcome struct {
	Found    bool    `json:"found"`
	Verdict  string  `json:"verdict"`
	Input    *string `json:"input"`
	Expected *string `json:"expected"`
	Got      *string `json:"got"`
	Runs     int     `json:"runs"`
	Slowest  float64 `json:"slowest"` // seconds

	Detail    string           `json:"detail,omitempty"`
	Stderr    string           `json:"stderr,omitempty"`
	Dialogue  *string          `json:"dialogue,omitempty"`
	Suspected bool             `json:"suspected,omitempty"`
	Votes     []vote           `json:"votes,omitempty"`
	Dropped   []stress.Dropped `json:"dropped,omitempty"`
	Skipped   int              `json:"skipped,omitempty"`
	Guided    int              `json:"guided,omitempty"`
	Exhausted bool             `json:"exhausted,omitempty"`
	Seed      *uint64          `json:"seed,omitempty"`
	Test      string           `json:"test,omitempty"`
	File      string           `json:"file,omitempty"`
	Kept      string           `json:"kept,omitempty"`
	Replay    string           `json:"replay,omitempty"`

	program string
	longest int
	slowest stress.Run
	finding *stress.Finding
	// unchecked is set if the program is C or C++, and was built without sanitizers.
	unchecked bool
}

type vote struct {
	Verdict  runner.Verdict `json:"verdict"`
	Output   string         `json:"output"`
	Variants []string       `json:"variants"`
}

func newOutcome(s *stress.Session, result stress.Outcome) *outcome {
	o := &outcome{
		Verdict: runner.OK.String(), Runs: result.Runs, Skipped: result.Skipped, Exhausted: result.Exhausted,
		Dropped: s.Dropped, File: result.File, Kept: result.Kept, Guided: result.Guided,
		Slowest: hundredths(result.Slowest.Time), slowest: result.Slowest,
		program: s.Tester.Program.Name, longest: result.Longest, finding: result.Finding,
	}
	if source, _ := s.Tester.Program.Source(); source.Language == runner.C || source.Language == runner.CPP {
		o.unchecked = !s.Tester.Judging.Sanitize
	}
	if result.Finding != nil {
		o.describe(result.Finding)
		o.Slowest = max(o.Slowest, hundredths(result.Finding.Got.CPU))
	}
	return o
}

// hundredths rounds a time up, so that quick programs give the same outcome every time.
func hundredths(t time.Duration) float64 { return math.Ceil(100*t.Seconds()) / 100 }

// printOutcome takes the error that the session ended with, and returns the command's.
func (f *findingFlags) printOutcome(o *outcome, err error) error {
	if failure, ok := errors.AsType[*stress.JudgeError](err); ok {
		return explainJudge(failure, o.File)
	}
	switch err = undecidedIf(err, stress.ErrUndecided); {
	case err == nil && o.Found:
		err = &exitError{exitNo, nil}
	case err != nil && !o.Found:
		if errors.Is(err, context.Canceled) {
			note("no failure in the first " + plural.Of(o.Runs, "run"))
		}
		return err
	}
	if f.JSON {
		return cmp.Or(printJSON(o), err)
	}
	_, printErr := os.Stdout.WriteString(o.text())
	if o.Found && o.finding.Got.Verdict == runner.Crash && o.unchecked {
		note("To see what went wrong in " + printable(o.program) + ", replay with --sanitize.")
	}
	return cmp.Or(printErr, err)
}

// explainJudge shows the input on which the reference or the checker failed.
func explainJudge(failure *stress.JudgeError, savedAs string) error {
	var text strings.Builder
	fmt.Fprintln(&text, printable(failure.Error()))
	writeBlock(&text, "On the input", failure.Input)
	if savedAs != "" {
		fmt.Fprintln(&text, "Saved as", savedAs)
	}
	return errors.New(strings.TrimSpace(text.String()))
}

func (o *outcome) describe(f *stress.Finding) {
	o.Found, o.Verdict, o.Detail, o.Suspected, o.Test = true, f.Got.Verdict.String(), f.Got.Detail, f.Suspected, f.Test
	o.Input, o.Got, o.Stderr = new(string(f.Input)), new(string(f.Got.Output)), string(f.Got.Stderr)
	if f.Got.Verdict == runner.OutputLimit {
		o.Got = new(string(f.Got.Output[:min(len(f.Got.Output), 4096)]))
	}
	if f.Got.Dialogue != nil {
		o.Dialogue = new(string(f.Got.Dialogue))
	}
	if f.HasExpected {
		o.Expected = new(string(f.Expected))
	}
	if f.Rerun != nil {
		o.Verdict, o.Detail, o.Suspected = "flaky", "it did something else on a rerun; the first time, "+f.Got.Summary(), false
	}
	for _, v := range f.Votes {
		o.Votes = append(o.Votes, vote{v.Verdict, string(v.Output), v.Voters})
	}
}

// notableTime is more than it takes to start a program.
const notableTime = 10 * time.Millisecond

func (o *outcome) text() string {
	f := o.finding
	if f == nil {
		text := fmt.Sprintf("No failure in %s, on inputs of up to %s.\n",
			plural.Of(o.Runs, "run"), plural.Of(o.longest, "byte"))
		if o.Guided > 0 {
			text += fmt.Sprintf("A guided search tried %s more.\n", plural.Of(o.Guided, "input"))
		}
		if o.slowest.Time >= notableTime {
			text += fmt.Sprintf("The slowest run took %.2f s, on an input of %s.\n", o.Slowest, plural.Of(o.slowest.Bytes, "byte"))
		}
		if o.Exhausted {
			text += "No new inputs came any more.\n"
		}
		return text
	}
	var w strings.Builder
	verdict := o.Verdict
	if o.Suspected {
		verdict = "suspected " + verdict
	}
	fmt.Fprintf(&w, "%s: %s: %s\n", o.program, verdict, printable(o.Detail))
	fmt.Fprintln(&w, o.origin(f))
	writeBlock(&w, "Input", f.Input)
	isInteractive := f.Got.Dialogue != nil
	if isInteractive {
		writeDialogue(&w, f.Got.Dialogue)
	}
	if f.HasExpected && (!isInteractive || len(f.Expected) > 0) {
		writeOutput(&w, "Expected", f.Expected, f.Got.Output)
	}
	if len(f.Got.Output) > 0 || f.Got.Verdict == runner.WrongAnswer && !isInteractive {
		writeOutput(&w, "Got", f.Got.Output, f.Expected)
	}
	if len(f.Got.Stderr) > 0 {
		writeBlock(&w, "Standard error", f.Got.Stderr)
	}
	if f.Rerun != nil {
		writeOutput(&w, "On a rerun ("+f.Rerun.Summary()+")", f.Rerun.Output, f.Got.Output)
	}
	writeVotes(&w, f.Votes)
	fmt.Fprintln(&w)
	if o.File != "" {
		fmt.Fprintln(&w, "Saved as", o.File)
	}
	if o.Kept != "" {
		fmt.Fprintln(&w, "Kept as", o.Kept)
	}
	if o.Replay != "" {
		fmt.Fprintln(&w, "Replay:", o.Replay)
	}
	return w.String()
}

func (o *outcome) origin(f *stress.Finding) string {
	text := fmt.Sprintf("Found in run %d", o.Runs)
	if f.Test != "" {
		text = "Found in " + f.Test
	} else if f.Number == stress.Unnumbered {
		text = "Found by the guided search"
	}
	if len(f.Input) < f.Original {
		text += fmt.Sprintf(", and shrunk from %d to %s", f.Original, plural.Of(len(f.Input), "byte"))
	}
	if f.Partial {
		text += "; shrinking was cut short"
	}
	return text + "."
}

func writeVotes(w *strings.Builder, votes []stress.Vote) {
	if len(votes) > 0 {
		fmt.Fprintln(w, "\nVotes:")
	}
	for _, v := range votes {
		said := v.Verdict.String()
		if v.Verdict == runner.OK {
			said = fmt.Sprintf("%.40q", bytes.TrimSpace(v.Output))
		}
		fmt.Fprintf(w, "    %d for %s: %s\n", len(v.Voters), said, strings.Join(v.Voters, ", "))
	}
}
