package stress

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A brute force may crash on large inputs: its table is small, it asserts a size, or it
// recurses too deeply. A reference with a bug crashes on small ones too. So the input
// is shrunk, for crashShrinkTime at most, and the least that still crashes decides.
const (
	crashShrinkTime = 5 * time.Second
	smallInput      = 16 // bytes; about eight small numbers
)

// crashes is what a search knows of where the reference crashes.
type crashes struct {
	answered []byte // the simplest input that it answered, or nil
	from     int    // the length from which a crash is put down to size, or 0
}

// simpler orders inputs by length, and then by their bytes.
func simpler(a, b []byte) bool { return cmp.Or(len(a)-len(b), bytes.Compare(a, b)) < 0 }

func (c *crashes) noteAnswered(input []byte) {
	if c.answered == nil || simpler(input, c.answered) {
		c.answered = append([]byte{}, input...)
	}
}

// onlyWhenLarge reports whether the size of the input explains the reference's crash on it.
func (c *crashes) onlyWhenLarge(ctx context.Context, t *Tester, input []byte, crash runner.Result) bool {
	if c.from > 0 && len(input) >= c.from {
		return true
	}
	if t.Shrinker == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, crashShrinkTime)
	defer cancel()
	least := input
	_ = t.Shrinker(ctx, input, func(smaller []byte) bool { // whatever stops it, least is what it reached
		result, err := t.Peers[0].Run(ctx, smaller, t.Limits)
		if err == nil && result.Verdict == runner.OK {
			c.noteAnswered(smaller)
		}
		if err != nil || result.Verdict != runner.Crash {
			return false
		}
		if simpler(smaller, least) {
			least, crash = smaller, result
		}
		return true
	})
	if c.answered == nil || !simpler(c.answered, least) {
		return false
	}
	c.from = len(least)
	// One large number is enough to make a recursion deep.
	return ranOutOfStack(crash) || len(least) > max(smallInput, 2*len(c.answered))
}

// ranOutOfStack recognises the words of Python, Java, Go, Rust, Node and AddressSanitizer.
func ranOutOfStack(r runner.Result) bool {
	signs := []string{"RecursionError", "StackOverflowError", "stack overflow", "call stack size", "stack-overflow"}
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(r.Stderr, []byte(sign)) })
}

// lastWords is the last line of standard error that is no part of a trace, or else how the program ended.
func lastWords(crash *runner.Result) string {
	if crash == nil {
		return ""
	}
	words := crash.Detail
	for line := range strings.Lines(string(crash.Stderr)) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && strings.HasPrefix(line, trimmed) {
			words = trimmed
		}
	}
	return fmt.Sprintf("%.120s", words)
}
