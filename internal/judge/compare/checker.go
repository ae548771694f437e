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

// A CheckerError is the failure of a checker or an interactor. It says nothing about the solution.
type CheckerError struct{ Role, Checker, Reason string }

func (e *CheckerError) Error() string {
	return fmt.Sprintf("the %s %s failed: %s", e.Role, e.Checker, e.Reason)
}

// checkerTime is what Kattis grants an output validator.
const checkerTime = time.Minute

// A call is one run of a checker or an interactor, with the files that it is given.
type call struct {
	role, name             string
	protocol               Protocol
	in, out, ans, feedback string
}

func newCall(p *runner.Program, protocol Protocol, input, got, want []byte) (c call, remove func(), err error) {
	dir, remove, err := tidy.TempDir("", "ccfg-check-")
	if err != nil {
		return c, nil, err
	}
	c = call{role: "checker", name: p.Name, protocol: protocol, feedback: filepath.Join(dir, "feedback")}
	c.in, c.out, c.ans = filepath.Join(dir, "test.in"), filepath.Join(dir, "test.out"), filepath.Join(dir, "test.ans")
	for path, data := range map[string][]byte{c.in: input, c.out: got, c.ans: want} {
		err = cmp.Or(err, os.WriteFile(path, data, 0o600))
	}
	if protocol == Kattis {
		err = cmp.Or(err, os.Mkdir(c.feedback, 0o700))
	}
	if err != nil {
		remove()
	}
	return c, remove, err
}

func (c call) args(kattisFlags []string) []string {
	if c.protocol == Kattis {
		return append([]string{c.in, c.ans, c.feedback + string(filepath.Separator)}, kattisFlags...)
	}
	return []string{c.in, c.out, c.ans}
}

// KattisFlags tell a Kattis output validator how to compare.
func (c Comparer) KattisFlags() (flags []string) {
	if c.CaseSensitive {
		flags = append(flags, "case_sensitive")
	}
	if c.Tolerance > 0 {
		flags = append(flags, "float_tolerance", strconv.FormatFloat(c.Tolerance, 'g', -1, 64))
	}
	return flags
}

func (c Comparer) ask(ctx context.Context, input, got, want []byte) (ruling, error) {
	call, remove, err := newCall(c.Checker, c.Protocol, input, got, want)
	if err != nil {
		return ruling{}, err
	}
	defer remove()
	if c.Protocol != Kattis {
		got = nil
	}
	result, err := c.Checker.Run(ctx, got, runner.Limits{Time: checkerTime}, call.args(c.KattisFlags())...)
	if err != nil {
		return ruling{}, err
	}
	return call.rule(result)
}

// rule reads the verdict from how the program ended.
func (c call) rule(result runner.Result) (ruling, error) {
	if c.protocol == Kattis {
		return c.ruleKattis(result)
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
		return c.rejection(result.Stderr, result.Output), nil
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

func (c call) ruleKattis(result runner.Result) (ruling, error) {
	const accepted, rejected = 42, 43
	switch {
	case result.ExitCode == accepted:
		return c.kattisPoints()
	case result.ExitCode == rejected:
		message, _ := os.ReadFile(filepath.Join(c.feedback, "judgemessage.txt"))
		return c.rejection(message, result.Stderr), nil
	case result.Verdict == runner.OK:
		return ruling{}, &CheckerError{c.role, c.name, "exit status 0, where a Kattis " + c.role + " gives 42 or 43"}
	}
	return ruling{}, c.failure(result)
}

// kattisPoints reads the score that a checker may leave for an output that it accepts.
func (c call) kattisPoints() (ruling, error) {
	for _, name := range []string{"score.txt", "score_multiplier.txt"} {
		text, err := os.ReadFile(filepath.Join(c.feedback, name))
		if err != nil {
			continue
		}
		points, ok := parsePoints(string(text))
		if !ok {
			return ruling{}, &CheckerError{c.role, c.name, fmt.Sprintf("its %s holds %.40q, not a number", name, text)}
		}
		if name == "score_multiplier.txt" {
			return ruling{rejected: points < 1, message: fmt.Sprintf("%g of the points", points)}, nil
		}
		return ruling{message: fmt.Sprintf("points %g", points), hasPoints: true, points: points}, nil
	}
	return ruling{}, nil
}

func (c call) failure(result runner.Result) error {
	reason := strings.TrimPrefix(result.Report(), runner.Crash.String()+": ")
	if result.ExitCode == 42 || result.ExitCode == 43 {
		reason += "\nFor a Kattis " + c.role + ", pass --checker-protocol kattis, or set checker_protocol in ccfg.yaml."
	}
	return &CheckerError{c.role, c.name, reason}
}

// rejection has the first line of the first message that says anything.
func (c call) rejection(message, fallback []byte) ruling {
	text := cmp.Or(strings.TrimSpace(string(message)), strings.TrimSpace(string(fallback)),
		"the "+c.role+" rejects the output")
	line, _, _ := strings.Cut(text, "\n")
	return ruling{rejected: true, message: line}
}
