package compare

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Protocol is how a checker is called and how it answers.
type Protocol string

// The zero Protocol is Testlib.
const (
	Testlib Protocol = "testlib"
	Kattis  Protocol = "kattis"
)

// A CheckerError is the judge's failure. It says nothing about the output.
type CheckerError struct{ Checker, Reason string }

func (e *CheckerError) Error() string {
	return fmt.Sprintf("the checker %s failed: %s", e.Checker, e.Reason)
}

// checkerTime is what Kattis grants an output validator.
const checkerTime = time.Minute

func (c Comparer) ask(ctx context.Context, input, got, want []byte) (ruling, error) {
	dir, remove, err := tidy.TempDir("", "ccfg-check-")
	if err != nil {
		return ruling{}, err
	}
	defer remove()
	in, out, ans := filepath.Join(dir, "test.in"), filepath.Join(dir, "test.out"), filepath.Join(dir, "test.ans")
	for path, data := range map[string][]byte{in: input, out: got, ans: want} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return ruling{}, err
		}
	}
	if c.Protocol == Kattis {
		return c.askKattis(ctx, in, ans, filepath.Join(dir, "feedback"), got)
	}
	return c.askTestlib(ctx, in, out, ans)
}

func (c Comparer) askTestlib(ctx context.Context, in, out, ans string) (ruling, error) {
	result, err := c.Checker.Run(ctx, nil, runner.Limits{Time: checkerTime}, in, out, ans)
	if err != nil {
		return ruling{}, err
	}
	status := result.ExitCode
	if result.Verdict != runner.OK && (result.Verdict != runner.Crash || diedOfException(result)) {
		return ruling{}, c.failure(result)
	}
	switch partial, isPartial := testlibPoints(status, result.Stderr); {
	case isPartial:
		return partial, nil
	case status == 0:
		return ruling{}, nil
	case status == 1 || status == 2:
		return rejection(result.Stderr, result.Output), nil
	}
	return ruling{}, c.failure(result)
}

// diedOfException recognises a crash in Python, Java or Go, whose exit statuses
// are those that testlib gives to a wrong output.
func diedOfException(result runner.Result) bool {
	stderr := "\n" + string(result.Stderr)
	return strings.Contains(stderr, "\nTraceback (most recent call last):") ||
		strings.Contains(stderr, "\nException in thread ") ||
		strings.Contains(stderr, "\npanic: ") ||
		strings.Contains(stderr, ": can't open file ")
}

func (c Comparer) askKattis(ctx context.Context, in, ans, feedback string, got []byte) (ruling, error) {
	const accepted, rejected = 42, 43
	if err := os.Mkdir(feedback, 0o700); err != nil {
		return ruling{}, err
	}
	args := []string{in, ans, feedback + string(filepath.Separator)}
	if c.CaseSensitive {
		args = append(args, "case_sensitive")
	}
	if c.Tolerance > 0 {
		args = append(args, "float_tolerance", strconv.FormatFloat(c.Tolerance, 'g', -1, 64))
	}
	result, err := c.Checker.Run(ctx, got, runner.Limits{Time: checkerTime}, args...)
	switch {
	case err != nil:
		return ruling{}, err
	case result.ExitCode == accepted:
		return c.kattisPoints(feedback)
	case result.ExitCode == rejected:
		message, _ := os.ReadFile(filepath.Join(feedback, "judgemessage.txt"))
		return rejection(message, result.Stderr), nil
	case result.Verdict == runner.OK:
		return ruling{}, &CheckerError{c.Checker.Name, "exit status 0, where a Kattis checker gives 42 or 43"}
	}
	return ruling{}, c.failure(result)
}

// kattisPoints reads the score that a checker may leave for an output that it accepts.
func (c Comparer) kattisPoints(feedback string) (ruling, error) {
	for _, name := range []string{"score.txt", "score_multiplier.txt"} {
		text, err := os.ReadFile(filepath.Join(feedback, name))
		if err != nil {
			continue
		}
		points, ok := parsePoints(string(text))
		if !ok {
			return ruling{}, &CheckerError{c.Checker.Name, fmt.Sprintf("its %s holds %.40q, not a number", name, text)}
		}
		if name == "score_multiplier.txt" {
			return ruling{rejected: points < 1, message: fmt.Sprintf("%g of the points", points)}, nil
		}
		return ruling{message: fmt.Sprintf("points %g", points), hasPoints: true, points: points}, nil
	}
	return ruling{}, nil
}

func (c Comparer) failure(result runner.Result) error {
	reason := strings.TrimPrefix(result.Report(), runner.Crash.String()+": ")
	if result.ExitCode == 42 || result.ExitCode == 43 {
		reason += "\nFor a Kattis checker, pass --checker-protocol kattis."
	}
	return &CheckerError{c.Checker.Name, reason}
}

// rejection has the first line of the first message that says anything.
func rejection(message, fallback []byte) ruling {
	text := cmp.Or(strings.TrimSpace(string(message)), strings.TrimSpace(string(fallback)), "the checker rejects the output")
	line, _, _ := strings.Cut(text, "\n")
	return ruling{rejected: true, message: line}
}
