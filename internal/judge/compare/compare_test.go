package compare

import (
	"errors"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestTokens(t *testing.T) {
	near := Comparer{Tolerance: 1e-6}
	for _, c := range []struct {
		comparer              Comparer
		got, want, difference string
	}{
		{Comparer{}, "9", "9\n", ""},
		{Comparer{}, "9 \r\n", "9\n", ""},
		{Comparer{}, "1\n2\n\n", "1 2", ""},
		{Comparer{}, "9\n", "\xef\xbb\xbf9\r\n", ""},
		{Comparer{}, "9\n", "\xff\xfe9\x00", ""},
		{Comparer{}, "yes", "YES", ""},
		{Comparer{CaseSensitive: true}, "yes", "YES", `line 1: expected "YES", got "yes"`},
		{Comparer{}, "[", "{", `line 1: expected "{", got "["`},
		{Comparer{}, "\x80", "\x81", `line 1: expected "\x81", got "\x80"`},
		{Comparer{}, "1\n2.0", "1 2", `line 2: expected "2", got "2.0"`},
		{Comparer{}, "1", "1 2", `expected "2", but the output ends`},
		{Comparer{}, "1\n\n2", "1", `line 3: expected no more output, got "2"`},
		{near, "0.0000009", "0", ""},
		{near, "1.000001", "1", ""},
		{near, "1000000.9", "1e6", ""},
		{near, "1.00001", "1", `line 1: expected "1", got "1.00001"`},
		{near, "nan", "1", `line 1: expected "1", got "nan"`},
		{near, "1e999", "inf", `line 1: expected "inf", got "1e999"`},
		{near, "0x1p0", "1", `line 1: expected "1", got "0x1p0"`},
	} {
		got, err := c.comparer.Compare(t.Context(), nil, []byte(c.got), []byte(c.want))
		if err != nil || got != c.difference {
			t.Errorf("%q against %q: got %q, %v; want %q", c.got, c.want, got, err, c.difference)
		}
	}
}

func TestCheckers(t *testing.T) {
	testenv.Program(t, "sh")
	for _, c := range []struct {
		protocol                    Protocol
		script, difference, failure string
	}{
		{Testlib, `test "$(cat $1 $2 $3)" = inoutans`, "", ""},
		{Testlib, `echo too long >&2; exit 1`, "too long", ""},
		{Testlib, `exit 2`, "the checker rejects the output", ""},
		{Testlib, `echo better than the jury >&2; exit 3`, "", "better than the jury"},
		{Testlib, `kill -SEGV $$`, "", "segmentation fault"},
		{Testlib, `echo "Traceback (most recent call last):" >&2; exit 1`, "", "Traceback"},
		{Testlib, `exit 42`, "", "--checker-protocol kattis"},
		{Kattis, `test "$(cat $1 - $2)" = inoutans && exit 42`, "", ""},
		{Kattis, `echo too long > ${3}judgemessage.txt; exit 43`, "too long", ""},
		{Kattis, `exit 0`, "", "42 or 43"},
		{Kattis, `exit 1`, "", "exit status 1"},
	} {
		checker := &runner.Program{Name: "check", Args: []string{"sh", "-c", c.script, "sh"}}
		got, err := Comparer{Checker: checker, Protocol: c.protocol}.Compare(t.Context(), []byte("in"), []byte("out"), []byte("ans"))
		_, failed := errors.AsType[*CheckerError](err)
		if got != c.difference || failed != (c.failure != "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("%s %s: got %q, %v", c.protocol, c.script, got, err)
		}
	}
}
