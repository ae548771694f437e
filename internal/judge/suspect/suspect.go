// Package suspect warns of results that are legal but are most likely a slip: answers
// that tell no solutions apart, a checker that accepts anything, and repeated tests.
package suspect

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
)

// Settings returns warnings about how outputs are to be compared.
func Settings(s judging.Settings) []string {
	that := func(format string, args ...any) []string {
		return []string{fmt.Sprintf("a tolerance of %g ", s.Tolerance) + fmt.Sprintf(format, args...)}
	}
	switch tolerance := s.Tolerance; {
	case tolerance > 0 && s.Checker != "" && s.CheckerProtocol != compare.Kattis:
		return []string{"the tolerance has no effect, since a testlib checker is not told of it"}
	case tolerance >= 10:
		return that("accepts almost any number; did you mean %g?", 1/tolerance)
	case tolerance > 0.1:
		return that("accepts a number that is off by %.0f%%", 100*tolerance)
	case 0 < tolerance && tolerance < 1e-15:
		return that("is finer than the 15 digits to which judges read a number")
	}
	return nil
}

// Inputs finds tests that repeat. The zero value is empty.
type Inputs struct {
	names map[string][]string // by digest
	order []string
}

// Add notes a test, given any digest of its input.
func (in *Inputs) Add(name, digest string) {
	if in.names == nil {
		in.names = map[string][]string{}
	}
	if in.names[digest] = append(in.names[digest], name); len(in.names[digest]) == 2 {
		in.order = append(in.order, digest)
	}
}

// Warnings has a line for each input that several tests have.
func (in *Inputs) Warnings() (list []string) {
	for _, digest := range in.order {
		list = append(list, "these tests are identical: "+strings.Join(in.names[digest], ", "))
	}
	return list
}

// A Summary is what is worth knowing of one answer. Its size is bounded.
type Summary struct {
	digest [sha256.Size]byte // of its tokens, so spacing does not count
	start  string            // its first tokens, or "" if it has none
	// repeats is its first token, if that is short and it has no other.
	repeats string
}

// String is the start of the answer.
func (s Summary) String() string { return s.start }

// shownBytes is how much of an answer a warning quotes.
const shownBytes = 40

// Summarize reads an answer.
func Summarize(answer []byte) Summary {
	hash := sha256.New()
	var first, start []byte
	varied := false
	for token := range bytes.FieldsSeq(answer) {
		if first == nil {
			first = token
		}
		varied = varied || !bytes.Equal(token, first)
		if len(start) < shownBytes {
			start = append(append(start, token[:min(len(token), shownBytes)]...), ' ')
		}
		hash.Write(token)
		hash.Write([]byte{' '})
	}
	s := Summary{digest: [sha256.Size]byte(hash.Sum(nil)), start: string(bytes.TrimSpace(start))}
	if !varied && len(first) <= shownBytes {
		s.repeats = string(first)
	}
	return s
}

// Answers tells whether the answers of a set of tests differ. The zero value is empty.
type Answers struct {
	count        int
	first        Summary
	differ, vary bool // as wholes; in their tokens
}

// Add notes the answer to an input that the set did not have.
func (a *Answers) Add(s Summary) {
	if a.count++; a.count == 1 {
		a.first = s
	}
	a.differ = a.differ || s.digest != a.first.digest
	a.vary = a.vary || s.repeats == "" || s.repeats != a.first.repeats
}

// Vary reports whether no further answer can bring a warning.
func (a *Answers) Vary() bool { return a.differ && a.vary }

// Warnings speaks of the set by a noun, such as "secret test".
func (a *Answers) Warnings(solution, noun string) []string {
	tests := plural.Of(a.count, noun)
	switch {
	case a.count > 0 && !a.differ && a.first.start == "":
		return []string{fmt.Sprintf("%s prints no output at all on %s, so every answer is empty; "+
			"does it write to a file?", solution, tests)}
	case a.count > 1 && !a.differ:
		return []string{fmt.Sprintf("all %s have the same answer, %q, so a program that only prints it passes",
			tests, a.first.start)}
	case a.count > 1 && !a.vary:
		return []string{fmt.Sprintf("the answers of all %s only repeat the same word, %q", tests, a.first.repeats)}
	}
	return nil
}

// An Example is a test on which a checker is tried.
type Example struct {
	Name          string
	Input, Answer []byte
}

// Examples keeps a few tests with different answers. The zero value is empty.
type Examples []Example

const (
	mostExamples = 4
	// largeExample is the size past which a test is kept only for want of another.
	largeExample = 1 << 20
)

// Add may keep the test.
func (list *Examples) Add(e Example) {
	switch {
	case len(*list) == mostExamples || len(bytes.TrimSpace(e.Answer)) == 0:
	case len(*list) > 0 && len(e.Input)+len(e.Answer) > largeExample:
	case !slices.ContainsFunc(*list, func(kept Example) bool { return bytes.Equal(kept.Answer, e.Answer) }):
		*list = append(*list, e)
	}
}

// A Probe is a kind of output that should be wrong, with one output for each example.
type Probe struct {
	What    string
	Outputs [][]byte
}

// Probes returns the outputs on which a checker is tried.
func (list Examples) Probes() []Probe {
	probes := []Probe{{What: "an empty output"}, {What: "an output of nonsense"}, {What: "the answer of another test"}}
	for i := range list {
		for k, output := range [][]byte{nil, []byte("?! nonsense\n"), list[(i+1)%len(list)].Answer} {
			probes[k].Outputs = append(probes[k].Outputs, output)
		}
	}
	if len(list) < 2 {
		return probes[:2*len(list)]
	}
	return probes
}

// Checker warns of each kind of wrong output that c's checker accepts on every example, or fails on.
func (list Examples) Checker(ctx context.Context, c compare.Comparer) ([]string, error) {
	if c.Checker == nil {
		return nil, nil
	}
	var accepted, fatal []string
	for _, probe := range list.Probes() {
		passes := 0
		for i, e := range list {
			difference, err := c.Compare(ctx, e.Input, probe.Outputs[i], e.Answer)
			if _, failed := errors.AsType[*compare.CheckerError](err); failed {
				fatal = append(fatal, probe.What)
				break
			} else if err != nil {
				return nil, err
			}
			if difference == "" {
				passes++
			}
		}
		if passes == len(list) {
			accepted = append(accepted, probe.What)
		}
	}
	var warnings []string
	if accepted != nil {
		warnings = append(warnings, fmt.Sprintf("the checker %s accepts %s, on each of %s tried",
			c.Checker.Name, strings.Join(accepted, ", and "), plural.Of(len(list), "test")))
	}
	if fatal != nil {
		warnings = append(warnings, fmt.Sprintf("the checker %s gives no verdict but fails on %s, which a judge "+
			"reports as its own error", c.Checker.Name, strings.Join(fatal, ", and on ")))
	}
	return warnings, nil
}
