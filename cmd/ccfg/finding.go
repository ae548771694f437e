package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/runner"
	"github.com/ccfg-lang/ccfg-go/internal/stress"
)

// findingFlags belong to the commands that end with a failing input.
type findingFlags struct {
	JSON       bool     `help:"Print the outcome as JSON."`
	NoShrink   bool     `help:"Report the failing input as it was found."`
	ShrinkTime duration `default:"30s" placeholder:"DURATION" help:"The longest that shrinking may take (default 30s)."`
}

const defaultShrinkTime = duration(30 * time.Second)

// outcome is what stress, shrink and hunt print.
type outcome struct {
	Found    bool    `json:"found"`
	Verdict  string  `json:"verdict"`
	Input    *string `json:"input"`
	Expected *string `json:"expected"`
	Got      *string `json:"got"`
	Runs     int     `json:"runs"`

	Detail    string           `json:"detail,omitempty"`
	Stderr    string           `json:"stderr,omitempty"`
	Suspected bool             `json:"suspected,omitempty"`
	Votes     []vote           `json:"votes,omitempty"`
	Dropped   []stress.Dropped `json:"dropped,omitempty"`
	Skipped   int              `json:"skipped,omitempty"`
	Exhausted bool             `json:"exhausted,omitempty"`
	Seed      *uint64          `json:"seed,omitempty"`
	Test      string           `json:"test,omitempty"`
	File      string           `json:"file,omitempty"`
	Replay    string           `json:"replay,omitempty"`

	longest int
}

type vote struct {
	Verdict  runner.Verdict `json:"verdict"`
	Output   string         `json:"output"`
	Variants []string       `json:"variants"`
}

// finish saves and prints the finding, if there is one, and returns the command's
// error. A finding is kept even if shrinking it was cut short by err.
func (s *session) finish(f *stress.Finding, err error) error {
	if failure, ok := errors.AsType[*stress.JudgeError](err); ok {
		return s.explainJudge(failure)
	}
	if errors.Is(err, stress.ErrUndecided) {
		err = &exitError{exitUndecided, err}
	}
	if f == nil && err != nil {
		if errors.Is(err, context.Canceled) {
			fmt.Fprintf(os.Stderr, "no failure in the first %s\n", plural(s.outcome.Runs, "run"))
		}
		return err
	}
	s.outcome.Verdict = runner.OK.String()
	if f != nil {
		var saveErr error
		s.outcome.File, saveErr = s.destination.save(f)
		s.outcome.describe(f)
		if err = errors.Join(err, saveErr); err == nil {
			err = &exitError{exitNo, nil}
		}
	}
	if s.JSON {
		return errors.Join(printJSON(s.outcome), err)
	}
	_, printErr := os.Stdout.WriteString(s.outcome.text(f, s.tester))
	return errors.Join(printErr, err)
}

// explainJudge shows the input on which the reference or the checker failed.
func (s *session) explainJudge(failure *stress.JudgeError) error {
	var text strings.Builder
	fmt.Fprintln(&text, printable(failure.Error()))
	writeBlock(&text, "On the input", failure.Input)
	if path, err := (destination{dir: s.destination.dir, stem: "judge-failure"}).save(&stress.Finding{Input: failure.Input}); err == nil {
		fmt.Fprintln(&text, "Saved as", path)
	}
	return errors.New(strings.TrimSpace(text.String()))
}

