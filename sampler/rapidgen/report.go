package rapidgen

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
)

// say is Errorf for when no line of the user's is the cause, so a real test names none.
func say(t rapid.TB, format string, args ...any) {
	if test, isReal := t.(*testing.T); isReal {
		test.Fail()
		_, _ = fmt.Fprintf(test.Output(), format+"\n", args...)
	} else {
		t.Errorf(format, args...)
	}
}

// quoted is an input that rapid shows as text.
type quoted []byte

func (q quoted) GoString() string { return strconv.Quote(string(q)) }

// shown puts an input in quotes if some of it could not be seen otherwise.
func shown(text []byte) string {
	isHidden := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) || r == utf8.RuneError }
	trimmed := bytes.TrimSpace(text)
	if len(trimmed) == 0 || len(trimmed) != len(text)-1 || bytes.Contains(text, []byte(" \n")) || bytes.ContainsFunc(text, isHidden) {
		return quoted(text).GoString() + "\n"
	}
	return string(text)
}

// replay runs the property on a failing input with the test's own handle.
func replay[T any](t testing.TB, g *ccfg.Grammar, text []byte, failure error, property func(testing.TB, T)) {
	say(t, "minimal failing input:\n%s", shown(text))
	decode := decoderOf[T](g)
	v, err := decode(text)
	if _, isPanic := errors.AsType[*panicked](failure); isPanic || err != nil || try(t, property, v) == nil {
		say(t, "%s", withStack(failure))
	} else {
		v, _ = decode(text) // the property may have changed it
		property(t, v)
	}
}

// panicked is a panic of the property. Its text leaves out the stack, which
// differs between runs and would make rapid take the test for flaky.
type panicked struct{ message, stack string }

func (p *panicked) Error() string { return "panic: " + p.message }

func catch(err *error) {
	if r := recover(); r != nil && r != (stopped{}) {
		*err = &panicked{fmt.Sprint(r), string(debug.Stack())}
	}
}

// withStack adds to a panic the calls from the property down to it.
func withStack(failure error) string {
	p, isPanic := errors.AsType[*panicked](failure)
	if !isPanic {
		return failure.Error()
	}
	stack := p.stack[strings.Index(p.stack, "\npanic(")+1:]
	stack, _, _ = strings.Cut(stack, "\ngithub.com/ccfg-lang/ccfg-go/sampler/rapidgen.")
	return failure.Error() + "\n" + stack
}