func (o *outcome) describe(f *stress.Finding) {
	o.Found, o.Verdict, o.Detail, o.Suspected, o.Test = true, f.Got.Verdict.String(), f.Got.Detail, f.Suspected, f.Test
	o.Input, o.Got, o.Stderr = new(string(f.Input)), new(string(f.Got.Output)), string(f.Got.Stderr)
	if f.Got.Verdict == runner.OutputLimit {
		o.Got = new(string(f.Got.Output[:min(len(f.Got.Output), 4096)]))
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

func (o *outcome) text(f *stress.Finding, t *stress.Tester) string {
	if f == nil {
		text := fmt.Sprintf("No failure in %s, on inputs of up to %s.\n", plural(o.Runs, "run"), plural(o.longest, "byte"))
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
	fmt.Fprintf(&w, "%s: %s: %s\n", t.Program.Name, verdict, printable(o.Detail))
	fmt.Fprintln(&w, o.origin(f))
	writeBlock(&w, "Input", f.Input)
	if f.HasExpected {
		writeOutput(&w, "Expected", f.Expected, f.Got.Output)
	}
	if len(f.Got.Output) > 0 || f.Got.Verdict == runner.WrongAnswer {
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
	if o.Replay != "" {
		fmt.Fprintln(&w, "Replay:", o.Replay)
	}
	return w.String()
}

func (o *outcome) origin(f *stress.Finding) string {
	text := fmt.Sprintf("Found in run %d", o.Runs)
	if f.Test != "" {
		text = "Found in " + f.Test
	}
	if len(f.Input) < f.Original {
		text += fmt.Sprintf(", and shrunk from %d to %s", f.Original, plural(len(f.Input), "byte"))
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

// What is shown of a text; the saved file and the JSON have all of it.
const shownLines, shownWidth = 20, 200

// writeOutput starts a long output just before the line where it parts from the other.
func writeOutput(w *strings.Builder, title string, output, other []byte) {
	same := 0
	for same < min(len(output), len(other)) && output[same] == other[same] {
		same++
	}
	if line := bytes.Count(output[:same], []byte("\n")); line >= shownLines {
		skipped := line - 2
		title, output = fmt.Sprintf("%s, from line %d", title, skipped+1), bytes.SplitN(output, []byte("\n"), skipped+1)[skipped]
	}
	writeBlock(w, title, output)
}

func writeBlock(w *strings.Builder, title string, text []byte) {
	fmt.Fprintf(w, "\n%s:\n", title)
	if len(text) == 0 {
		fmt.Fprintln(w, "    (nothing)")
	}
	for shown := 0; len(text) > 0; shown++ {
		if shown == shownLines {
			fmt.Fprintf(w, "    ... (%s more)\n", plural(len(text), "byte"))
			return
		}
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		if len(line) > shownWidth {
			line = fmt.Appendf(nil, "%s ... (%s more)", line[:shownWidth], plural(len(line)-shownWidth, "byte"))
		}
		fmt.Fprintf(w, "    %s\n", printable(string(line)))
	}
}

// printable keeps a program's output from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// A destination is where a failing input goes: the path that the user gave, or
// else a name made from the content, which can never replace another failure.
type destination struct {
	path      string
	force     bool
	dir, stem string
}

func (d destination) answerPath() string {
	if stem, isInput := strings.CutSuffix(d.path, ".in"); isInput {
		return stem + ".ans"
	}
	return d.path + ".ans"
}

// check refuses before the search, not after it.
func (d destination) check() error {
	if d.path == "" {
		return nil
	}
	if info, err := os.Stat(d.path); err == nil && info.IsDir() {
		return fmt.Errorf("--out names a file, but %s is a folder", d.path)
	}
	if !d.force {
		if err := atomicfile.Vacant(d.path, d.answerPath()); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Dir(d.path), 0o777)
}

// save writes the input, and beside it the answer if that is trusted.
func (d destination) save(f *stress.Finding) (string, error) {
	named := d.path != ""
	if !named {
		sum := sha256.Sum256(f.Input)
		d.path, d.force = filepath.Join(d.dir, fmt.Sprintf("%s-%x.in", cmp.Or(d.stem, "failure"), sum[:4])), false
	}
	write := func(path string, data []byte) error {
		if err := atomicfile.WriteBytes(path, data, d.force); named || !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	if err := write(d.path, f.Input); err != nil {
		return "", err
	}
	if f.HasExpected && len(f.Votes) == 0 {
		return d.path, write(d.answerPath(), f.Expected)
	}
	if d.force {
		// The old answer would pass for that of the new input.
		_ = os.Remove(d.answerPath())
	}
	return d.path, nil
}
